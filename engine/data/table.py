"""The one table reader: finds the header, the rows and the columns in a grid of cells."""

import csv
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..messages import N_, listing, shorten
from .account import PREVIEW_ROWS, Account
from .grid import SAMPLE_ROWS, Grid
from .headers import ID, find_header, heads_list, is_figure, means
from .numbers import is_missing, is_number

TOTAL = "totals?|sum|grandtotal|mean|average|계|합계|총계|평균"
SHORT_ROW = N_(
    "Row {row} of {name} ends before the column {column}: “{cells}”. "
    "Complete that row or delete it."
)
LONG_ROW = N_(
    "Row {row} of {name} has {found} cells, but the table has {width} columns. "
    "Put quotation marks round a cell that holds the separator."
)
NO_COLUMN = N_("{name} has no column “{column}”. Its columns are: {names}.")


@dataclass(frozen=True)
class Table:
    names: dict[int, str]  # of the columns that hold anything, by position; else their numbers
    rows: np.ndarray  # of strings
    row_numbers: np.ndarray  # as a spreadsheet counts them
    grid: Grid
    account: Account

    def where(self, kept: np.ndarray) -> "Table":
        return replace(self, rows=self.rows[kept], row_numbers=self.row_numbers[kept])

    def sample(self, column: int) -> list[str]:
        """Filled cells from all over a column: enough to tell what it holds."""
        places = np.random.default_rng(0).choice(len(self.rows), min(len(self.rows), 200), False)
        return [cell for cell in self.rows[places, column] if not is_missing(cell)]

    def holding(self, test: Callable[[str], object], among: list[int] | None = None) -> list[int]:
        """The columns in which most cells pass a test."""
        columns = self.names if among is None else among
        passed = {at: [bool(test(cell)) for cell in self.sample(at)[:40]] for at in columns}
        return [column for column, each in passed.items() if 2 * sum(each) > len(each)]

    def named(self, pattern: str, among: list[int] | None = None) -> list[int]:
        columns = self.names if among is None else among
        return [column for column in columns if means(self.names[column], pattern)]

    def is_counter(self, column: int) -> bool:
        """Whether a column only numbers the rows: named so, or rising or falling by one."""
        first = [
            int(cell[-15:]) if cell.isdecimal() else 0 for cell in self.rows[:SAMPLE_ROWS, column]
        ]
        return means(self.names[column], ID) or set(np.diff(first)) in ({1}, {-1})

    def cells(self, column: int) -> list[str]:
        if self.grid.widths is not None:
            for at in np.flatnonzero(self.grid.widths[self.row_numbers - 1] <= column)[:1]:
                cells, name = listing(filter(None, self.rows[at]), 3), shorten(self.names[column])
                raise self.account.fault(
                    SHORT_ROW, row=self.row_numbers[at], column=name, cells=cells
                )
        return self.rows[:, column].tolist()

    def find(self, name: str) -> int | None:
        """The column of this name or number."""
        known = {str(column + 1): column for column in self.names}
        known |= {each.casefold(): column for column, each in reversed(self.names.items())}
        return known.get(name.strip().casefold())

    def items(self, columns: str | None) -> list[str]:
        """The parts of the `columns` setting. A lone name may hold commas without quotes."""
        if columns and self.find(columns) is not None:
            return [columns]
        return next(csv.reader([" ".join((columns or "").splitlines())], skipinitialspace=True))

    def chosen(self, items: list[str]) -> list[int]:
        for name in items:
            if self.find(name) is None:
                raise self.account.fault(NO_COLUMN, asks=True, column=shorten(name))
        return [column for column in map(self.find, items) if column is not None]


def read_table(grid: Grid, account: Account, columns: str | None = None) -> Table:
    cells = np.frompyfunc(str.strip, 1, 1)(grid.cells)
    numbers = np.flatnonzero(cells.astype(bool).any(axis=1)) + 1
    rows = cells[numbers - 1]
    start, has_header = 0, True
    if len(rows) and not grid.has_header:
        top = rows[: 10 * SAMPLE_ROWS].tolist()
        start, has_header = find_header(top, numbers.tolist())
        has_header = has_header or _has_header_of_words(top[start:], columns, account)
    body = _body(rows, numbers, start + has_header)
    if body.start >= body.stop:
        raise account.fault(N_("{name} has no rows of data. Add some."))
    account.note("title", [*numbers[:start], *numbers[start + has_header : body.start]])
    account.note("footer", numbers[body.stop :].tolist())

    names = _names(rows[start] if has_header else [""] * rows.shape[1], rows[body])
    table = Table(names, rows[body], numbers[body], grid, account)
    _refuse_spill(table, numbers[start] if has_header else None)
    account.offered = list(names.values())
    account.first_rows = [list(map(shorten, row)) for row in table.rows[:PREVIEW_ROWS, list(names)]]
    return table


def _has_header_of_words(rows: list[list[str]], columns: str | None, account: Account) -> bool:
    """Above other words, a header is hard to tell. Where nothing does, the account says so."""
    first = max(rows[0], key=len)
    below = [row[rows[0].index(first)] for row in rows[1:]]
    wanted = {name.strip() for name in (columns or "").split(",")}.intersection(rows[0])
    if any(map(str.isalpha, wanted)) or heads_list(first, below, account.file):
        return True
    account.note("headless", [first] if first.isalpha() else [])
    return False


def _names(header: Sequence[str], rows: np.ndarray) -> dict[int, str]:
    names: dict[int, str] = {}
    for at in np.flatnonzero(rows.astype(bool).any(axis=0)).tolist():
        name = " ".join(header[at].split()) or str(at + 1)
        names[at] = f"{name} ({at + 1})" if name in names.values() else name
    return names


def _refuse_spill(table: Table, header_row: int | None) -> None:
    """A row wider than the header, or than most rows, has a separator inside a cell."""
    if (widths := table.grid.widths) is None:
        return
    usual = np.bincount(widths[table.row_numbers - 1]).argmax()
    width = widths[header_row - 1] if header_row else usual
    if len(spilt := table.row_numbers[table.rows[:, width:].astype(bool).any(axis=1)]):
        raise table.account.fault(LONG_ROW, row=spilt[0], found=widths[spilt[0] - 1], width=width)


def _body(rows: np.ndarray, numbers: np.ndarray, start: int) -> slice:
    """The rows of data: no further header rows, such as units, and no totals or notes below."""
    sample, stop = rows[start:][:SAMPLE_ROWS:3, :20], len(rows)
    keys = [at for at, cells in enumerate(sample.T) if 2 * sum(map(is_figure, cells)) > len(cells)]

    def is_remark(at: int, is_apart: bool) -> bool:
        words = [cell for cell in rows[at] if cell and not is_number(cell)]
        if len(words) == 1 and means(words[0], TOTAL) and any(map(is_number, rows[at])):
            return True
        if len(keys) < 2 or is_figure(key := rows[at, keys[0]]):
            return False
        return is_apart or not key or not any(map(is_figure, rows[at]))

    while start < stop and is_remark(start, is_apart=True):
        start += 1
    for at in reversed(range(max(start + 1, stop - 30), stop)):
        after_gap = numbers[at] > numbers[at - 1] + 1
        is_lone = rows[at:].astype(bool).sum(axis=1).max() == 1 < sample[0].astype(bool).sum()
        is_note = after_gap and is_lone and not any(map(is_figure, rows[at]))
        if is_note or ((after_gap or at == stop - 1) and is_remark(at, after_gap)):
            stop = at
    return slice(start, stop)
