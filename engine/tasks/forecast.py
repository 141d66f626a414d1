"""Forecasting: read the latest values of a series, then say how the next one will differ."""

import json
from functools import cached_property
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..batches import Batch
from ..data.series import Series, read_series
from ..data.source import Source, shipped
from ..learning import Array
from ..messages import N_, GatelabError, _
from ..settings import DataSettings
from .base import check_size
from .examples import Examples, Sequences
from .files import FileTask, account

FEWEST_VALUES = 10


class Forecast(FileTask):
    """The model reads each value's level and its change, and answers with the next change.

    Its `facts` hold the "values" (None where blank), their "times", the place of each held-out
    value ("scored"), and the training part's "mean", "spread" and typical "change".
    """

    score_name = N_("mean absolute error")
    higher_is_better = False
    is_share = False
    has_symbols = False
    baseline_name = N_("repeating the last value")
    corpora = ("sunspots", "co2")
    data_settings = ("corpus", "columns", "length")
    epochs = (10, 200, 5000)

    @classmethod
    def make(cls, settings: DataSettings, data: Source | None, test: Source | None) -> Self:
        data = data or shipped(f"{settings.corpus or cls.corpora[0]}.csv")
        first = read_series(data, settings.columns)
        _check_count(first, FEWEST_VALUES)
        parts = [first, _sequel(first, read_series(test, settings.columns))] if test else [first]
        values = np.concatenate([part.values for part in parts])
        known = np.flatnonzero(np.isfinite(values))
        trained = first.account.count if test else len(known) - len(known) // 5
        filled = _filled(values)

        T = min(settings.length, trained // 3)
        first.account.note("window", [T] if settings.length > T else [])
        check_size(len(known), T, 2)
        past = filled[known[0] : known[trained - 1] + 1]
        scales = {
            "mean": past.mean(),
            "spread": past.std() or 1.0,
            "change": np.sqrt(np.mean(np.diff(past) ** 2)) or 1.0,
        }

        def examples(places: Array) -> Examples:
            x = _features(sliding_window_view(filled, T)[places - T], scales)
            y = (filled[places] - filled[places - 1]) / scales["change"]
            return Examples(Sequences.of(x), y.astype(np.float32))

        scored = known[trained:]
        facts = account(*(part.account for part in parts)) | {
            "values": [None if np.isnan(value) else value for value in values.tolist()],
            "times": [time for part in parts for time in part.times or [""] * len(part.values)],
            "scored": scored.tolist(),
            **{name: float(scale) for name, scale in scales.items()},
        }
        baseline = float(np.abs(filled[scored] - filled[scored - 1]).mean())
        return cls(examples(known[T:trained]), examples(scored), baseline, facts=facts)

    def score(self, outputs: Array, batch: Batch) -> tuple[Array, Array]:
        errors = np.abs(outputs[0] - batch.y).astype(float) * self.facts["change"]
        return errors, np.ones_like(errors)

    def read(self, text: str) -> Array:
        """The latest values in the series' own units, oldest first. Brackets are optional."""
        values = self._read_rows(text if text.lstrip().startswith("[") else f"[{text}]")
        if not values.size or values.size != len(values) or not np.isfinite(values).all():
            raise GatelabError(
                _("Give the latest values of the series, oldest first, such as [12, 15, 14].")
            )
        return _features(values.ravel(), self.facts)

    @cached_property
    def values(self) -> Array:
        """The whole series, NaN where it is blank."""
        return np.array(self.facts["values"], float)

    def latest(self) -> Array:
        """The input that forecasts the value after the series' end."""
        return _features(_filled(self.values)[-self.train.x.longest :], self.facts)

    def levels(self, x: Array) -> Array:
        """The values behind one input, in the series' own units."""
        return x[:, 0].astype(float) * self.facts["spread"] + self.facts["mean"]

    def number(self, output: float, x: Array) -> float:
        return float(self.levels(x)[-1] + output * self.facts["change"])

    def tokens(self, x: Array) -> list[str]:
        return [f"{value:.6g}" for value in self._rounded(x)]

    def write(self, x: Array) -> str:
        return json.dumps([int(v) if v.is_integer() else v for v in self._rounded(x)])

    def _rounded(self, x: Array) -> list[float]:
        """Without the digits that come from scaling in float32."""
        return self.levels(x).round(4 - int(np.log10(self.facts["spread"]))).tolist()


def _filled(values: Array) -> Array:
    """A blank takes the value before it. Interpolating would let the future leak in."""
    known = np.isfinite(values)
    return values[known][np.maximum(known.cumsum() - 1, 0)]


def _features(values: Array, scales: dict[str, float]) -> Array:
    """... x T values as ... x T x 2: the level and the change, both of about size 1."""
    level = (values - scales["mean"]) / scales["spread"]
    change = np.diff(values, prepend=values[..., :1]) / scales["change"]
    return np.stack([level, change], axis=-1, dtype=np.float32)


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
    same_values = np.array_equal(first.values, second.values, equal_nan=True)
    repeats_times = len(set(first.times)) == len(first.times) and set(first.times) & set(
        second.times
    )
    if same_values or repeats_times:
        raise GatelabError(
            _(
                "{test} overlaps {name} in time. Use a test file that starts where {name} ends, "
                "or none.",
                test=second.account.file,
                name=first.account.file,
            )
        )
    return second
