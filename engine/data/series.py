"""A numeric series from a user's file, oldest value first."""

import re
import warnings
from typing import NamedTuple

import numpy as np

from ..messages import GatelabError, _, listing, shorten
from . import headers
from .account import Account
from .numbers import DECIMAL_POINT, MISSING, is_number, parse_numbers
from .source import Source
from .table import Table, read_table

# Tried on a date's digits and letters joined by dashes, so "16. 7. 1." is 16-7-1.
DATE_FORMATS = [
    *("%Y-%m-%d", "%d-%m-%Y", "%m-%d-%Y", "%y-%m-%d", "%d-%m-%y", "%m-%d-%y", "%d-%b-%y"),
    *("%Y-%m", "%m-%Y", "%b-%y", "%b-%Y", "%Y-Q-%m", "Q-%m-%Y"),
    *("%m-%d-%Y-%I-%M-%p", "%m-%d-%Y-%I-%M-%S-%p", "%m-%d-%y-%H-%M", "%d-%m-%y-%H-%M"),
]


class Series(NamedTuple):
    values: np.ndarray  # NaN where the file has a blank
    times: list[str]  # as the file writes them; none without a column of times
    account: Account
    inputs: dict[str, np.ndarray]  # further columns by name, row for row with the values
    moments: np.ndarray | None  # the times, as datetime64 or, if they are no dates, as floats


def read_series(source: Source, columns: str | None = None) -> Series:
    """`columns` names the times if it likes, then the values, then any further inputs."""
    table = read_table(source)
    account = table.account
    time, value, *others = _time_and_value(table, columns)
    assert value is not None
    values = parse_numbers(table.cells(value), table.row_numbers, table.separator, account)
    rows = np.array(table.row_numbers)
    account.note("blank", rows[np.isnan(values)].tolist())
    if len(table.names) == 1:  # here an empty row may have been meant as a blank value
        account.note("gap", np.setdiff1d(np.arange(rows[0], rows[-1]), rows).tolist())
    inputs = {
        table.names[at]: parse_numbers(table.cells(at), table.row_numbers, table.separator, account)
        for at in others
        if at is not None
    }
    times: list[str] = []
    moments = None
    if time is not None:
        order, cells = _order_in_time(table, time), table.cells(time)
        values, times = values[order], [cells[index] for index in order]
        inputs = {name: column[order] for name, column in inputs.items()}
        readings = (reading[order] for reading in _readings_of_time(table, time))
        moments = next((each for each in readings if (each[1:] >= each[:-1]).all()), None)
    account.columns = [table.names[column] for column in (time, value) if column is not None]
    account.keep(*([times] if times else []), values.tolist())
    account.count = int(np.isfinite(values).sum())
    return Series(values, times, account, inputs, moments)


def _time_and_value(table: Table, columns: str | None) -> tuple[int | None, ...]:
    samples = {
        column: [cell for cell in table.sample(column) if cell.casefold() not in MISSING]
        for column in table.names
    }
    numeric = [at for at, cells in samples.items() if 2 * sum(map(is_number, cells)) > len(cells)]
    figures = [
        at for at, cells in samples.items() if 2 * sum(map(headers.is_figure, cells)) > len(cells)
    ]
    times = [column for column in figures if column not in numeric] + table.named(headers.TIME)
    counters = [column for column in numeric if table.is_counter(column)]
    if not times and len(numeric) == 2 and _runs_one_way(samples[numeric[0]]):
        times = numeric[:1]
    if columns:
        chosen = table.chosen(columns)
    else:
        chosen = [column for column in numeric if column not in times] or numeric
        chosen = [column for column in chosen if column not in counters] or chosen
    if columns and len(set(chosen)) == len(chosen) > 1:
        return tuple(chosen) if chosen[0] in times else (next(iter(times), None), *chosen)
    if len(chosen) != 1:
        raise GatelabError(
            _(
                "Which column of {name} holds the numbers to forecast? Set columns to it, by name "
                "or number. Its columns are: {names}.",
                name=table.account.file,
                names=listing(table.names.values()),
            )
        )
    return next((column for column in times if column != chosen[0]), None), chosen[0]


def _runs_one_way(cells: list[str]) -> bool:
    """Whether whole numbers only rise or only fall, as years and day numbers do."""
    if not all(cell.isdecimal() for cell in cells):
        return False
    steps = np.diff([float(cell[:20]) for cell in cells])
    return bool((steps > 0).all() or (steps < 0).all())


def _order_in_time(table: Table, column: int) -> np.ndarray:
    """The rows from oldest to newest. 01/02/2024 needs no verdict if one reading is in order."""
    account, name = table.account, table.names[column]
    as_written = np.arange(len(table.rows))
    readings = [time.astype(float) for time in _readings_of_time(table, column)]
    rising = [time for time in readings if (np.diff(time) >= 0).all()]
    falling = [time for time in readings if (np.diff(time) <= 0).all() and time[0] > time[-1]]
    orders = {np.argsort(time, kind="stable").tobytes() for time in readings}
    if (rising and falling) or (len(orders) > 1 and not (rising or falling)):
        raise GatelabError(
            _(
                "Dates such as “{date}” in row {row} of {name} can be read in more than one order. "
                "Write them as year-month-day.",
                date=shorten(table.rows[0][column]),
                row=table.row_numbers[0],
                name=account.file,
            )
        )
    if rising or falling:
        repeats = np.flatnonzero(np.diff((rising or falling)[0]) == 0) + 1
        account.note("repeated", [table.row_numbers[index] for index in repeats])
        account.note("reversed", [name] if falling else [])
        return as_written[::-1] if falling else as_written
    if readings and len(np.unique(readings[0])) == len(as_written):
        account.note("sorted", [name])
        return np.argsort(readings[0])
    account.note("unordered", [name])
    return as_written


def _readings_of_time(table: Table, column: int) -> list[np.ndarray]:
    """The times as numbers, once for each date format that fits every row."""
    cells = table.cells(column)
    if all(map(DECIMAL_POINT.fullmatch, cells)):
        return [np.array([float(cell.replace(",", "")) for cell in cells]).clip(-1e30, 1e30)]
    import pandas as pd  # slow to import

    first = cells[0][:60]
    with warnings.catch_warnings(action="ignore"):  # pandas warns of each guess that is day first
        guesses = {
            pd.tseries.api.guess_datetime_format(first, dayfirst=day) for day in (False, True)
        }
    dashed = ["-".join(re.findall("[0-9]+|[A-Za-z]+", cell)) for cell in cells]
    attempts = [(cells, form) for form in guesses if form and not re.match("%Y.?%d", form)]
    attempts += [(dashed, form) for form in DATE_FORMATS]
    parsed = [
        pd.to_datetime(texts, format=form, errors="coerce", utc=True)
        for texts, form in attempts
        if pd.to_datetime(texts[:3], format=form, errors="coerce", utc=True).notna().any()
    ]
    closest = min((np.flatnonzero(times.isna()) for times in parsed), key=len, default=np.empty(0))
    if 0 < len(closest) < len(cells) / 2:
        raise GatelabError(
            _(
                "Row {row} of {name} has “{cell}” where a date belongs. Write it like the other "
                "dates, or delete that row.",
                row=table.row_numbers[closest[0]],
                name=table.account.file,
                cell=shorten(cells[closest[0]]),
            )
        )
    return [
        times.tz_localize(None).to_numpy("datetime64[us]") for times in parsed if not times.hasnans
    ]
