"""A first look at a user's file: its first rows, and what each column would be read as."""

import csv
import io
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import numpy as np

from .data.account import Account, FileError
from .data.series import Series, read_series
from .data.source import Source
from .data.texts import read_labelled, read_lines, read_pairs, read_text
from .data.times import NO_TIME

MOST_STRETCHES = 500  # of a long series, each drawn by its lowest and its highest value
MOST_GROUPS = 2000


@dataclass
class Preview:
    """Small whatever the file's size, so that another process can make it."""

    account: Account
    asks: bool = False  # if so, the account's columns are only the best guess
    values: list[float] = field(default_factory=list)  # of a series, oldest first
    times: list[str] = field(default_factory=list)


Look = Callable[[Source, str | None], Preview]


def preview(look: Look, source: Source, columns: str | None = None) -> Preview:
    try:
        found = look(source, columns)
    except FileError as error:
        account = error.account
        if columns and account.offered and not account.columns:  # they name no column of this file
            account = preview(look, source).account
        found = Preview(account, asks=error.asks)
    groups = found.account.groups
    found.account.groups = {name: values[:MOST_GROUPS] for name, values in groups.items()}
    return found


def labelled(source: Source, columns: str | None) -> Preview:
    return Preview(read_labelled(source, columns).account)


def pairs(source: Source, columns: str | None) -> Preview:
    return Preview(read_pairs(source, columns).account)


def lines(source: Source, columns: str | None) -> Preview:
    return Preview(read_lines(source, columns).account)


def names(source: Source, columns: str | None) -> Preview:
    return Preview(read_lines(source, columns, of_names=True).account)


def text(source: Source, columns: str | None) -> Preview:
    return Preview(read_text(source, columns)[1])


def series(source: Source, columns: str | None) -> Preview:
    found = read_series(source, columns)
    places = _outline(found)
    times = [found.times[at] if found.times else f"{at + 1:,}" for at in places]
    return Preview(found.account, values=found.values[places].tolist(), times=times)


def _outline(found: Series) -> list[int]:
    """The places of the lowest and the highest value in each stretch."""
    known = np.flatnonzero(np.isfinite(found.values))
    stretches = np.array_split(known, MOST_STRETCHES)[: len(known)]
    picks = (np.argmin, np.argmax)
    return sorted({int(part[pick(found.values[part])]) for part in stretches for pick in picks})


def columns_setting(items: Iterable[str | None]) -> str:
    """Names as `columns` takes them. None stands for a series that has no column of times."""
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(item or NO_TIME for item in items)
    return line.getvalue()
