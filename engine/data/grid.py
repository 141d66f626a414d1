"""Any table file as a grid of strings. Empty rows stay, so rows count as in a spreadsheet."""

import csv
import io
import json
import re
from collections import Counter
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from ..messages import N_
from .account import Account
from .encoding import decode, tidy
from .numbers import is_number
from .source import DAMAGED, Source

MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 2_000_000, 2_000, 20_000_000
SAMPLE_ROWS = 200
NO_SEPARATOR = "\x1f"
# Between tabs, a quote opens a quoted cell only if it closes at the end of a cell without
# crossing both a tab and a line end. Any other is a stray one, and plain text.
OPENING_QUOTE = re.compile(
    r'"(?<![^\t\n]")(?:(?:(?:[^"\t]|"")*+|(?:[^"\n]|"")*+)"(?![^\t\n])|(?P<stray>[^\t\n]*))'
)
# Above JSON there may be comments, or a title, which has no separator as a header would.
JSON_RECORDS = re.compile(
    r'(?P<title>(?>(?:#|//).*\n|[^\n\t,;|"{\[]*\n){0,20})\s*(?P<list>\[\s*)?\{\s*"'
)
TOO_MANY = N_(
    "{name} is past the limit of {rows:,} rows, {columns:,} columns or {cells:,} cells. "
    "Use a part of it."
)
STRAY_QUOTE = N_(
    "Row {row} of {name} has a quotation mark that does not close at the end of its cell, or a "
    "cell of more than {limit:,} characters. Correct that row."
)
BAD_JSON = N_("{name} is not a JSON list of records, nor one JSON record on each line.")


class Grid(NamedTuple):
    cells: np.ndarray
    widths: np.ndarray | None = None  # how many cells each row of a text file has
    separator: str = ""
    has_header: bool = False  # for certain


def read_grid(source: Source, account: Account) -> Grid:
    import pandas as pd  # slow to import

    if source.is_workbook:
        with account.refusing(DAMAGED):
            return _sheet(source, account)
    text = decode(source, account)
    text = re.sub(r"(?m)^```\w*$", "", text) if text.startswith("```") else text  # from a chat
    check_size(account, text.count("\n") - 1)
    if start := JSON_RECORDS.match(text):
        above, text = start["title"].splitlines(), text[start.end("title") :]
        account.note("title", [row for row, line in enumerate(above, 1) if line.strip()])
        with account.refusing(BAD_JSON):
            lines = filter(str.strip, text.split("\n"))
            frame = pd.DataFrame(json.loads(text) if start["list"] else map(json.loads, lines))
        check_size(account, *frame.shape)
        rows = np.vstack([frame.columns, frame.to_numpy(object, na_value="")])
        return Grid(_as_text(rows), has_header=True)
    if text.startswith("__label__"):  # fastText's form
        text = re.sub(r"(?m)^__label__([^\s,]+)[ ,]*", "\\1\t", text.replace("\t", " "))
    separator = _separator(text)
    if separator in ("\t", NO_SEPARATOR):
        text = OPENING_QUOTE.sub(_quote_stray, text)
    content = text.encode("utf-8")
    form = {"delimiter": separator, "skipinitialspace": separator != "\t"}
    widths = _widths(content, form, account)
    check_size(account, len(widths) - 1, widths.max())
    as_it_is = {"dtype": object, "na_filter": False, "skip_blank_lines": False}
    with account.refusing(DAMAGED):
        frame = pd.read_csv(io.BytesIO(content), names=range(widths.max()), **form, **as_it_is)
    return Grid(frame.to_numpy(), widths, separator)


def check_size(account: Account, rows: int, columns: int = 1) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise account.fault(TOO_MANY, rows=MAX_ROWS, columns=MAX_COLUMNS, cells=MAX_CELLS)


