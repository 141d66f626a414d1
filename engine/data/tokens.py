"""Cutting text into tokens."""

import re
import unicodedata
from functools import cache
from typing import Any

from ..messages import GatelabError, _

# \w leaves out accents and the vowel signs of Hebrew, Arabic, Indic scripts and Thai.
LETTER = r"[\w\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0eff]"
EMOJI = r"[\u2600-\u27bf\U0001f300-\U0001faff]"
# A word is a run of letters and digits, with any apostrophes inside it ("don't"), or one emoji.
WORD = re.compile(rf"{LETTER}+(?:'{LETTER}+)*|{EMOJI}")
# The morpheme analyser slows down on a long line, so it gets about a hundred words at a time.
PASSAGE = re.compile(r"[^\s\0]{1,500}(?: [^\s\0]{1,500}){0,100}")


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
                "“pip install python-mecab-ko”, or set tokens to word or char."
            )
        ) from None
    return MeCab()
