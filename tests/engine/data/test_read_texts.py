"""Texts from a table: with labels, in pairs, or one a line."""

import pytest

from gatelab.engine.data.texts import read_labelled, read_lines, read_pairs
from gatelab.engine.messages import GatelabError

from .tables import HEADER, LABELS, ROWS, TEXTS, delimited, file, notes, xlsx

FORMS = {
    "clean": [HEADER, *ROWS],
    "no header": ROWS,
    "title": [["Reviews, 2024"], [], HEADER, *ROWS],
    "title without a gap": [["Reviews"], HEADER, *ROWS],
    "export details": [["Exported", "2024-01-05"], ["By", "the shop"], [], HEADER, *ROWS],
    "empty rows": [[], HEADER, *ROWS[:3], [], ["", ""], *ROWS[3:], []],
    "empty columns": [["", text, "", label, ""] for text, label in [HEADER, *ROWS]],
    "id": [["id", *HEADER]] + [[7 * at, *row] for at, row in enumerate(ROWS)],
    "unnamed id": [["", *HEADER]] + [[at, *row] for at, row in enumerate(ROWS)],
    "id and no header": [[at, *row] for at, row in enumerate(ROWS)],
    "label first": [row[::-1] for row in [HEADER, *ROWS]],
    "label spellings": [HEADER]
    + [
        [text, (label.title(), f" {label}", label.upper())[at % 3]]
        for at, (text, label) in enumerate(ROWS)
    ],
}


@pytest.mark.parametrize("save", [",", ";", "\t", "xlsx"])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_rows(form, save):
    found = read_labelled(xlsx(FORMS[form]) if save == "xlsx" else delimited(FORMS[form], save))
    assert (found.texts, found.answers) == (TEXTS, LABELS)
    assert found.account.preview[0] == ROWS[0]


def test_stray_quotes_between_tabs_swallow_no_rows():
    texts = ['"It starts well', 'and ends badly"', '" so "very" odd', "one\x85line", 'a 5" screen']
    found = read_labelled(file("".join(f"{text}\t{at % 2}\n" for at, text in enumerate(texts))))
    assert found.texts == texts


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    "text",
    ["Well; it was long, and dull", "A line, and; more\n" * 2000 + "End"],
    ids=["short", "long"],
)
def test_separators_inside_every_text(text, separator):
    rows = [["label", "text"]] + [[at % 2, f"Take {at}: {text}"] for at in range(6)]
    assert read_labelled(delimited(rows, separator)).texts == [row[1] for row in rows[1:]]


def test_all_that_is_left_out_is_noted_with_its_row():
    found = read_labelled(
        file("Title\nid,document,label\n1,good,1\n2,,0\n3,bad,0.0\n4,fine,1\nTotal,,2")
    )
    assert (found.texts, found.answers) == (["good", "bad", "fine"], ["1", "0", "1"])
    for part in (
        "above the table were left out: 1",
        "left out (1): 4",
        "below the table were left out: 7",
    ):
        assert part in notes(found)


@pytest.mark.parametrize("columns", ["body, Mood", "2,3", '"body",3'])
def test_unclear_columns_are_asked_for_and_can_be_chosen(columns):
    rows = [["shop", "body", "mood"]] + [
        ["ab"[at % 2], f"text {at} here", at % 3] for at in range(9)
    ]
    with pytest.raises(GatelabError, match=r"Which columns .* shop, body, mood"):
        read_labelled(delimited(rows))
    assert read_labelled(delimited(rows), columns).answers == list("012" * 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("text,label\ngood,1\nbad, very bad,0\nfine,1\n", "Row 3 .* 3 cells"),
        ('text,label\ngood,1\n"bad,0\nfine,1\n', "Row 3 .* quotation mark"),
        ("text,label\ngood,1\nbad,0\nfine,1\ncut sho", "Row 5 .* ends before"),
        ("text,label\n" + "good,1\nbad,0\n" * 4 + "odd,#REF!\n", "Row 10 .*#REF!"),
        ("text,label\n", "no rows"),
        ("text,label\n" + "".join(f"some text,{at}\n" for at in range(300)), "300 different"),
    ],
)
def test_broken_tables_name_the_cause_and_the_row(text, message):
    with pytest.raises(GatelabError, match=message):
        read_labelled(file(text))


def test_a_column_that_is_not_there():
    with pytest.raises(GatelabError, match=r"no column “stars”.*mood"):
        read_labelled(delimited(FORMS["clean"]), "1,stars")


@pytest.mark.parametrize(
    "text",
    [
        "one\t1\ntwo\t2\nthree\t3\n",
        "target;source\n1;one\n2;two\n3;three\n",
        "id,word,figure\n7,one,1\n9,two,2\n4,three,3\n",
    ],
)
def test_pairs(text):
    found = read_pairs(file(text))
    assert (found.texts, found.answers) == (["one", "two", "three"], ["1", "2", "3"])


def test_lines_come_from_plain_text_or_one_column():
    assert read_lines(file("Ann, Jr. \n\nBo\n", "a.txt")).texts == ["Ann, Jr.", "", "Bo"]
    assert read_lines(file("name,count\nAnn,3\nBo,4\n")).texts == ["Ann", "Bo"]
    assert read_lines(xlsx([["name"], ["Ann"], ["Bo"]])).texts == ["Ann", "Bo"]


DINOSAURS = [f"{letter}osaurus" for letter in "ABCEFGHIJKLM"]


@pytest.mark.parametrize(
    ("name", "names", "columns"),
    [
        ("a.csv", DINOSAURS, None),
        ("a.csv", [name.lower() for name in DINOSAURS[::-1]], None),
        ("reptiles.csv", DINOSAURS[::-1], None),
        ("a.csv", DINOSAURS[::-1], "Reptile"),
    ],
)
def test_the_header_of_a_list_is_no_name(name, names, columns):
    assert read_lines(file("\n".join(["Reptile", *names]), name), columns).texts == names
    assert read_lines(file("\n".join(names), name)).texts == names
