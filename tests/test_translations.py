"""The Korean catalogue is whole, and nothing that a user reads goes round it."""

import ast
import html
import re
from string import Formatter

import pytest

from gatelab.engine.presets import PRESETS
from support.boards import Frame, viewer_for
from support.catalogue import SOURCES, korean_catalogue, marked, source_messages

ENTRIES = [entry for entry in korean_catalogue() if entry.id]
CURE = "run python -m tests.support.catalogue, and fill in engine/locale/ko.po"
# Their form depends on the last sound of the word before, which a placeholder does not tell.
PARTICLE = re.compile(r"\}”?(은|는|이|가|을|를|과|와|으?로|이?나)(?![가-힣])|\((는|가|를|와|으)\)")
PHRASE = re.compile(r"[A-Za-z]{2,}(?: [A-Za-z]+)*")
# Names of methods, of parameters and of a file's columns, which are the same in Korean.
NAMES = {"log", "layer", "forward", "head", "star", "text", "label", "YEAR", "SUNACTIVITY"}
NAMES |= {word for entry in ENTRIES for word in re.findall("[A-Z][A-Za-z]+", entry.string)}
NAMES |= {"tanh", "chrono", "Ubbi Dubbi"}
NOT_PROSE = re.compile(
    r"<[^>]*>|%\{[^}]*\}|⟨end⟩|engine\.fit|word2vec|float64|[\w/]+\.(py|txt|csv|tsv)"
)
# These show English data, so only phrases that the source code holds can be the interface's.
ENGLISH_DATA = {"numbers", "dates", "shakespeare", "next-word", "pairs", "word2vec"}
CODE = "".join(path.read_text(encoding="utf-8") for path in SOURCES)


def placeholders(text):
    return {(name, form) for _text, name, form, _how in Formatter().parse(text) if name is not None}


def strings_in(value):
    """Every string of a figure that can reach the screen."""
    if isinstance(value, dict):
        for key, inner in value.items():
            shown = key in ("text", "name", "ticktext", "hovertext", "hovertemplate")
            yield from _flat(inner) if shown else strings_in(inner)
    elif isinstance(value, list):
        for inner in value:
            yield from strings_in(inner)


def _flat(value):
    if isinstance(value, list):
        return [text for inner in value for text in _flat(inner)]
    return [value] if isinstance(value, str) else []


def english_in(frame):
    markup = re.sub(r"<pre>.*?</pre>", "", frame.html, flags=re.S)  # source code
    hints = re.findall(r'(?:title|aria-label)="([^"_]*)"', markup)
    pieces = [*re.split(r"<[^>]*>", markup), *hints, *strings_in(frame.figures)]
    texts = (NOT_PROSE.sub("|", html.unescape(piece)) for piece in pieces)
    return {phrase for text in texts for phrase in PHRASE.findall(text)} - NAMES


def test_every_message_is_translated():
    translated = {entry.id for entry in ENTRIES if entry.string and not entry.fuzzy}
    assert [message for message in source_messages() if message not in translated] == [], CURE


def test_no_entry_is_obsolete():
    unused = {entry.id for entry in ENTRIES} - set(source_messages())
    assert not unused and not korean_catalogue().obsolete, CURE


def test_translations_keep_their_placeholders():
    assert [e.id for e in ENTRIES if placeholders(e.string) != placeholders(e.id)] == []


def test_sentences_are_not_left_in_english():
    sentences = [entry for entry in ENTRIES if " " in entry.id]
    assert [entry.id for entry in sentences if not re.search("[가-힣]", entry.string)] == []


def test_no_particle_hangs_on_a_placeholder():
    assert PARTICLE.search("“{name}”은 없습니다") and PARTICLE.search("파일을(를) 고르세요")
    assert [entry.string for entry in ENTRIES if PARTICLE.search(entry.string)] == []


def built_messages(source):
    """The lines where a message is put together first, and so can never be in the catalogue."""

    def is_built(node):
        is_format = isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "format"
        return is_format or isinstance(node, ast.JoinedStr | ast.BinOp)

    return [node.lineno for node in marked(source) if is_built(node)]


def test_messages_are_literals():
    faulty = '_(f"{a} b")\nN_("a" + b)\n_("{}".format(a))\nf"{_(a % b)}"\n_("a")\n_(title)'
    assert built_messages(faulty) == [1, 2, 3, 4]
    found = {path.name: built_messages(path.read_text(encoding="utf-8")) for path in SOURCES}
    assert {name: lines for name, lines in found.items() if lines} == {}


def test_english_on_a_board_would_be_noticed():
    found = english_in(Frame(viewer_for("durian", trained=False, language="ko"), language="en"))
    assert {"What happened", "forget gate f"} <= found  # one in the HTML, and one in a chart


@pytest.mark.parametrize("name", PRESETS)
def test_a_korean_board_shows_no_english_but_its_data(name):
    preset = PRESETS[name]
    short = {"steps": 3} if preset.uses("steps") else {"epochs": 1}
    if name == "word2vec":
        short |= {"corpus": "austen", "dim": 8}
    elif preset.uses("language"):
        short |= {"language": "ko"}
    viewer = viewer_for(name, **short)
    found = set()
    for place in (0, viewer.last):
        viewer.go_to(place)
        found |= english_in(Frame(viewer, every_tab=True, language="ko"))
    if name in ENGLISH_DATA:
        found = {phrase for phrase in found if " " in phrase and len(phrase) > 8 and phrase in CODE}
    assert not found
