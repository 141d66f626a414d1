"""A numeric series from a user's file, oldest value first."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from ..messages import N_, listing
from . import headers
from .account import Account
from .cells import Grid, read_grid
from .numbers import is_number, parse_numbers
from .source import Source, unpack
from .table import Table, read_table
from .times import NO_TIME, read_times, runs_one_way

NUMERIC_DATE = re.compile(
    r"(19|20)\d\d(\.\d\d?|[01]\d([0-3]\d(\d\d){0,3})?)?|([01]\d\.|[0-3]\d[0-3]\d)(19|20)\d\d"
)
MISSING_CODE = re.compile(r"-?9{3,}(\.9+)?|-99(\.9+)?|-[1-9]00+")
WHICH_COLUMN = N_(
    "Which column of {name} holds the numbers to forecast? Set columns to it, by name or number. "
    "Its columns are: {names}."
)
WHICH_SERIES = N_(
    "{name} holds several series, one for each {column}: {values}. Which one is to be forecast? "
    "Add it to columns, as in “{example}”."
)
CLASHING = N_(
    "{name} has several values for one time, such as {time}. Keep one row for each time or, if "
    "the rows are one series and oldest first, start columns with “none”."
)


class Series(NamedTuple):
    values: np.ndarray  # NaN where the file has a blank
    times: list[str]  # as the file writes them; none without a column of times
    account: Account
    inputs: dict[str, np.ndarray]  # further columns by name, row for row with the values
    moments: np.ndarray | None  # the times, as datetime64 or, if they are no dates, as floats


def read_series(source: Source, columns: str | None = None) -> Series:
    """`columns` is: the times if need be, the values, further inputs, and picks (shop=north)."""
    source, account = unpack(source)
    table = read_table(_upright(read_grid(source, account), account), account)
    items = table.items(columns)
    picks = [item for item in items if "=" in item and table.find(item) is None]
    for pick in picks:
        table = _picked(table, pick)
    time, chosen = _choose(table, [item for item in items if item not in picks])
    values, *others = (_numbers(table, column) for column in chosen)
    rows = table.row_numbers
    account.note("blank", rows[np.isnan(values)].tolist())
    if len(table.names) == 1:  # here an empty row may have been meant as a blank value
        account.note("gap", np.setdiff1d(np.arange(rows[0], rows[-1]), rows).tolist())
    times, moments, order = _written_times(table, time), None, np.arange(len(values))
    if times:
        moments = read_times(times, rows, account)
        _check_one_series(table, moments, values, times, besides=time + chosen)
        order = _order(moments, table.names[time[0]], account)
        times, moments = np.array(times, object)[order].tolist(), moments[order]
        account.note("twice", [times[at] for at in np.flatnonzero(moments[1:] == moments[:-1])])
    account.keep(*([times] if times else []), values[order].tolist())
    account.count = int(np.isfinite(values).sum())
    inputs = {table.names[column]: cells[order] for column, cells in zip(chosen[1:], others)}
    return Series(values[order], times, account, inputs, moments)


def _is_date(cell: str) -> bool:
    return headers.is_figure(cell) and (bool(NUMERIC_DATE.fullmatch(cell)) or not is_number(cell))


def _upright(grid: Grid, account: Account) -> Grid:
    """A table whose times run along a row is turned, so that they run down a column."""
    for top, row in enumerate(grid.cells[:10]):
        dates = [at for at, cell in enumerate(row) if _is_date(cell.strip())]
        below = grid.cells[top + 1 : top + 20, dates[-3:]].ravel()
        if len(set(row[dates])) >= max(8, len(row) / 2) and not all(map(_is_date, below)):
            labels = grid.cells[top:, : dates[0]]
            telling = max(labels.T, key=lambda cells: len(set(cells)), default=[""] * len(labels))
            account.note("across", dates)
            rows = np.vstack([["time", *telling[1:]], grid.cells[top:, dates].T], dtype=object)
            return Grid(rows, separator=grid.separator, has_header=True)
    return grid


def _picked(table: Table, pick: str) -> Table:
    name, _sign, value = map(str.strip, pick.partition("="))
    cells = table.cells(column := table.chosen([name])[0])
    table.account.groups[table.names[column]] = list(dict.fromkeys(cells))
    if value not in cells:
        raise _which_series(table, column)
    table.account.note("picked", [pick])
    return table.where(np.array(cells, object) == value)


def _choose(table: Table, items: list[str]) -> tuple[list[int], list[int]]:
    """The columns that together give the time, and those of the values and further inputs."""
    account, numeric = table.account, table.holding(is_number)
    dated = [at for at in table.holding(_is_date) if at not in numeric or _is_steady(table, at)]
    times = list(dict.fromkeys(dated + table.named(headers.TIME) + table.named(headers.MINUTE)))
    unordered = bool(items) and items[0].strip() == NO_TIME and table.find(NO_TIME) is None
    chosen = table.chosen(items[unordered:])
    first = chosen[0] if len(chosen) > 1 else min(table.names)
    may_count = len(chosen) > 1 or len(table.names) == 2 or table.is_counter(first)
    if may_count and not times and (first not in numeric or _is_steady(table, first)):
        times = [first] * (len(chosen) > 1 or first in numeric)
    given = []
    while len(chosen) > 1 and not unordered and (chosen[0] in times or chosen[0] not in numeric):
        given.append(chosen.pop(0))
    candidates = [at for at in numeric if at not in times] or numeric[-1:]
    candidates = [at for at in candidates if len(set(table.sample(at))) > 1] or candidates
    candidates = [at for at in candidates if not table.is_counter(at)] or candidates
    likely = [at for names in headers.VALUE for at in table.named(names) if at in candidates]
    values = chosen or (likely or candidates)[:1]
    time = [] if unordered else _parts_of_time(table, [at for at in times if at not in values])
    if given and given[0] not in time:
        time = given
    account.time_columns = [table.names[at] for at in dict.fromkeys(given + times)]
    account.columns = [table.names[column] for column in time[:1] + values]
    if (
        not values
        or len(set(values)) < len(values)
        or not (chosen or likely or len(candidates) == 1)
    ):
        raise account.fault(WHICH_COLUMN, asks=True)
    account.note("guessed", account.columns[-1:] if not chosen and len(candidates) > 1 else [])
    account.note("joined", [table.names[column] for column in time] if time[1:] else [])
    return time, values


def _is_steady(table: Table, column: int) -> bool:
    """Whether numbers are spaced as times are: 0.1, 0.2, 0.3, or 2019.11, 2019.12, 2020.01."""
    cells = [cell for cell in table.rows[:1000, column] if re.fullmatch(r"\d{1,15}\.?\d*", cell)]
    numbers = np.array(cells, float)
    gaps = np.diff(np.unique(numbers)).round(6)
    if len(gaps) < 2 or len(cells) < 0.9 * len(table.rows[:1000]):
        return False
    is_regular = 2 * np.unique_counts(gaps).counts.max() > len(gaps)
    if all(map(_is_date, cells)) and (len(cells[0]) > 7 or (is_regular and column < 2)):
        return True
    is_whole = "." not in "".join(cells)
    return len(gaps) + 1 == len(cells) and (
        np.ptp(gaps) == 0 or (is_whole and runs_one_way(numbers))
    )


def _parts_of_time(table: Table, times: list[int]) -> list[int]:
    """A date, or a year, a month and a day; then the time of day, if the date has none."""

    def first(*patterns: str) -> list[int]:
        return [
            at for names in patterns for at in [c for c in table.named(names) if c in times][:1]
        ]

    clocks = [at for at in table.holding(re.compile(r"\D*\d\d?:\d\d[^/-]*$").match) if at in times]
    hour = clocks[:1] or [at for at in first(headers.HOUR) if len(table.rows[0, at]) < 5]
    dates = [
        at for at in table.holding(lambda cell: len(cell) > 4 and _is_date(cell)) if at in times
    ]
    date = sorted(
        set(dates) - {*hour, *first(headers.YEAR)},
        key=lambda at: (len(set(table.sample(at))) < 2, at not in first(headers.DATE), at),
    )[:1]
    month = first(headers.MONTH) or first(headers.QUARTER)
    date = date or first(headers.YEAR) + month + (first(headers.DAY) or first(headers.DATE))
    if date and len(set(table.rows[:, date[0]])) == len(table.rows):
        return date[:1]
    date = [at for at in date if at not in hour] or dates[:1] * (dates[:1] != hour)
    return date + hour + (first(headers.MINUTE) if hour and not clocks else []) or times[:1]


def _written_times(table: Table, time: list[int]) -> list[str]:
    parts = [table.cells(column) for column in time]
    for column, cells in zip(time[1:], parts[1:]):
        name, is_whole = table.names[column], cells[0].isdecimal()
        form = " Q{}" if is_whole and headers.means(name, headers.QUARTER) else " {}"
        if is_whole and headers.means(name, headers.HOUR) and max(map(len, cells)) > 2:
            cells = [f"{cell[:-2]:0>2}:{cell[-2:]:0>2}" for cell in cells]  # 930 is 09:30
        elif is_whole and headers.means(name, f"{headers.HOUR}|{headers.MINUTE}"):
            form = " {:0>2}:00" if headers.means(name, headers.HOUR) else ":{:0>2}"
            parts[0] = [start.removesuffix(":00") for start in parts[0]]
        parts[0] = [start + form.format(cell) for start, cell in zip(parts[0], cells)]
    return parts[0] if parts else []


def _numbers(table: Table, column: int) -> np.ndarray:
    """A column's values. One such as -999, far from all the others, stands for a blank."""
    cells, account = table.cells(column), table.account
    values = parse_numbers(cells, table.row_numbers, table.grid.separator, account)
    known = values[np.isfinite(values)]
    for code in (known.min(), known.max()) if len(known) > 10 else ():
        rest = known[known != code]
        if MISSING_CODE.fullmatch(f"{code:.10g}") and len(set(rest)) > 2:
            is_far = np.abs(rest - code).min() > np.ptp(rest) or code < 0 <= rest.min()
            if is_far and (len(rest) + 1 < len(known) or "99" in str(code)):
                account.note("code", [f"{code:.10g}"])
                values[values == code] = np.nan
    return values


