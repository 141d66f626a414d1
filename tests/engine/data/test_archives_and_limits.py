"""Archives and workbooks, and files that are too large."""

import gzip
import io

import openpyxl
import pytest

from gatelab.engine.data import grid, source
from gatelab.engine.data.source import Source
from gatelab.engine.data.texts import read_labelled
from gatelab.engine.messages import GatelabError

from .tables import ROWS, TEXTS, delimited, notes, with_parts, xlsx, zipped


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


def test_too_many_rows_are_refused(monkeypatch):
    monkeypatch.setattr(grid, "MAX_ROWS", 5)
    for table in (delimited(ROWS), xlsx(ROWS)):
        with pytest.raises(GatelabError, match="limit of 5 rows"):
            read_labelled(table)
