"""Times as people write them. Every format that fits is tried, and the whole column decides."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from ..messages import N_, shorten
from .account import Account
from .headers import MONTHS

# Tried on a date's numbers and month name joined by dashes, so "16. 7. 1." is 16-7-1.
DATES = "Y-m-d d-m-Y m-d-Y y-m-d d-m-y m-d-y d-b-Y b-d-Y Y-b-d d-b-y b-d-y Y-m m-Y Y-b b-Y b-y y-b"
DATES += " y-m m-y Y Ym Ymd dmY mdY"
WITHOUT_YEAR = "b b-d d-b m-d d-m"
NO_TIME = "none"  # in `columns`: keep the order of the rows
DAY = 86_400.0  # seconds
REWRITES = [
    (r"(?:(?<=:\d\d) - |(?<=[\d./-]{5}) - (?!\d\d?:)|~).*", ""),  # a span counts from its start
    (r"^((?:19|20)\d{6})[t ]?(\d\d)(\d\d)?(\d\d)?$", r"\1 \2:0\3:0\4"),
    (r"^(\d{4}\D\d\d\D\d\d)[t :](\d\d?)$", r"\1 \2:0"),
    (r"(?<=\d\d) (\d\d)\.(\d\d)\.(\d\d)$", r" \1:\2:\3"),
    (r"시 ?(?:(\d+)분)? ?(?:(\d+)초)?", r":0\1:0\2"),
    (r"(?<![:\d])(\d\d?) ?(?=[ap]m)", r"\1:0"),
    (r"(?:오전|午前|上午) ?([\d:]+)", r" \1am"),
    (r"(?:오후|午後|下午) ?([\d:]+)", r" \1pm"),
    (
        r"q(?:tr|uarter)? ?([1-4])(?!\d)|(?<!\d)([1-4])(?:q|분기|/4분기)|(?<=\d{4}[. ])([1-4])/4",
        None,
    ),
]
CLOCK = re.compile(r"(\d+):(\d+)(?::(\d+\.?\d*))? ?([ap](?=\.?m))?[a-z. ]*(?:([+-]\d\d):?(\d\d)?)?")
NO_DATE = N_(
    "Row {row} of {name} has “{cell}” where a date belongs. Write it like the other dates, or "
    "delete that row."
)
UNREADABLE = N_(
    "Times such as “{cell}” in row {row} of {name} cannot be put in order. Write them as "
    "year-month-day or, if the rows are oldest first already, start columns with “none”."
)
UNCLEAR = N_(
    "Dates such as “{cell}” in row {row} of {name} can be read in more than one order. Write them "
    "as year-month-day."
)


class Parsed(NamedTuple):
    """The times by one format, NaN where it does not fit."""

    times: np.ndarray
    has_unit: bool = True  # plain numbers have none
    is_usable: bool = True  # if not, it only shows that the cells could mean something else


class Candidate(NamedTuple):
    """A format that fits. A wrong one tends to jump to and fro, or to leave wide gaps."""

    times: np.ndarray
    is_usable: bool
    order: bytes
    is_ordered: bool  # in the file, but for a few rows
    gap: float  # the usual one, in days
    fill: float  # the share of its span that such gaps fill: 1 for every day, 5/7 for weekdays
    is_even: bool  # no gap is much shorter than their mean

    @classmethod
    def of(cls, parsed: Parsed) -> Self:
        times = parsed.times
        days = times if times.dtype == float else times.astype(float) / (DAY * 1e6)
        gaps = np.diff(np.unique(days)) if np.ptp(days) else np.ones(1)
        gap = np.quantile(gaps, 0.25, method="lower")
        is_ordered = np.abs(np.diff(days)).sum() <= 1.5 * np.ptp(days)
        order = np.argsort(times, kind="stable").tobytes()
        fill, is_even = min(1, gap / gaps.mean()), gaps.min() > 0.6 * gaps.mean()
        gap = gap if parsed.has_unit else np.inf
        return cls(times, parsed.is_usable, order, is_ordered, gap, fill, is_even)

    def merit(self) -> tuple[float, ...]:
        is_dated, is_full = self.times.dtype != float, self.fill > 0.5
        return self.is_ordered, is_dated and is_full, is_full, is_dated, round(self.fill, 1)

    def casts_doubt_on(self, best: Self, is_alphabetical: bool) -> bool:
        """Rows that were sorted as text are in order by a wrong format, so that is no proof."""
        is_unproven = not best.is_ordered or (is_alphabetical and best.times.dtype != float)
        if is_unproven and not (self.is_usable or best.is_even):
            return True  # the cells may have no year, and nothing shows that they have one
        is_fuller = self.fill > best.fill + 0.1
        if not (self.is_usable or is_fuller or self.gap < best.gap / 2):
            return False  # Mar-21, Apr-21 and May-21 are likelier months than the 21st of each
        is_as_full = is_fuller or (self.fill > best.fill - 0.1 and self.gap <= best.gap)
        if not best.is_ordered:
            return is_as_full or best.fill < 0.7
        if self.is_ordered:
            return is_as_full or self.merit() == best.merit()
        return is_alphabetical and is_as_full and self.fill > 0.5


def read_times(cells: list[str], rows: np.ndarray, account: Account) -> np.ndarray:
    """The times as datetime64 or, where they name no dates, as floats."""
    tried = list(_parse_every_way(cells))
    misses = [np.isnan(each.times) for each in tried if each.is_usable]
    if all(map(np.any, misses)):
        failed = np.flatnonzero(min(misses, key=np.sum, default=np.empty(0)))
        if 0 < len(failed) < len(cells) / 2:
            raise account.fault(NO_DATE, row=rows[failed[0]], cell=shorten(cells[failed[0]]))
        account.columns[0] = NO_TIME
        raise account.fault(UNREADABLE, asks=True, row=rows[0], cell=shorten(cells[0]))
    whole = [each for each in tried if not np.isnan(each.times).any()]
    # A wrong format may merge times.
    most = max(len(np.unique(each.times)) for each in whole if each.is_usable)
    candidates = [Candidate.of(each) for each in whole if len(np.unique(each.times)) >= most]
    best = max((each for each in candidates if each.is_usable), key=Candidate.merit)
    rivals = [each for each in candidates if each.order != best.order]
    if any(rival.casts_doubt_on(best, runs_one_way(np.array(cells, object))) for rival in rivals):
        raise account.fault(UNCLEAR, row=rows[0], cell=shorten(cells[0]))
    return best.times


def runs_one_way(times: np.ndarray) -> bool:
    return bool((times[1:] >= times[:-1]).all() or (times[1:] <= times[:-1]).all())


def _parse_every_way(cells: list[str]) -> Iterator[Parsed]:
    import pandas as pd  # slow to import

    def parse(texts: Sequence[str], form: str) -> np.ndarray:
        times = pd.to_datetime(texts, format=form, errors="coerce", utc=True)
        return times.tz_localize(None).to_numpy("datetime64[us]", copy=True)

    if (
        re.match(r"\d{4}-\d\d-\d\d", cells[0])
        and not np.isnan(iso := parse(cells, "ISO8601")).any()
    ):
        yield Parsed(iso)
        return
    days, seconds = _days_and_seconds(cells)
    places, days = pd.factorize(np.array(days, object))
    dashed = ["-".join(re.findall(rf"\d+|(?<![a-z])(?:{MONTHS})", day)) for day in days]
    for form in DATES.split():
        pattern = re.sub(r"(\w)", r"%\1", form)
        fits = "-" in form or len(dashed[0]) == 2 * len(form) + 2
        if fits and not np.isnan(parse(dashed[:3], pattern)).all():
            dates = parse(dashed, pattern)
            dates[(dates < np.datetime64("1500")) | (dates > np.datetime64("2200"))] = "NaT"
            dates = _with_century(dates) if "y" in form else dates
            yield Parsed(dates[places] + (seconds * 1e6).astype("timedelta64[us]"))
    if numbers := _as_numbers(cells):
        yield numbers
    elif all(re.fullmatch(r"(\d{4}-)?\d{1,3}", day) for day in dashed):  # Week 7, 2023-W05, 1990/91
        counts = [np.polyval(list(map(float, day.split("-"))), 1000) for day in dashed]
        yield Parsed(np.array(counts)[places] + seconds / DAY)
    if seconds.any() and not any(dashed):
        yield from _going_round(seconds, DAY)
    for form in WITHOUT_YEAR.split():
        pattern = re.sub(r"(\w)", r"%\1", f"Y-{form}")
        if not np.isnan(parse([f"2000-{dashed[0]}"], pattern)[0]):
            dates = parse([f"2000-{day}" for day in dashed], pattern)
            since = (dates - np.datetime64("2000")) / np.timedelta64(1, "D")
            yield from _going_round(since[places] + seconds / DAY, 366)


def _as_numbers(cells: list[str]) -> Parsed | None:
    try:
        numbers = np.array([cell.replace(",", ".") for cell in cells], float).clip(-1e30, 1e30)
    except ValueError:
        return None
    if numbers.min() > 1e8 and numbers.max() < 1.9e9:  # seconds since 1970
        return Parsed((numbers * 1e6).astype("datetime64[us]"))
    return Parsed(numbers, has_unit=False)


def _going_round(times: np.ndarray, period: float) -> Iterator[Parsed]:
    """Times without a year or a day come round again, so only the rows can tell their order."""
    if runs_one_way(unwrapped := np.unwrap(times, period=period)):
        yield Parsed(unwrapped)
    last = _before_widest_gap(np.unique(times), period)
    yield Parsed(np.where(times > last, times - period, times), is_usable=False)


def _days_and_seconds(cells: list[str]) -> tuple[list[str], np.ndarray]:
    """Each cell's date, with a quarter as its first month, and its time of day in UTC."""

    def month(quarter: re.Match[str]) -> str:
        return f" {MONTHS.split('|')[3 * int(quarter[quarter.lastindex or 0]) - 3]} "

    text = "\n".join(cell[:60].replace("\n", " ") for cell in cells).lower()
    for pattern, replacement in REWRITES:
        if re.search(pattern, text[:20_000], re.MULTILINE):
            text = re.sub(
                pattern, month if replacement is None else replacement, text, flags=re.MULTILINE
            )
    days, seconds = text.split("\n"), np.zeros(len(cells))
    for at, clock in enumerate(map(CLOCK.search, days)):
        if clock:
            hour, minute, second, half, zone, zone_minute = clock.groups("0")
            hours = int(hour) if half == "0" else int(hour) % 12 + 12 * (half == "p")
            offset = 60 * int(zone) + int(zone[0] + zone_minute)
            seconds[at] = 3600 * hours + 60 * (int(minute) - offset) + float(second)
            days[at] = days[at].replace(clock[0], " ")
    return days, seconds


def _with_century(dates: np.ndarray) -> np.ndarray:
    """Two-digit years go in the centuries that keep them closest together, and before 2050."""
    months = dates.astype("datetime64[M]")
    last = _before_widest_gap(np.unique(months[~np.isnan(months)]), 1200)
    centuries = (months > last).astype(int) + (last >= np.datetime64("2050"))
    return months - 1200 * centuries + (dates - months)


def _before_widest_gap(times: np.ndarray, period: float) -> np.ndarray:
    """Where sorted times that go round most likely end. Of equal gaps, the last counts."""
    gaps = np.diff(times, append=times[0] + period)
    return times[::-1][gaps[::-1].argmax()]
