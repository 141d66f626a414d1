"""The one table reader: finds the header and the rows in a text file or a workbook."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ..messages import GatelabError, _, listing, shorten
from .account import Account
from .delimited import SAMPLE_ROWS, find_separator, split_rows
from .headers import ID, find_header, name_key
from .numbers import is_number
from .source import Source
from .text import decode
from .workbook import MAX_CELLS, is_workbook, workbook_rows

MAX_ROWS = 2_000_000
MAX_COLUMNS = 2_000
TOTALS = {"total", "totals", "sum", "grandtotal", "계", "합계", "총계"}

Row = tuple[str, ...]


@dataclass(frozen=True)
class Table:
    names: dict[int, str]  # of the columns that hold anything, by position; else their numbers
    rows: list[Row]
    row_numbers: list[int]  # as a spreadsheet counts them
    separator: str
    account: Account

    def sample(self, column: int) -> list[str]:
        """Filled cells from all over a column: enough to tell what it holds."""
        rows = self.rows[:: 1 + len(self.rows) // 1000]
        return [row[column] for row in rows if len(row) > column and row[column]]

    def named(self, names: set[str]) -> list[int]:
        return [column for column, name in self.names.items() if name_key(name) in names]

    def is_counter(self, column: int) -> bool:
        """Whether a column only numbers the rows: named so, or rising or falling by one."""
        first = [row[column] for row in self.rows[:SAMPLE_ROWS] if len(row) > column]
        if not all(cell.isdecimal() and len(cell) < 20 for cell in first):
            return name_key(self.names[column]) in ID
        steps = {int(after) - int(before) for before, after in pairwise(first)}
        return steps in ({1}, {-1}) or name_key(self.names[column]) in ID

    def cells(self, column: int) -> list[str]:
        for number, row in zip(self.row_numbers, self.rows):
            if len(row) <= column:
                raise GatelabError(
                    _(
                        "Row {row} of {name} ends before the column {column}: “{cells}”. "
                        "Complete that row or delete it.",
                        row=number,
                        name=self.account.file,
                        column=shorten(self.names[column]),
                        cells=listing(row, most=3),
                    )
                )
        return [row[column] for row in self.rows]

    def chosen(self, columns: str) -> list[int]:
        """The columns that the `columns` setting names or numbers."""
        known = {str(column + 1): column for column in self.names}
        known |= {name.casefold(): column for column, name in reversed(self.names.items())}
        if columns.strip().casefold() in known:  # one name, which may hold commas
            return [known[columns.strip().casefold()]]
        wanted = next(csv.reader([" ".join(columns.splitlines())], skipinitialspace=True))
        for name in wanted:
            if name.strip().casefold() not in known:
                raise GatelabError(
                    _(
                        "{name} has no column “{column}”. Its columns are: {names}.",
                        name=self.account.file,
                        column=shorten(name),
                        names=listing(self.names.values()),
                    )
                )
        return [known[name.strip().casefold()] for name in wanted]


def read_table(source: Source) -> Table:
    account = Account(file=source.name, is_shipped=source.is_shipped)
    if is_workbook(source):
        separator, every_row = "", workbook_rows(source, account)
    else:
        text = decode(source)
        check_row_count(text.count("\n") - 1, source.name)
        separator = find_separator(text)
        every_row = split_rows(text, separator, source.name)
    numbers, rows = _filled_rows(every_row, source.name)

    start, has_header = find_header(rows, numbers) if rows else (0, False)
    header = rows[start] if has_header else ()
    account.note("title", numbers[:start])
    del rows[: start + has_header], numbers[: start + has_header]
    if rows and _is_total(rows[-1]):
        rows.pop()
        account.note("total", [numbers.pop()])
    if not rows:
        raise GatelabError(_("{name} has no rows of data. Add some.", name=source.name))
    names = _names(header, rows, numbers, source.name)
    account.offered = list(names.values())
    return Table(names, rows, numbers, separator, account)


def check_row_count(rows: int, name: str, cells: int = 0, columns: int = 0) -> None:
    if rows > MAX_ROWS or cells > MAX_CELLS or columns > MAX_COLUMNS:
        raise GatelabError(
            _(
                "{name} is past the limit of {rows:,} rows, {columns:,} columns or {cells:,} "
                "cells. Use a part of it.",
                name=name,
                rows=MAX_ROWS,
                columns=MAX_COLUMNS,
                cells=MAX_CELLS,
            )
        )


def _filled_rows(every_row: Iterable[Sequence[str]], name: str) -> tuple[list[int], list[Row]]:
    numbers: list[int] = []
    rows: list[Row] = []
    cells = 0
    for number, raw in enumerate(every_row, start=1):
        cells += len(raw)
        check_row_count(number - 1, name, cells, len(raw))
        if any(row := tuple(map(str.strip, raw))):
            numbers.append(number)
            rows.append(row)
    return numbers, rows


def _is_total(row: Row) -> bool:
    words = [cell for cell in row if cell and not is_number(cell)]
    return len(words) == 1 and name_key(words[0]) in TOTALS and any(map(is_number, row))


def _names(header: Row, rows: list[Row], numbers: list[int], name: str) -> dict[int, str]:
    """Name the columns that hold anything, and refuse a row that spills past them."""
    width = len(header) or Counter(map(len, rows[:SAMPLE_ROWS])).most_common(1)[0][0]
    unused = set(range(width))
    for number, row in zip(numbers, rows):
        if any(row[width:]):
            raise GatelabError(
                _(
                    "Row {row} of {name} has {found} cells, but the table has {width} columns. "
                    "Put quotation marks round a cell that holds the separator.",
                    row=number,
                    name=name,
                    found=len(row),
                    width=width,
                )
            )
        if unused:
            unused -= {column for column, cell in enumerate(row) if cell}
    names = [re.sub(r"\s+", " ", cell) for cell in header] or [""] * width
    return {at: names[at] or str(at + 1) for at in range(width) if at not in unused}
