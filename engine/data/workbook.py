"""The rows of an Excel workbook (.xlsx), measured before they are unpacked."""

import io
import re
import zipfile
from collections.abc import Iterator
from functools import reduce

from ..messages import GatelabError, _
from .account import Account
from .source import Source
from .text import tidy

MAX_UNPACKED_MB = 300
MAX_CELLS = 20_000_000

FILLED_CELL = re.compile(rb"""[<:]c\s[^<>]*?\br=["']([A-Za-z]+)([0-9]+)["'][^<>]*(?<!/)>""")
SHARED_TEXT_USE = re.compile(rb"""t=["']s["'][^<>]*>\s*<(?:\w+:)?v>([0-9]+)""")
SHARED_TEXT_START = re.compile(rb"<(?:\w+:)?si\b")


def is_workbook(source: Source) -> bool:
    """Whether the file starts as a zip archive does, or as an older or locked workbook."""
    return source.content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def workbook_rows(source: Source, account: Account) -> Iterator[list[str]]:
    """The visible sheet with the most rows: the others tend to hold notes."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        _check_size(source)
        book = CalamineWorkbook.from_filelike(io.BytesIO(source.content))
        names = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        ]
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        sheet = max(sheets, key=lambda sheet: sheet.height)
        rows = sheet.to_python(skip_empty_area=False)
    except GatelabError:
        raise
    except Exception:  # zipfile, zlib and calamine have many ways to say that a file is damaged
        raise GatelabError(
            _(
                "{name} is damaged, locked or not an .xlsx workbook. Save it as .xlsx or CSV.",
                name=source.name,
            )
        ) from None
    if len(names) > 1:
        account.note("sheet", [sheet.name])
    return ([_as_text(cell) for cell in row] for row in rows)


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # the digits that Excel shows
    return tidy(str(cell))


def _check_size(source: Source) -> None:
    """Refuse a small file that would fill the memory.

    It can do so by compression, by one far-off cell, or by using one long text in many cells.
    """
    with zipfile.ZipFile(io.BytesIO(source.content)) as archive:
        archive.getinfo("xl/workbook.xml")  # other archives would pass the checks below unmeasured
        size = sum(part.file_size for part in archive.infolist())
        _refuse_above(source, size, cells=0)
        shared = b"".join(
            archive.read(part) for part in archive.namelist() if "sharedstrings" in part.lower()
        )
        lengths = [len(text) for text in SHARED_TEXT_START.split(shared)[1:]]
        cells = 0
        for part in archive.infolist():
            with archive.open(part) as file:
                xml = file.read(part.file_size)  # no more than it claims to hold
            size += sum(lengths[int(use[1])] for use in SHARED_TEXT_USE.finditer(xml))
            cells += _area(xml)
            _refuse_above(source, size, cells)


def _area(xml: bytes) -> int:
    """The number of cells from A1 to the farthest row and column in use."""
    columns, height = {b"A"}, 0
    for cell in FILLED_CELL.finditer(xml):
        columns.add(cell[1])
        height = max(height, int(cell[2]))
    return height * max(map(_column_number, columns))


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters.upper(), 0)


def _refuse_above(source: Source, size: int, cells: int) -> None:
    if size > MAX_UNPACKED_MB * 1e6 or cells > MAX_CELLS:
        raise GatelabError(
            _(
                "{name} unpacks to more than the limit of {megabytes} MB or {cells:,} cells. "
                "Save the rows and columns that you need as CSV.",
                name=source.name,
                megabytes=MAX_UNPACKED_MB,
                cells=MAX_CELLS,
            )
        )
