"""What a forecasting model reads: a window of a series' latest rows, as numbers of about size 1.

A window is T x C: the column to forecast, then any further columns.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ..learning import Array

FEATURES = 4  # for each column
# A trend soon leaves the levels that training saw, and a model that leans on them is then lost.
FAINT = 0.05
# Swings often grow with a series, so a window's own changes make up most of its unit.
OWN_SHARE = 0.9


@dataclass(frozen=True)
class Scales:
    """Measured on the training part alone, with one number for each column."""

    mean: Array
    spread: Array
    change: Array  # the root mean square of the changes from row to row
    length: int  # of a window. A longer input is measured by its last so many rows
    season: int  # the number of rows after which the series repeats, if it does
    is_plain: bool = False  # runs of format 1 read only the level and the change, in fixed units

    @classmethod
    def measure(cls, past: Array, length: int, season: int) -> Self:
        spread, change = past.std(axis=0), root_mean_square(np.diff(past, axis=0), axis=0)
        spread[spread == 0], change[change == 0] = 1, 1
        return cls(past.mean(axis=0), spread, change, length, season)

    @classmethod
    def from_facts(cls, facts: dict[str, Any], length: int) -> Self:
        mean, spread, change = (np.array(facts[name], float, ndmin=1) for name in _MEASURED)
        return cls(mean, spread, change, length, int(facts.get("season", 0)), "season" not in facts)

    def as_facts(self) -> dict[str, Any]:
        return {name: getattr(self, name).tolist() for name in _MEASURED} | {"season": self.season}

    def features(self, windows: Array) -> Array:
        """... x T x C values as ... x T x 4C inputs."""
        unit = self.unit(windows)[..., None, None]
        units = np.where(np.arange(len(self.change)) == 0, unit, self.change)
        level = (windows - self.mean) / self._level_unit
        change = _changes(windows) / units
        if self.is_plain:
            return np.concatenate([level, change], axis=-1, dtype=np.float32)
        above_mean = (
            windows - windows[..., -self.length :, :].mean(axis=-2, keepdims=True)
        ) / units
        # At each timestep, the change that came next one season earlier.
        seasonal = np.zeros_like(change)
        if 1 < self.season <= windows.shape[-2]:
            seasonal[..., self.season - 1 :, :] = change[..., : 1 - self.season, :]
        return np.concatenate([level, change, above_mean, seasonal], axis=-1, dtype=np.float32)

    def windows(self, x: Array) -> Array:
        """The reverse of `features`."""
        return x[..., : len(self.mean)].astype(float) * self._level_unit + self.mean

    def unit(self, windows: Array) -> Array:
        """The size of a typical change of the forecast column, for each window."""
        # A further column's effect has a fixed size, which a changing unit would blur.
        share = 0 if self.is_plain or len(self.change) > 1 else OWN_SHARE
        own = root_mean_square(_changes(windows[..., -self.length :, :])[..., 0], axis=-1)
        return np.sqrt(share * own**2 + (1 - share) * self.change[0] ** 2)

    def answer(self, windows: Array, following: Array) -> Array:
        """What the model should say: the change to the following value, in the window's unit."""
        return (following - windows[..., -1, 0]) / self.unit(windows)

    def following(self, windows: Array, answer: Array | float) -> Array:
        """The reverse of `answer`."""
        return windows[..., -1, 0] + answer * self.unit(windows)

    @property
    def _level_unit(self) -> Array:
        return self.spread if self.is_plain else self.spread / FAINT


_MEASURED = ("mean", "spread", "change")


def windows_before(table: Array, places: Array, length: int) -> Array:
    """For each place, the rows that lead up to it: places x length x C."""
    return table[places[:, None] + np.arange(-length, 0)]


def filled(values: Array) -> Array:
    """A blank takes the value before it. Interpolating would let the future leak in."""
    known = np.isfinite(values)
    return values[known][np.maximum(known.cumsum() - 1, 0)]


def root_mean_square(values: Array, axis: int) -> Array:
    return np.sqrt(np.mean(values**2, axis=axis))


def _changes(windows: Array) -> Array:
    return np.diff(windows, axis=-2, prepend=windows[..., :1, :])