def _sheet(source: Source, account: Account) -> Grid:
    """The visible sheet with the most rows: the others tend to hold notes."""
    import pandas as pd
    from python_calamine import CalamineError, SheetVisibleEnum

    workbook = pd.ExcelFile(io.BytesIO(source.content), engine="calamine")
    book = workbook.book
    merges = {"load_merged_cells": account.file.lower()[-4:] != ".ods"}  # ODS has none to load
    names = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
    sheets = (
        book.get_sheet_by_name(name, **merges) for name in workbook.sheet_names if name in names
    )
    try:
        sheet = max(sheets, key=lambda sheet: sheet.height)
    except CalamineError as error:  # it has a limit of its own, which one far-off cell can pass
        check_size(account, MAX_ROWS + 1 if "limit" in str(error) else 0)
        raise
    check_size(account, sheet.total_height, sheet.total_width + 1)
    account.note("sheet", [sheet.name] if len(names) > 1 else [])
    frame = pd.read_excel(workbook, sheet.name, header=None, dtype=object, na_filter=False)
    cells = _as_text(frame.to_numpy())
    for (top, left), (bottom, _right) in sheet.merged_cell_ranges if any(merges.values()) else []:
        cells[top : bottom + 1, left : left + 1] = cells[top : top + 1, left : left + 1]
    return Grid(cells)


def _as_text(cells: np.ndarray) -> np.ndarray:
    def text(cell: object) -> str:
        if isinstance(cell, float):
            return f"{cell:.15g}"  # the digits that Excel shows
        if isinstance(cell, str):  # JSON can spell a NUL, or half an emoji
            return tidy(cell.replace("\0", "").encode(errors="replace").decode())
        return str(cell).removesuffix(" 00:00:00")

    return np.frompyfunc(text, 1, 1)(cells)


def _separator(text: str) -> str:
    """The mark that gives most rows one width."""
    sample = text.lstrip()[:500_000]
    lines = list(islice(filter(str.strip, sample.split("\n")), SAMPLE_ROWS))
    # Beside another separator, a comma between digits is a decimal mark.
    commas = _evenness(re.sub(r",(?<=\d,)(?=\d)", "", sample), ",")
    padless = re.sub(r'(?m)(^"?|,")\t(?=\d)', r"\1", sample)  # a tab that keeps Excel off a date
    for mark in "\t;|":
        if _evenness(padless if commas else sample, mark) >= max(0.51, commas * (mark != "\t")):
            return mark
    if _evenness(sample, ",") > 0.5 and not _one_number_a_line(lines):
        return ","
    spaced = all(re.fullmatch(r"[\d.:/-]{4,}( +[\d.:e+-]+)+", line.strip()) for line in lines[1:])
    return " " if spaced and lines[1:] else NO_SEPARATOR


def _evenness(sample: str, separator: str) -> float:
    """The share of rows with several cells, where those of an unusual width count for less."""
    widths: Counter[int] = Counter()
    quoted = OPENING_QUOTE.sub(_quote_stray, sample) if separator == "\t" else sample
    rows = csv.reader(io.StringIO(quoted), delimiter=separator)
    with suppress(csv.Error):  # `read_grid` names the row
        widths.update(islice((len(row) for row in rows if "".join(row).strip()), SAMPLE_ROWS))
    wide = [count for width, count in widths.items() if width > 1]
    return (3 * sum(wide) + max(wide)) / (4 * widths.total()) if wide else 0


def _one_number_a_line(lines: list[str]) -> bool:
    """Whether the commas lie inside numbers (12,5) rather than after a year or counter (2001,5)."""
    repeats = len({line.partition(",")[0] for line in lines[1:]}) < len(lines[1:])
    return repeats and all(map(is_number, lines[1:])) and not all("," in line for line in lines)


def _quote_stray(cell: re.Match[str]) -> str:
    return cell[0] if cell["stray"] is None else '"' + cell[0].replace('"', '""') + '"'


def _widths(content: bytes, form: dict[str, Any], account: Account) -> np.ndarray:
    """Measured first, since pandas would pad a short row and let a stray quote swallow others."""
    lines = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8")
    widths: list[int] = []
    try:
        widths.extend(map(len, csv.reader(lines, strict=True, **form)))
    except csv.Error:
        raise account.fault(
            STRAY_QUOTE, row=len(widths) + 1, limit=csv.field_size_limit()
        ) from None
    return np.array(widths)
