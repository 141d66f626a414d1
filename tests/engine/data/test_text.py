import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gatelab.engine.data import tokens
from gatelab.engine.data.encoding import decode
from gatelab.engine.data.source import Source
from gatelab.engine.data.tokens import tokenize
from gatelab.engine.messages import GatelabError

KOREAN = "이 영화는 정말 재미있다\n시간이 아까운 영화였다\n배우들의 연기가 좋았다\n"
WESTERN = "The café was “très” good.\nA naïve story, but the crème brûlée saved it.\n"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *[(KOREAN, encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp949")],
        *[(WESTERN, encoding) for encoding in ("utf-8", "utf-16", "cp1252")],
        ("Goë Mévü-Baçsörö\t0\nfine\t1\n", "utf-8"),
        ("text,label\nSchöne Grüße für Jürgen,1\nÄrger über Müll,0\n", "cp1252"),
        ("날짜,값\n2024-01-01,3\n2024-01-02,4\n", "cp949"),
    ],
)
def test_every_encoding_and_line_ending_gives_the_same_text(text, encoding, ending):
    assert decode(Source("a.txt", text.replace("\n", ending).encode(encoding))) == text


def test_decomposed_hangul_is_composed():
    assert decode(Source("a.txt", unicodedata.normalize("NFD", KOREAN).encode())) == KOREAN


@given(st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1))
def test_any_utf8_comes_back(text):
    assert decode(Source("a.txt", text.encode())) == unicodedata.normalize("NFC", text)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b" \r\n", "empty"), (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text")],
)
def test_files_without_text_are_named(content, cause):
    with pytest.raises(GatelabError, match=f"a.txt .*{cause}"):
        decode(Source("a.txt", content))


def test_words():
    assert tokenize("Don’t STOP, 영화가 नमस्ते 👍!", "word") == [
        "don't",
        "stop",
        "영화가",
        "नमस्ते",
        "👍",
    ]


def test_characters_are_whole_syllables():
    assert tokenize(unicodedata.normalize("NFD", "한 A"), "char") == ["한", " ", "A"]


def test_morphemes_cover_a_long_line():
    pytest.importorskip("mecab")
    assert tokenize("영화가 좋다 " * 500, "morpheme") == ["영화", "가", "좋", "다"] * 500


def test_a_missing_analyser_names_the_cure(monkeypatch):
    monkeypatch.setitem(sys.modules, "mecab", None)
    tokens._analyser.cache_clear()
    with pytest.raises(GatelabError, match="python-mecab-ko"):
        tokenize("영화", "morpheme")
