"""The times that follow a series' last one, for naming its forecasts."""

import numpy as np

from ..learning import Array

REMEMBERED = 60  # of the latest times, which are enough to show their rhythm
DAY = np.timedelta64(1, "D")


def latest_times(moments: Array) -> list[str] | list[float]:
    """As JSON: dates as text, and other times as numbers."""
    latest = np.unique(moments)[-REMEMBERED:]
    return latest.astype(str if latest.dtype.kind == "M" else float).tolist()


def later_times(latest: list[str] | list[float], count: int) -> list[str]:
    ahead = np.arange(1, count + 1)
    if len(latest) < 2:
        return [f"+{number}" for number in ahead]
    if isinstance(latest[0], str):
        return _later_dates(np.array(latest, "datetime64[us]"), ahead).astype(str).tolist()
    numbers = np.array(latest)
    return [f"{time:.12g}" for time in numbers[-1] + ahead * _usual_gap(numbers)]


def _later_dates(times: Array, ahead: Array) -> Array:
    """In the coarsest unit that fits, so that years print as 2031 and months as 2031-04."""
    years, months, days = (times.astype(f"datetime64[{unit}]") for unit in "YMD")
    for coarse in (years, months):
        begins_one, ends_one = coarse == days, coarse + 1 == days + DAY
        if (begins_one.all() or ends_one.all()) and _usual_gap(times) > DAY:
            return coarse[-1] + ahead * _usual_gap(coarse)
    if np.ptp(days - months) < DAY < _usual_gap(times):  # such as the 15th of each month
        return months[-1] + ahead * _usual_gap(months) + (days - months)[-1]
    if _usual_gap(times) == DAY and len(days) > 7 and np.is_busday(days).all():
        return np.busday_offset(days[-1], ahead)
    fitting = (times.astype(f"datetime64[{unit}]") for unit in ("D", "m", "s", "us"))
    exact = next(rounded for rounded in fitting if (rounded == times).all())
    return exact[-1] + ahead * _usual_gap(exact)


def _usual_gap(times: Array) -> Array:
    gaps = np.sort(np.diff(times))
    return gaps[(len(gaps) - 1) // 2]
