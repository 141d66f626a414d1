import contextlib
import csv
import datetime
import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gatelab.engine.data import grid, source
from gatelab.engine.data.series import read_series
from gatelab.engine.data.source import Source
from gatelab.engine.data.texts import read_labelled, read_lines, read_pairs
from gatelab.engine.messages import GatelabError

TEXTS = [
    "A fine film, truly",
    'He said "no"; I left',
    "NA",
    "null",
    "None",
    "nan",
    "<s> =1+1 **x**",
]
TEXTS += ["![a](b) was a long and dull evening", "two\nlines of praise"]
LABELS = ["positive", "negative"] * 4 + ["positive"]
ROWS = [[text, label] for text, label in zip(TEXTS, LABELS)]
HEADER = ["what they wrote", "mood"]


def file(text, name="a.csv"):
    return Source(name, text.encode())


def delimited(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return file(text.getvalue())


def xlsx(rows, cells=None):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for place, value in (cells or {}).items():
        book.active[place] = value
    book.save(content)
    return Source("a.xlsx", content.getvalue())


def with_parts(book, parts):
    content = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(book.content)) as old,
        zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name, part in ({name: old.read(name) for name in old.namelist()} | parts).items():
            new.writestr(name, part)
    return Source(book.name, content.getvalue())


def zipped(parts):
    return with_parts(Source("a.zip", b"PK\x05\x06" + bytes(18)), parts)


def notes(found):
    return " ".join(found.account.sentences())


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


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ('16. 7. 1.,766\n16. 7. 2.,"1,193"\n16. 7. 3.,"1,328"\n,\n', [766, 1193, 1328]),
        ("Tag;Wert\n01.02.2024;1.193,5\n02.02.2024;7,25\n03.02.2024;8\n", [1193.5, 7.25, 8]),
        ("day;n\n1;766\n2;1.193\n3;801\n", [766, 1193, 801]),
        ("day,n\n1,766\n2,1.193\n3,801\n", [766, 1.193, 801]),
        ("Wert\n1,5\n2,25\n1,75\n", [1.5, 2.25, 1.75]),
        ("Sales\n2001,5\n2002,9\n2003,7\n", [5, 9, 7]),
        ("3\n1\n2\n", [3, 1, 2]),
        ("1\n2\n3\n", [1, 2, 3]),
        ('month,price\nJan-24,"$1,200"\nFeb-24,−3\nMar-24,1e2\n', [1200, -3, 100]),
        ("year,n\n2001,5\n2002,\n2003,NA\n2004,7\n", [5, np.nan, np.nan, 7]),
        ("year,n\n2003,7\n2002,9\n2001,5\n", [5, 9, 7]),
        ("n,date\n7,01/02/2024\n9,01/01/2024\n5,12/31/2023\n", [5, 9, 7]),
        ("날짜,값\n2024년 1월 10일,7\n2024년 1월 9일,9\n2023년 12월 1일,5\n", [5, 9, 7]),
        ("date,n\n2024-01-02,9\n2024-01-03,7\n2024-01-01,5\n", [5, 9, 7]),
        ("time,n\n1/5/2024 1:00 PM,7\n1/5/2024 11:00 AM,9\n1/5/2024 2:00 AM,5\n", [5, 9, 7]),
        ('"Month","Riders (/100), 1973 on, n=3"\n"1960-01",5\n"1960-02",9\n"1960-03",7', [5, 9, 7]),
        ("id,date,n\n1,2024-01-01,5\n2,2024-01-02,9\n3,2024-01-03,7\n", [5, 9, 7]),
    ],
)
def test_series(text, values):
    np.testing.assert_array_equal(read_series(file(text)).values, values)


