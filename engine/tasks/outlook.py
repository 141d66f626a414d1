"""Forecasts past the end of a series, with a band made from the model's errors on unseen rows."""

import csv
import io
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..learning import Array
from .windows import Scales

BAND = 0.8  # the share of true values that the band is meant to hold
Predict = Callable[[Array], Array]  # a model: from N x T x D inputs to its N answers


@dataclass(frozen=True)
class Outlook:
    """The values that come next, in the series' own units."""

    times: list[str]  # dates or numbers; "+1", "+2" and so on where the series has no times
    values: Array
    low: Array
    high: Array
    notes: list[str]  # how the forecast and its band were made

    def as_json(self) -> list[dict[str, Any]]:
        columns = self.times, self.values.tolist(), self.low.tolist(), self.high.tolist()
        return [dict(zip(("time", "forecast", "low", "high"), row)) for row in zip(*columns)]

    def as_csv(self) -> bytes:
        rows = self.as_json()
        writer = csv.DictWriter(text := io.StringIO(), list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
        return text.getvalue().encode()


def roll_forward(predict: Predict, scales: Scales, windows: Array, horizon: int) -> Array:
    """N x horizon values: each forecast is read back in as if it had come true."""
    forecasts = []
    for _ahead in range(horizon):
        row = windows[:, -1].copy()  # the further columns stay at their last values
        row[:, 0] = scales.following(windows, predict(scales.features(windows)))
        windows = np.concatenate([windows[:, 1:], row[:, None]], axis=1)
        forecasts.append(row[:, 0])
    return np.stack(forecasts, axis=1)


def half_widths(errors: Array, rows: int, horizon: int) -> Array:
    """How far the band reaches to each side, at 1 to `horizon` values ahead.

    `errors` is starts x values ahead, NaN where there is none, from a stretch of so many `rows`.
    """
    from scipy.special import stdtrit  # slow to import

    counts = np.isfinite(errors).sum(axis=0)
    typical = np.sqrt(np.nansum(errors**2, axis=0) / np.maximum(counts, 1))
    # Forecasts from nearby starts share their luck, so there are fewer independent errors than
    # starts. Student's t widens the band where they are few.
    independent = np.clip(rows / np.arange(1, len(counts) + 1), 1, np.maximum(counts, 1))
    measured = np.maximum.accumulate(typical * stdtrit(independent, (1 + BAND) / 2))
    # Further ahead than was measured, it grows as the spread of a random walk does.
    further = np.arange(len(measured) + 1, horizon + 1)
    return np.append(measured, measured[-1] * np.sqrt(further / len(measured)))
