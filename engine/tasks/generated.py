"""Tasks over symbols that are drawn at random. A new one fills in `vocabulary` and `draw`."""

import re
from abc import abstractmethod
from itertools import pairwise
from typing import ClassVar, NamedTuple, Self

import numpy as np

from ..data.source import Source
from ..data.tokens import fold
from ..learning import Array
from ..messages import N_
from ..settings import DataSettings
from .base import SequenceTask, check_length, check_size, commonest_share, generators
from .examples import Examples, Sequences

CANDIDATES = 10_000  # rows drawn; a fifth of the inputs among them is held out, repeats and all
ABSENT = -1  # in x, no symbol; in y, no question
END_LABEL = "∎"
TYPED_WORD = re.compile(r"[^\s.,;:!?\"“”…]+")


class Rows(NamedTuple):
    x: Array  # N x T, ABSENT after each row's end
    y: Array  # N, or N x steps


class GeneratedTask(SequenceTask):
    """No input of the held-out set is ever trained on, however few inputs there are."""

    data_settings: ClassVar[tuple[str, ...]] = ("samples", "length", "language")
    shortest: ClassVar[int] = 1  # the least `length` that the task makes sense at
    examples: ClassVar[dict[str, str]] = {}  # what a page opens on, by language

    @classmethod
    @abstractmethod
    def vocabulary(cls, language: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The words and the labels."""

    @classmethod
    @abstractmethod
    def draw(cls, rng: np.random.Generator, count: int, settings: DataSettings) -> Rows: ...

    @classmethod
    def make(cls, settings: DataSettings, data: Source | None, test: Source | None) -> Self:
        check_length(settings.length, cls.shortest)
        check_size(settings.samples + CANDIDATES, settings.length, 2)  # inputs and labels
        for_training, for_testing = generators(settings.seed)
        candidates = cls.draw(for_testing, CANDIDATES, settings)
        distinct, which = np.unique(fingerprints(candidates.x), return_inverse=True)
        chosen = (for_testing.permutation(len(distinct)) < len(distinct) // 5)[which]
        held_out = Rows(candidates.x[chosen], candidates.y[chosen])
        train = cls._draw_apart_from(held_out, for_training, settings)
        return cls(
            cls._examples(train),
            cls._examples(held_out),
            cls.baseline_of(held_out),
            *cls.vocabulary(settings.language),
            {"language": settings.language},
        )

    @classmethod
    def baseline_of(cls, held_out: Rows) -> float:
        return commonest_share(held_out.y)

    def example(self) -> str:
        return self.examples[self.facts["language"]]

    def split(self, text: str) -> list[str]:
        return TYPED_WORD.findall(fold(text))

    @classmethod
    def _draw_apart_from(
        cls, held_out: Rows, rng: np.random.Generator, settings: DataSettings
    ) -> Rows:
        taken, missing = fingerprints(held_out.x), settings.samples
        kept: list[Rows] = []
        while missing > 0:
            rows = cls.draw(rng, missing + 100, settings)
            free = np.flatnonzero(~np.isin(fingerprints(rows.x), taken))[:missing]
            kept.append(Rows(rows.x[free], rows.y[free]))
            missing -= len(free)
        return Rows(*map(np.concatenate, zip(*kept)))

    @classmethod
    def _examples(cls, rows: Rows) -> Examples:
        x = sequences(rows.x)
        if cls.shape == "last":
            return Examples(x, rows.y.astype(np.int32))
        aligned = cls.shape == "every"
        return Examples(x, Sequences.of(rows.y, x.lengths) if aligned else sequences(rows.y))


class GeneratedTranslation(GeneratedTask):
    """Each row of y is a written answer: its symbols, then END, then ABSENT."""

    shape = "translate"
    score_name = N_("exact answers")

    @classmethod
    def baseline_of(cls, held_out: Rows) -> float:
        return commonest_share(np.unique(fingerprints(held_out.y), return_inverse=True)[1])


def fingerprints(rows: Array) -> Array:
    """A number for each row. Equal rows get equal numbers, and others all but never do."""
    weights = np.random.default_rng(0).integers(2**63, size=rows.shape[1])
    return rows @ weights  # wraps around


def sequences(rows: Array) -> Sequences:
    return Sequences.of(rows, (rows != ABSENT).sum(axis=1))


def closed_up(*columns: Array | int) -> Array:
    """Columns side by side, N x T, with each row's ABSENT places moved to its end."""
    rows = np.stack(np.broadcast_arrays(*columns), axis=1).astype(np.int32)
    present = rows != ABSENT
    closed = np.full_like(rows, ABSENT)
    closed[np.arange(rows.shape[1]) < present.sum(axis=1)[:, None]] = rows[present]
    return closed


def latest(values: Array) -> Array:
    """At each step of T x B, the latest value that was not 0."""
    held = values.copy()
    for before, now in pairwise(held):
        now += before * (now == 0)
    return held


def latest_turn(signal: Array) -> int | None:
    """The latest step of one sequence at which a signal took a new sign."""
    turns = np.flatnonzero(np.diff(latest(np.sign(signal)[:, None])[:, 0], prepend=0))
    return int(turns[-1]) if len(turns) else None


def sign_labels(signal: Array) -> Array:
    """Label 0 below zero and label 1 above. At zero nothing is asked."""
    return np.array([0, ABSENT, 1], np.int8)[np.sign(signal) + 1]
