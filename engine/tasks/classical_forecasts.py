"""Forecasts that need no network, to compare one with. Each looks one value ahead."""

import numpy as np

from ..learning import Array
from .windows import windows_before

ORDER = 14  # of the autoregression, where the series is long enough
MOST_FITTED = 50_000  # the latest rows, which are plenty for its 15 weights


def autoregression(values: Array, trained: Array, asked: Array) -> Array:
    """A weighted sum of the values before, plus a constant, fitted by least squares.

    It is fitted to the values at the places `trained`, and forecasts those at `asked`.
    """
    order = min(ORDER, len(trained) // 3)
    fitted = trained[order:][-MOST_FITTED:]
    mean, spread = values[fitted].mean(), values[fitted].std() or 1.0
    scaled = (values - mean) / spread

    def terms(places: Array) -> Array:
        return np.column_stack([windows_before(scaled, places, order), np.ones(len(places))])

    weights = np.linalg.lstsq(terms(fitted), scaled[fitted], rcond=None)[0]
    return terms(asked) @ weights * spread + mean


def find_season(values: Array, longest: int = 400) -> int:
    """After how many values the series repeats itself, such as 12 for months; 0 if it does not."""
    values = values[-MOST_FITTED:]
    time = np.arange(len(values))
    without_trend = values - np.polyval(np.polyfit(time, values, 1), time)
    # A sharp pattern shows best in the changes, and a slow wave under noise in the values.
    lags = {_first_peak(np.diff(values), longest, 0.3), _first_peak(without_trend, longest, 0.5)}
    return min(lags - {0}, key=lambda lag: np.abs(values[lag:] - values[:-lag]).mean(), default=0)


def _first_peak(values: Array, longest: int, least: float) -> int:
    """The shortest lag at which the autocorrelation peaks about as high as it ever does."""
    values = values - values.mean()
    lags = np.arange(min(len(values) // 2, longest) + 2)
    r = np.array([values[lag:] @ values[: len(values) - lag] for lag in lags])
    r /= r[0] or 1.0
    by_chance = 3 / np.sqrt(len(values))
    has_dipped = np.minimum.accumulate(r) < 0
    peaks = [
        lag
        for lag in lags[2:-1].tolist()
        if has_dipped[lag] and r[lag - 1] < r[lag] >= r[lag + 1] and r[lag] > max(least, by_chance)
    ]
    return next((lag for lag in peaks if r[lag] > 0.8 * r[peaks].max()), 0)
