"""Sum threshold: is the total of T x D random numbers above a threshold?"""

from typing import Self

import numpy as np

from ..data.source import Source
from ..learning import Array
from ..messages import N_, GatelabError, _
from ..settings import DataSettings
from .base import ONE_CLASS, SequenceTask, check_size, commonest_share, generators
from .examples import Examples, Sequences

HELD_OUT = 5000
LABELS = (N_("above"), N_("below"))


class SumThreshold(SequenceTask):
    data_settings = ("samples", "length", "features", "threshold")
    has_symbols = False
    signal_name = N_("how far the total so far is above or below average")

    @classmethod
    def make(cls, settings: DataSettings, data: Source | None, test: Source | None) -> Self:
        T, D = settings.length, settings.features
        check_size(settings.samples + HELD_OUT, T, D)
        threshold = T * D / 2 if settings.threshold is None else settings.threshold

        def draw(rng: np.random.Generator, count: int) -> tuple[Examples, Array]:
            x = rng.random((count, T, D), np.float32)
            below = (x.sum(axis=(1, 2), dtype=np.float64) <= threshold).astype(np.int32)
            return Examples(Sequences.of(x), below), below

        for_training, for_testing = generators(settings.seed)
        train, _labels = draw(for_training, settings.samples)
        held_out, labels = draw(for_testing, HELD_OUT)
        if labels.min() == labels.max():
            raise GatelabError(
                _(
                    "With a threshold of {threshold:g} all the samples fall in one class. "
                    "Choose one nearer to {middle:g}, or leave it unset.",
                    threshold=threshold,
                    middle=T * D / 2,
                )
            )
        baseline = commonest_share(labels)
        return cls(train, held_out, baseline, (), LABELS, {"threshold": threshold})

    def obstacle(self) -> str | None:
        cause, threshold = super().obstacle(), self.facts["threshold"]
        if cause is None or self.baseline < ONE_CLASS:  # then the samples are just too few
            return cause
        cure = _(
            "The threshold of {threshold:g} is the cause. Choose one nearer to {middle:g}.",
            threshold=threshold,
            middle=self.train.x[0].size / 2,
        )
        return f"{cause} {cure}"

    def signal(self, x: Array) -> Array:
        return (x - 0.5).sum(axis=1).cumsum(axis=0)

    def grids(self) -> Array:
        """The training samples, N x T x D."""
        return self.train.x.values.reshape(len(self.train), self.train.x.longest, -1)
