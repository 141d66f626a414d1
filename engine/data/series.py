"""A numeric series from a user's file, oldest value first."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from ..messages import N_, listing
from . import headers
from .account import Account
from .grid import read_grid
from .numbers import is_number, parse_numbers
from .source import Source, unpack
from .table import Table, read_table
from .time_columns import parts_of_time, time_columns, upright, written_times
from .times import NO_TIME, read_times, runs_one_way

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
    table = read_table(upright(read_grid(source, account), columns, account), account)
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
    times, moments, order = written_times(table, time) if time else [], None, np.arange(len(values))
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
    unordered = bool(items) and items[0].strip() == NO_TIME and table.find(NO_TIME) is None
    chosen = table.chosen(items[unordered:])
    times = time_columns(table, numeric, chosen)
    given = []
    while chosen[1:] and not unordered and (chosen[0] in times or chosen[0] not in numeric):
        given.append(chosen.pop(0))
    guess, is_sure = _value_columns(
        table, [at for at in numeric if at not in times] or numeric[-1:]
    )
    values = chosen or guess[:1]
    time = [] if unordered else parts_of_time(table, [at for at in times if at not in values])
    time = given if given and given[0] not in time else time
    account.time_columns = [table.names[at] for at in dict.fromkeys(given + times)]
    account.time_parts = [table.names[column] for column in time]
    account.columns = [table.names[column] for column in time[:1] + values]
    if len(set(values)) < len(values) or not (chosen or is_sure):
        raise account.fault(WHICH_COLUMN, asks=True)
    account.note("guessed", account.columns[-1:] if guess[1:] and not chosen else [])
    account.note("inputs", [table.names[column] for column in values[1:]])
    account.note("joined", account.time_parts if time[1:] else [])
    return time, values


def _value_columns(table: Table, numeric: list[int]) -> tuple[list[int], bool]:
    """The columns that could be forecast, likeliest first, and whether that one is plain."""
    varied = [at for at in numeric if len(set(table.sample(at))) > 1] or numeric
    others = [at for at in varied if not table.is_counter(at)] or varied
    named = [at for pattern in headers.VALUE for at in table.named(pattern, others)]
    return list(dict.fromkeys(named + others)), bool(named) or len(others) == 1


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
