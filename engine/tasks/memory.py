"""Tasks that need a long memory. Their `length` is the distance that must be bridged."""

from abc import abstractmethod
from typing import ClassVar, Self

import numpy as np

from ..baselines import Tally
from ..batches import Batch
from ..data.source import Source
from ..learning import Array
from ..messages import N_
from ..settings import DataSettings
from .base import SequenceTask, check_length, check_size, commonest_share, generators
from .examples import Examples, Sequences

HELD_OUT = 1000
NEAR_ENOUGH = 0.1  # to the true sum
SYMBOLS, DISTRACTORS = ("A", "B", "C", "D"), ("w", "x", "y", "z")


class MemoryTask(SequenceTask):
    data_settings = ("samples", "length")
    shortest: ClassVar[int]

    @classmethod
    def make(cls, settings: DataSettings, data: Source | None, test: Source | None) -> Self:
        check_length(settings.length, cls.shortest)
        return cls.generate(settings.samples, settings.length, *generators(settings.seed))

    @classmethod
    @abstractmethod
    def generate(
        cls, samples: int, T: int, training: np.random.Generator, testing: np.random.Generator
    ) -> Self: ...


class Adding(MemoryTask):
    """Each step is a value and a marker. Two steps are marked, one in each half: add theirs."""

    score_name = N_("share of sums within 0.1")
    baseline_name = N_("always answering 1")
    signal_name = N_("the sum of the marked values so far")
    shortest = 2
    has_symbols = False

    @classmethod
    def generate(
        cls, samples: int, T: int, training: np.random.Generator, testing: np.random.Generator
    ) -> Self:
        def draw(rng: np.random.Generator, count: int) -> tuple[Examples, Array]:
            x = np.zeros((count, T, 2), np.float32)
            x[:, :, 0] = rng.random((count, T), np.float32)
            rows = np.arange(count)[:, None]
            marked = rng.integers([0, T // 2], [T // 2, T], (count, 2))
            x[rows, marked, 1] = 1
            sums = x[rows, marked, 0].sum(axis=1)
            return Examples(Sequences.of(x), sums), sums

        check_size(samples + HELD_OUT, T, 2)
        held_out, sums = draw(testing, HELD_OUT)
        baseline = float(np.mean(np.abs(sums - 1) < NEAR_ENOUGH))
        return cls(draw(training, samples)[0], held_out, baseline)

    def naive_score(self) -> Tally:
        return self.always(1.0)

    def score(self, outputs: Array, batch: Batch) -> tuple[Array, Array]:
        return np.abs(outputs[0] - batch.y) < NEAR_ENOUGH, np.ones(len(batch.y))

    def signal(self, x: Array) -> Array:
        return (x[:, 0] * x[:, 1]).cumsum(axis=0)

    def tokens(self, x: Array) -> list[str]:
        return [f"{value:.2f}" + "★" * bool(marker) for value, marker in x]


class FirstSymbol(MemoryTask):
    """One of four symbols, then distractors: name the symbol."""

    shortest = 5  # any shorter, and there are too few sequences to hold some out

    @classmethod
    def generate(
        cls, samples: int, T: int, training: np.random.Generator, testing: np.random.Generator
    ) -> Self:
        def draw(rng: np.random.Generator, count: int, held_out: bool) -> Examples:
            x = rng.integers(0, 4, (count, T), np.int32)
            # The last distractor is picked so that the distractors of a held-out row sum to a
            # multiple of 4, and those of a training row never do: no row can be in both.
            remainder = 0 if held_out else rng.integers(1, 4, count)
            x[:, -1] = (remainder - x[:, 1:-1].sum(axis=1)) % 4
            x[:, 1:] += len(SYMBOLS)
            return Examples(Sequences.of(x), x[:, 0].copy())

        check_size(samples + HELD_OUT, T)
        train, held_out = draw(training, samples, False), draw(testing, HELD_OUT, True)
        baseline = commonest_share(np.asarray(held_out.y))
        return cls(train, held_out, baseline, SYMBOLS + DISTRACTORS, SYMBOLS)