def _check_one_series(
    table: Table, moments: np.ndarray, values: np.ndarray, times: list[str], besides: list[int]
) -> None:
    """A few times may repeat, as when the clocks go back. Many mean several series."""
    count = len(np.unique(moments))
    if count == len(values):
        return
    clashes = len(set(zip(moments.tolist(), np.nan_to_num(values).tolist()))) - count
    if clashes <= max(2, len(values) / 20):
        return
    kinds = {at: len(set(table.rows[:, at])) for at in table.names if at not in besides}
    apart = {at: len(set(zip(times, table.rows[:, at]))) for at in kinds}
    keys = [at for at in kinds if apart[at] >= max(count + clashes / 1000 + 1, 3 * kinds[at])]
    if keys := [at for at in keys if kinds[at] * count <= 4 * apart[at]] or keys:
        numeric = table.holding(is_number)
        raise _which_series(
            table, max(keys, key=lambda at: (at not in numeric, apart[at], -kinds[at]))
        )
    table.account.columns[0] = NO_TIME
    raise table.account.fault(CLASHING, asks=True, time=Counter(times).most_common(1)[0][0])


def _which_series(table: Table, column: int) -> Exception:
    name, values = table.names[column], list(dict.fromkeys(table.rows[:, column]))
    table.account.groups[name] = values
    shown = {"column": name, "values": listing(values, 12), "example": f"{name}={values[0]}"}
    return table.account.fault(WHICH_SERIES, asks=True, **shown)


def _order(moments: np.ndarray, name: str, account: Account) -> np.ndarray:
    """The rows from oldest to newest. Rows of one time stay as the file runs."""
    rows = np.arange(len(moments))[:: -1 if moments[0] > moments[-1] else 1]
    is_sorted = runs_one_way(moments)
    account.note("reversed" if is_sorted else "sorted", [name] if rows[0] or not is_sorted else [])
    return rows[np.argsort(moments[rows], kind="stable")]
