"""Cutting text into tokens."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any

from ..messages import GatelabError, _

# \w leaves out combining marks: accents, and the vowel signs of many scripts.
MARKS = "".join(c for c in map(chr, range(0x300, 0xAC00)) if unicodedata.category(c)[0] == "M")
LETTER = rf"[\w{MARKS}]"
EMOJI = r"[\u2600-\u27bf\U0001f300-\U0001faff]"
# A word is a run of letters and digits, with any apostrophes inside it ("don't"), or one emoji.
WORD = re.compile(rf"{LETTER}+(?:'{LETTER}+)*|{EMOJI}")
# The morpheme analyser slows down on a long line, so it gets about a hundred words at a time.
PASSAGE = re.compile(r"[^\s\0]{1,500}(?: [^\s\0]{1,500}){0,100}")
# Thai, Lao, Burmese, Khmer, kana, Hangul and Chinese, where spaces mark no small enough units.
SYLLABIC = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u318e\u4e00-\u9fff가-힣]")


def choose_tokens(texts: Sequence[str], keep_spaced_words: bool = False) -> str:
    """`char` for a syllabic script, else `word`. Word vectors want words wherever spaces allow."""
    sample = "".join(text[:2000] for text in texts[:: 1 + len(texts) // 500])
    letters = sum(map(str.isalpha, sample))
    if keep_spaced_words and 8 * sample.count(" ") > letters:
        return "word"
    return "char" if 3 * len(SYLLABIC.findall(sample)) > letters else "word"


def fold(text: str) -> str:
    """One spelling for each word: lower case, composed letters and a straight apostrophe."""
    return unicodedata.normalize("NFC", text).lower().replace("’", "'")


def tokenize(text: str, kind: str) -> list[str]:
    """Cut text into `word`, `char` or `morpheme` tokens.

    Words and morphemes are folded to one spelling. Characters stay as they are, spaces included.
    """
    if kind == "char":
        return list(unicodedata.normalize("NFC", text))
    if kind == "morpheme":
        analyser = _analyser()
        return [token for part in PASSAGE.findall(fold(text)) for token in analyser.morphs(part)]
    return WORD.findall(fold(text))


@cache
def _analyser() -> Any:
    try:
        from mecab import MeCab
    except ImportError:
        raise GatelabError(
            _(
                "Morphemes need the Korean analyser. Install it with "
                "“pip install python-mecab-ko”, or set tokens to word or char. "
                "On Windows it needs Python 3.12 or earlier."
            )
        ) from None
    return MeCab()
