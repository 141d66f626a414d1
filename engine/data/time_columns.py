"""Where a table keeps its times: in one column, in several, or along a row."""

import re

import numpy as np

from . import headers
from .account import Account
from .grid import Grid
from .numbers import is_number
from .table import Table
from .times import runs_one_way

NUMERIC_DATE = re.compile(
    r"(19|20)\d\d(\.\d\d?|[01]\d([0-3]\d(\d\d){0,3})?)?|([01]\d\.|[0-3]\d[0-3]\d)(19|20)\d\d"
)
MONTH_NAME = re.compile(rf"(?i)({headers.MONTHS})[a-z]{{0,6}}\.?$")
YEAR_INSIDE = re.compile(r"(?<![\d.])(19|20)\d\d(?!\d)")
CLOCK_ALONE = re.compile(r"\D*\d\d?:\d\d[^/-]*$")


def is_date(cell: str) -> bool:
    if not headers.is_figure(cell):
        return bool(MONTH_NAME.match(cell))
    return bool(NUMERIC_DATE.fullmatch(cell)) or not is_number(cell)


def upright(grid: Grid, columns: str | None, account: Account) -> Grid:
    """A table whose header is a row of times is turned, unless one of those columns is wanted."""
    filled = grid.cells[:10].astype(bool).sum(axis=1)
    top = int(np.argmax(2 * filled > filled.max(initial=0))) if filled.size else 0
    header = [cell.strip() for cell in grid.cells[top : top + 1].ravel()]
    dates = [at for at, cell in enumerate(header) if is_date(cell)]
    names = {header[at] for at in dates}
    if len(names) < max(8, len(header) / 2) or names & set((columns or "").split(",")):
        return grid
    account.note("across", dates)
    labels, cells = grid.cells[top + 1 :, : dates[0]], grid.cells[top:, dates]
    label = max(labels.T, key=lambda cells: len(set(cells)), default=[""] * len(labels))
    if 2 * sum(map(is_date, label)) > len(label) and not any(map(YEAR_INSIDE.search, names)):
        times = [f"{year} {month}" for year in label for month in cells[0]]  # or day and hour
        rows = [["time", "value"], *([*row] for row in zip(times, cells[1:].ravel()) if row[1])]
    else:
        rows = [["time", *label], *cells.T]
    return Grid(np.array(rows, object), separator=grid.separator, has_header=True)


def time_columns(table: Table, numeric: list[int], chosen: list[int]) -> list[int]:
    """Those that look or are named like times. Failing that, a first column that runs one way."""
    dated = [at for at in table.holding(is_date) if at not in numeric or _are_dates(table, at)]
    found = dated + table.named(f"{headers.TIME}|{headers.MINUTE}")
    # Any text with a year in it: if it cannot be read, the user is told.
    found = found or [at for at in table.holding(YEAR_INSIDE.search) if at not in numeric]
    first = chosen[0] if chosen[1:] else min(table.names)
    numbers, gaps = _spacing(table, first)
    if first in numeric and len(gaps) > 1:
        all_differ = len(gaps) + 1 == len(numbers)
        is_even = all_differ and np.ptp(gaps) == 0
        is_whole_pair = len(table.names) == 2 and all_differ and not (numbers % 1).any()
        if not found and (is_even or (runs_one_way(numbers) and (chosen[1:] or is_whole_pair))):
            return [first]
        if chosen[1:] and table.is_counter(first) and (numbers.min() <= 1 or not is_even):
            found.append(first)
    return list(dict.fromkeys(found))


def _spacing(table: Table, column: int) -> tuple[np.ndarray, np.ndarray]:
    cells = [cell for cell in table.rows[:1000, column] if re.fullmatch(r"\d{1,15}\.?\d*", cell)]
    return np.array(cells, float), np.diff(np.unique(np.array(cells, float))).round(6)


def _are_dates(table: Table, column: int) -> bool:
    """Prices, too, can look like 2019.11, but they are not evenly spaced."""
    cells, gaps = table.sample(column), _spacing(table, column)[1]
    is_regular = len(gaps) > 1 and 2 * np.unique_counts(gaps).counts.max() > len(gaps)
    return all(map(is_date, cells)) and (len(cells[0]) > 7 or (is_regular and column < 2))


def parts_of_time(table: Table, times: list[int]) -> list[int]:
    """A date, or a year, a month and a day; then the time of day, if dates repeat."""

    def named(pattern: str) -> list[int]:
        return table.named(pattern, times)[:1]

    def unlikeliness(column: int) -> tuple[bool, bool]:
        return len(set(table.sample(column))) < 2, column not in table.named(headers.DATE)

    clock = table.holding(CLOCK_ALONE.match, times)[:1]
    hour = [column for column in named(headers.HOUR) if len(table.rows[0, column]) < 5]
    year, month = named(headers.YEAR), named(headers.MONTH) or named(headers.QUARTER)
    whole = table.holding(
        lambda cell: len(cell) > 4 and is_date(cell) and not cell.isalpha(), times
    )
    dates = [column for column in whole if column not in clock + year]
    day = [
        column for column in named(headers.DAY) or named(headers.DATE) if column not in clock + hour
    ]
    date = sorted(dates, key=unlikeliness)[:1] or year + month + day
    if date and len(set(table.rows[:, date[0]])) == len(table.rows):
        return date[:1]
    return date + (clock or (hour and hour + named(headers.MINUTE))) or times[:1]


def written_times(table: Table, parts: list[int]) -> list[str]:
    """The parts of each row's time as one text, in which a bare hour or quarter is marked."""
    times = table.cells(parts[0])
    for column in parts[1:]:
        name, cells, form = table.names[column], table.cells(column), " {}"
        if cells[0].isdecimal() and headers.means(name, headers.QUARTER):
            form = " Q{}"
        elif cells[0].isdecimal() and headers.means(name, headers.MINUTE):
            times, form = [time.removesuffix(":00") for time in times], ":{:0>2}"
        elif cells[0].isdecimal() and headers.means(name, headers.HOUR):
            padded = cells if max(map(len, cells)) > 2 else [f"{cell}00" for cell in cells]
            cells = [f"{cell[:-2]:0>2}:{cell[-2:]:0>2}" for cell in padded]  # 930 is 09:30
        times = [time + form.format(cell) for time, cell in zip(times, cells)]
    return times