def test_a_series_from_a_workbook_newest_first():
    found = read_series(xlsx([[datetime.date(2024, 1, 9 - at), 1.125 * at] for at in range(3)]))
    assert found.values.tolist() == [2.25, 1.125, 0]
    assert found.times[0] == "2024-01-07"
    assert "newest row came first" in notes(found)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("day;n\n1;1.193\n2;2.004\n3;1.500\n", "“1.193” in row 2 .* decimal mark"),
        ("year,n\n2001,5\n2002,lots\n2003,7\n", "Row 3 .*“lots”"),
        ("year,n\n2001,5\n2002,1e999\n2003,7\n", "Row 3 .*“1e999”"),
        ("date,n\n2024-01-01,5\n2024-01-02,6\nsoon,7\n", "Row 4 .*“soon”"),
        ("date,n\n01/02/2024,5\n02/01/2024,6\n", "more than one order"),
        ("year,a,b\n2001,5,1\n2002,9,8\n2003,7,2\n", "Which column .* year, a, b"),
    ],
)
def test_unclear_series_name_the_cause(text, message):
    with pytest.raises(GatelabError, match=message):
        read_series(file(text))


def test_a_chosen_value_column_is_still_put_in_order():
    found = read_series(file("year,a,b\n2003,5,1\n2002,9,8\n2001,7,2\n"), "b")
    assert found.values.tolist() == [2, 8, 1]


def test_files_that_would_fill_the_memory_are_refused(monkeypatch):
    monkeypatch.setattr(source, "MAX_WORKBOOK_MB", 1)
    monkeypatch.setattr(source, "MAX_FILE_MB", 1)
    large = b"good,1\n" * 300_000
    for packed in (
        with_parts(xlsx(ROWS), {"xl/worksheets/sheet1.xml": large}),
        Source("a.csv.gz", gzip.compress(large)),
        zipped({"a.csv": large}),
    ):
        with pytest.raises(GatelabError, match="unpacks to more than the limit of 1 MB"):
            read_labelled(packed)


@pytest.mark.parametrize("far_cell", ["XFD1048576", "XFD1"])
def test_one_far_off_cell_is_refused(far_cell):
    with pytest.raises(GatelabError, match="past the limit"):
        read_labelled(xlsx(ROWS, {far_cell: 1}))


def test_the_largest_file_of_an_archive_is_read():
    for table in delimited(ROWS), xlsx(ROWS):
        parts = {"README": b"Hello", table.name: table.content, "__MACOSX/._a": b"\0" * 9999}
        found = read_labelled(zipped(parts))
        assert found.texts == TEXTS
        assert f"archive was read: {table.name}" in notes(found)


def test_a_merged_label_belongs_to_each_of_its_rows():
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in [["label", "text"], ["up", "a fine day"], [None, "so good"], ["down", "a sad day"]]:
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.save(content)
    assert read_labelled(Source("a.xlsx", content.getvalue())).answers == ["up", "up", "down"]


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


def test_too_many_rows_are_refused(monkeypatch):
    monkeypatch.setattr(grid, "MAX_ROWS", 5)
    for table in (delimited(ROWS), xlsx(ROWS)):
        with pytest.raises(GatelabError, match="limit of 5 rows"):
            read_labelled(table)


READERS = st.sampled_from([read_labelled, read_pairs, read_lines, read_series])
PIECES = [
    *',,;\t\t"\n\n\n .-',
    "1",
    "2",
    "1,193",
    "0.5",
    "2024-01-02",
    "3/4/24",
    "text",
    "date",
    "NA",
]
PIECES += ["good film", "한글", "1e999", "²", "Total", "May", "9" * 30]


@settings(max_examples=600)
@given(
    READERS,
    st.lists(st.sampled_from(PIECES), max_size=40).map("".join).map(str.encode) | st.binary(),
    st.sampled_from([None, None, None, "1", "1,2", "2,1", "text", ",", '"', " "]),
)
def test_any_file_gives_rows_or_a_message(read, content, columns):
    with contextlib.suppress(GatelabError):
        assert read(Source("a.csv", content), columns).account.preview


@settings(max_examples=300)
@given(READERS, st.lists(st.tuples(*[st.sampled_from(PIECES)] * 2), max_size=8))
def test_any_cells_give_rows_or_a_message(read, rows):
    with contextlib.suppress(GatelabError):
        assert read(delimited(rows)).account.preview


@given(st.integers(4, 4000), st.binary(max_size=20), st.booleans())
def test_a_damaged_workbook_gives_rows_or_a_message(place, noise, cut):
    whole = xlsx(ROWS).content
    content = whole[:place] + noise + (b"" if cut else whole[place + len(noise) :])
    with contextlib.suppress(GatelabError):
        assert read_labelled(Source("a.xlsx", content)).texts == TEXTS
