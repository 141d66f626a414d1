"""Baselines, and the paired test of whether a model beats one by more than luck."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

FEWEST_GAINS = 4  # below this, their spread says too little for a t-test
FEWEST_BLOCKS = 8


class Tally(NamedTuple):
    """A score or a loss, row by row. A row may ask for many answers, as a text does."""

    points: np.ndarray  # summed over the row's answers
    answers: np.ndarray

    @classmethod
    def of(cls, points: np.ndarray) -> "Tally":
        """Where each row asks for one answer."""
        return cls(points, np.ones(len(points)))

    @property
    def mean(self) -> float:
        return float(self.points.sum(dtype=float) / max(self.answers.sum(), 1))

    def at(self, rows: np.ndarray) -> "Tally":
        return type(self)(self.points[rows], self.answers[rows])


class Perplexity(Tally):
    """Losses, summed up as the number of equally likely words that would be as hard to guess."""

    @property
    def mean(self) -> float:
        return float(np.exp(min(super().mean, 700)))  # any more would overflow


class Baseline(NamedTuple):
    """How a simpler method does on each held-out row."""

    name: str  # marked with N_, and in English in JSON
    tally: Tally
    is_loss: bool = False  # whether it is to be held against the model's loss, not its score

    def at(self, rows: np.ndarray) -> "Baseline":
        return self._replace(tally=self.tally.at(rows))


@dataclass(frozen=True)
class Comparison:
    """A model and one baseline on the same rows."""

    name: str
    baseline: float
    model: float
    rows: int
    p: float  # how often luck would give such a lead to a model that is no better
    is_loss: bool = False


def compare(
    model: Tally,
    baseline: Baseline,
    higher_is_better: bool,
    rows_depend: bool,
    originals: np.ndarray | None = None,
) -> Comparison:
    """Rows with the same number in `originals` are copies of one, and together count once."""
    lead = model.points.astype(float) - baseline.tally.points
    asked = model.answers > 0
    gains = (lead if higher_is_better else -lead)[asked]
    if originals is not None:
        gains = np.bincount(np.unique(originals[asked], return_inverse=True)[1], gains)
    p = paired_test(in_blocks(gains) if rows_depend else gains)
    return Comparison(
        baseline.name, baseline.tally.mean, model.mean, len(gains), p, baseline.is_loss
    )


def in_blocks(gains: np.ndarray) -> np.ndarray:
    """Neighbours in a series or a text share their luck, so each stretch counts only once."""
    count = max(round(len(gains) ** (2 / 3)), min(len(gains), FEWEST_BLOCKS))
    return np.array([block.mean() for block in np.array_split(gains, count)])


def paired_test(gains: np.ndarray) -> float:
    """The one-sided p-value of a model's gains on a baseline, row by row.

    Where each row is won or lost by the same amount, or drawn, this is the exact sign test
    (McNemar's). Otherwise it is the paired t-test.
    """
    from scipy.special import bdtrc, stdtr  # slow to import, and scipy.stats much more so

    wins, losses, n = int((gains > 0).sum()), int((gains < 0).sum()), len(gains)
    stakes = np.abs(gains[gains != 0])
    if (stakes == stakes.max(initial=0)).all():
        return float(bdtrc(wins - 1, wins + losses, 0.5))
    if n < FEWEST_GAINS or not np.isfinite(gains).all():
        return 0.5
    with np.errstate(divide="ignore"):
        t = gains.mean() / (gains.std(ddof=1) / np.sqrt(n))
    return float(stdtr(n - 1, -t))
