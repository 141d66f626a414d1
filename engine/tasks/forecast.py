"""Forecasting: read the latest values of a series, then say how the next one will differ."""

import json
from functools import cached_property
from typing import Any, Self

import numpy as np

from ..baselines import Baseline, Tally
from ..batches import Batch
from ..data.source import Source, shipped
from ..learning import Array
from ..messages import N_, GatelabError, _, format_number, listing
from ..settings import DataSettings
from .base import check_size
from .classical_forecasts import autoregression, find_season
from .examples import Examples, Sequences
from .files import FileTask, account_facts
from .later_times import later_times
from .outlook import BAND, Outlook, Predict, half_widths, roll_forward
from .series_files import read_timeline
from .windows import FEATURES, Scales, filled, windows_before

USUAL_LENGTH = 14
LONGEST_READ_SEASON = 60  # where `length` is unset, the window grows to hold a season up to this
MOST_VALIDATED = 1000  # rows
MOST_TRAINING_NUMBERS = 20_000_000
FEW_WINDOWS = 160
MOST_STARTS = 200  # of the forecasts whose errors make the band


class Forecast(FileTask):
    """The model reads a window of the latest rows, and answers with the next change.

    Its `facts` hold the "values" and further "inputs" (None where blank), their "times", the
    places of the "validated" and the held-out ("scored") values, and the `Scales`.
    """

    score_name = N_("mean absolute error")
    higher_is_better = False
    is_share = False
    has_symbols = False
    rows_depend = True
    baseline_name = N_("repeating the last value")
    corpora = ("sunspots", "co2")
    data_settings = ("corpus", "columns", "length")

    @classmethod
    def make(cls, settings: DataSettings, data: Source | None, test: Source | None) -> Self:
        data = data or shipped(f"{settings.corpus or cls.corpora[0]}.csv")
        line = read_timeline(data, test, settings.columns)
        table = _filled_table(line.columns)
        known = np.flatnonzero(np.isfinite(line.columns[0]))
        trained, scored = known[: line.trained], known[line.trained :]
        past = table[trained[0] : trained[-1] + 1]
        season = find_season(past[:, 0], LONGEST_READ_SEASON)
        wanted = settings.length or max(USUAL_LENGTH, season + 1)
        T, D = min(wanted, len(trained) // 3), FEATURES * len(line.columns)
        line.accounts[0].note("window", [T] if wanted > T else [])
        scales = Scales.measure(past, T, season)
        learnt, validated = _cut_validation(trained[T:], most=MOST_TRAINING_NUMBERS // (T * D))
        check_size(len(learnt) + len(validated) + len(scored), T, D)

        def examples(places: Array, mirrored: bool = False) -> Examples:
            windows = windows_before(table, places, T)
            x, y = scales.features(windows), scales.answer(windows, table[places, 0])
            if mirrored:  # upside down, most series behave much the same
                x, y = np.concatenate([x, -x]), np.concatenate([y, -y])
            return Examples(Sequences.of(x), y.astype(np.float32))

        mirrored = len(learnt) < FEW_WINDOWS
        facts = account_facts(*line.accounts) | line.as_facts() | scales.as_facts()
        facts |= {"validated": validated.tolist(), "scored": scored.tolist(), "mirrored": mirrored}
        baseline = float(np.abs(table[scored, 0] - table[scored - 1, 0]).mean())
        train, validation = examples(learnt, mirrored), examples(validated)
        return cls(train, examples(scored), baseline, facts=facts, validation=validation)

    def default_steps(self, batch: int) -> int:
        """Twenty epochs. A short series gets more, but not enough to learn its noise by heart."""
        rows = len(self.train)
        return int(np.clip(20 * rows // batch, np.clip(2 * rows, 100, 500), 5000))

    def notes(self) -> list[str]:
        mirrored = _("The series is short, so the model also trains on it turned upside down.")
        return super().notes() + [mirrored] * self.facts.get("mirrored", False)

    # The series

    @cached_property
    def scales(self) -> Scales:
        return Scales.from_facts(self.facts, self.train.x.longest)

    @cached_property
    def values(self) -> Array:
        """The whole series, NaN where it is blank."""
        return np.array(self.facts["values"], float)

    @property
    def inputs(self) -> dict[str, list[float | None]]:
        return self.facts.get("inputs", {})

    @cached_property
    def table(self) -> Array:
        """Rows x columns, without blanks: the series, then the further inputs."""
        return _filled_table([self.values, *(np.array(v, float) for v in self.inputs.values())])

    @cached_property
    def places(self) -> Array:
        """Of the held-out values."""
        return np.array(self.facts["scored"])

    def windows(self, places: Array) -> Array:
        return windows_before(self.table, places, self.scales.length)

    # Scores

    def score(self, outputs: Array, batch: Batch) -> tuple[Array, Array]:
        unit = self.scales.unit(self.scales.windows(batch.x.transpose(2, 0, 1)))
        errors = np.abs(outputs[0] - batch.y) * unit
        return errors, np.ones_like(errors)

    def validation_error(self, losses: Tally, scores: Tally) -> float:
        """On a few rows, some weights win by luck. Only a clear gain on the last value counts."""
        places = np.array(self.facts["validated"])
        last_value = np.abs(self.table[places, 0] - self.table[places - 1, 0])
        gains = last_value - scores.points
        if gains.mean() > 1.5 * gains.std(ddof=1) / np.sqrt(len(gains)):
            return scores.mean
        return float(last_value.mean() + np.abs(gains).mean())  # the more like it, the better

    @cached_property
    def naive_baselines(self) -> list[Baseline]:
        past = self.values[: self.places[0]]
        mean, median = np.nanmean(past), np.nanmedian(past)
        found = [
            self._baseline(self.baseline_name, self.table[self.places - 1, 0]),
            self._baseline(N_("the mean of the training values"), mean),
        ]
        # On skewed noise, any constant near the median has a smaller absolute error than the mean.
        if abs(mean - median) > 0.15 * np.nanmean(np.abs(past - median)):
            found.append(self._baseline(N_("the median of the training values"), median))
        return found

    @cached_property
    def classical_baselines(self) -> list[Baseline]:
        series, trained = self.table[:, 0], np.flatnonzero(~np.isnan(self.values[: self.places[0]]))
        linear = autoregression(series, trained, self.places)
        found = [self._baseline(N_("linear autoregression"), linear)]
        if season := find_season(series[trained[0] : trained[-1] + 1]):
            earlier = series[self.places - season]
            found.append(self._baseline(N_("the value one season earlier"), earlier))
        return found

    def _baseline(self, name: str, forecasts: Any) -> Baseline:
        return Baseline(name, Tally.of(np.abs(forecasts - self.values[self.places])))

    # Past the end

    def look_ahead(self, predict: Predict, horizon: int) -> Outlook:
        latest = self.windows(np.array([len(self.values)]))
        values = roll_forward(predict, self.scales, latest, horizon)[0]
        # A run of format 1 has no validation rows. It never trained on the held-out ones either.
        unseen = np.array(self.facts.get("validated", self.places))
        errors = self._errors_ahead(predict, unseen, min(horizon, (len(unseen) + 1) // 2))
        reach = half_widths(errors, len(unseen), horizon) * self.scales.unit(latest)
        times = later_times(self.facts.get("latest", []), horizon)
        notes = self._outlook_notes(len(unseen), errors.shape[1], horizon)
        return Outlook(times, values, values - reach, values + reach, notes)

    def _errors_ahead(self, predict: Predict, unseen: Array, ahead: int) -> Array:
        """Starts x values ahead, each in the unit of the window that it started from."""
        starts = unseen[:: 1 + len(unseen) // MOST_STARTS]
        windows = self.windows(starts)
        true = np.append(self.values[: unseen[-1] + 1], np.full(ahead, np.nan))
        forecasts = roll_forward(predict, self.scales, windows, ahead)
        errors = true[starts[:, None] + np.arange(ahead)] - forecasts
        return errors / self.scales.unit(windows)[:, None]

    def _outlook_notes(self, rows: int, measured: int, horizon: int) -> list[str]:
        band = _(
            "The band should hold {share:.0%} of the true values. It comes from the model's errors "
            "on {count:,} earlier values that it did not train on.",
            share=BAND,
            count=rows,
        )
        guessed = _("Beyond {count} values ahead, the band's width is a guess.", count=measured)
        held = _(
            "Past the end, these inputs are assumed to stay at their last values: {names}.",
            names=listing(self.inputs),
        )
        return [band, *[guessed] * (horizon > measured), *[held] * bool(self.inputs)]

    # One input

    def read(self, text: str) -> Array:
        """The latest rows in the series' own units, oldest first. Brackets are optional."""
        rows = self._read_rows(text if text.lstrip().startswith("[") else f"[{text}]")
        width = 1 + len(self.inputs)
        if rows.size and rows.size == width * len(rows) and np.isfinite(rows).all():
            return self.scales.features(rows.reshape(-1, width))
        if not self.inputs:
            raise GatelabError(
                _("Give the latest values of the series, oldest first, such as [12, 15, 14].")
            )
        raise GatelabError(
            _(
                "Give the latest rows, oldest first, each with the series' value and then {names}, "
                "such as {example}.",
                names=listing(self.inputs),
                example=self.write(self.scored.x[0][:2]),
            )
        )

    def number(self, output: float, x: Array) -> float:
        return float(self.scales.following(self.scales.windows(x), output))

    def tokens(self, x: Array) -> list[str]:
        return [format_number(row[0], digits=6) for row in self._rounded(x)]

    def write(self, x: Array) -> str:
        rows = [[int(v) if v.is_integer() else v for v in row] for row in self._rounded(x)]
        return json.dumps(rows if self.inputs else [row[0] for row in rows])

    def _rounded(self, x: Array) -> list[list[float]]:
        """Without the digits that come from scaling in float32."""
        decimals = [4 - int(np.log10(spread)) for spread in self.scales.spread]
        return [list(map(round, row, decimals)) for row in self.scales.windows(x).tolist()]


def _filled_table(columns: list[Array]) -> Array:
    return np.column_stack([filled(column) for column in columns])


def _cut_validation(places: Array, most: int) -> tuple[Array, Array]:
    """The places to train on, thinned to the `most` that fit, and the last fifth."""
    count = min(max(len(places) // 5, 2), MOST_VALIDATED)
    learnt = places[:-count]
    if len(learnt) > most:  # a fixed stride could meet only one part of each season
        learnt = np.sort(np.random.default_rng(0).choice(learnt, max(most, 1), replace=False))
    return learnt, places[-count:]
