"""A series from a training file and perhaps a test file, joined end to end."""

from typing import Any, NamedTuple

import numpy as np

from ..data.account import Account
from ..data.series import Series, read_series
from ..data.source import Source
from ..learning import Array
from ..messages import N_, GatelabError, _, listing, shorten
from .later_times import latest_times

FEWEST_VALUES = 10
OVERLAPS = N_(
    "{test} overlaps {name} in time. Use a test file that starts where {name} ends, or none."
)
EARLIER = N_(
    "{test} is earlier than {name}, and a forecast must be tested on what comes later. "
    "Swap the two files."
)


class Timeline(NamedTuple):
    columns: list[Array]  # the series, then the further inputs; NaN where blank
    trained: int  # how many of its values, blanks aside, make the training part
    parts: list[Series]

    @property
    def accounts(self) -> list[Account]:
        return [part.account for part in self.parts]

    def as_facts(self) -> dict[str, Any]:
        values, *inputs = (np.where(np.isnan(c), np.array(None), c).tolist() for c in self.columns)
        times = [time for part in self.parts for time in part.times or [""] * len(part.values)]
        moments = _moments(self.parts)
        return {
            "values": values,
            "inputs": dict(zip(self.parts[0].inputs, inputs)),
            "times": times,
            "latest": latest_times(np.concatenate(moments)) if moments else [],
        }


def read_timeline(data: Source, test: Source | None, columns: str | None) -> Timeline:
    """Without a test file, the last fifth of the values is held out."""
    first = read_series(data, columns)
    _check_count(first, FEWEST_VALUES)
    parts = [first, _sequel(first, read_series(test, columns))] if test else [first]
    trained = first.account.count - (0 if test else first.account.count // 5)
    end = np.flatnonzero(np.isfinite(first.values))[trained - 1]
    for name, values in first.inputs.items():
        if np.isnan(values[: end + 1]).all():
            raise GatelabError(
                _(
                    "The column {column} is blank in all the training rows. Leave it out.",
                    column=shorten(name),
                )
            )
    by_part = ([part.values, *part.inputs.values()] for part in parts)
    return Timeline([np.concatenate(pieces) for pieces in zip(*by_part)], trained, parts)


def _check_count(series: Series, fewest: int) -> None:
    if series.account.count < fewest:
        raise GatelabError(
            _(
                "{name} has {count} values, and a forecast needs at least {fewest}. Add more.",
                name=series.account.file,
                count=series.account.count,
                fewest=fewest,
            )
        )


def _sequel(first: Series, second: Series) -> Series:
    """A test file has to go on where the training file ends."""
    _check_count(second, 1)
    files = {"test": second.account.file, "name": first.account.file}
    if len(second.inputs) != len(first.inputs):
        message = N_("{test} must have the same further inputs as {name}: {names}.")
        raise GatelabError(_(message, names=listing(first.inputs), **files))
    if np.array_equal(first.values, second.values, equal_nan=True):
        raise GatelabError(_(OVERLAPS, **files))
    if moments := _moments([first, second]):
        before, after = moments
        if after[0] <= before[-1]:
            raise GatelabError(_(EARLIER if after[-1] < before[0] else OVERLAPS, **files))
    return second


def _moments(parts: list[Series]) -> list[Array]:
    """The parts' times, if all are dates or all plain numbers. "March" could be in any year."""
    moments = [part.moments for part in parts if part.moments is not None]
    kinds = {times.dtype.kind for times in moments}
    if len(moments) < len(parts):
        return []
    are_numbers = kinds == {"f"} and all(map(_has_plain_times, parts))
    return moments if kinds == {"M"} or are_numbers else []


def _has_plain_times(series: Series) -> bool:
    """Whether its times are the very numbers in the file: 15.03 may be a day in March."""
    assert series.moments is not None
    try:
        return bool(series.moments[-1] == float(series.times[-1].replace(",", ".")))
    except ValueError:
        return False
