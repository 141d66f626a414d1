"""Counting as a run's model. It is scored and drawn as word2vec is, and is done in one update."""

from importlib import import_module

import numpy as np

from ..learning import Array
from ..messages import N_, GatelabError, _
from .corpus import Corpus
from .counting import co_occurrences, factorise, ppmi
from .exam import Exam
from .model import Word2Vec
from .settings import Word2VecSettings

MAX_PAIRS = 200_000_000  # the text's words times the window


class Counts(Word2Vec):
    advice = N_("Counting is not trained for this test, so look at the nearest words too.")

    def __init__(self, corpus: Corpus, settings: Word2VecSettings) -> None:
        super().__init__(corpus, settings)
        self.steps = self.steps_an_epoch = 1
        pairs, size = len(corpus.text) * settings.window, len(corpus.words)
        if min(pairs, size**2) > MAX_PAIRS:
            raise GatelabError(
                _(
                    "The table of counts could outgrow the memory. Use a narrower window, a "
                    "shorter text, or a higher minimum count (min_count)."
                )
            )
        self.working_bytes += 30 * len(corpus.text) + 20 * min(pairs, size**2)

    def compile(self) -> None:
        import_module("scipy.sparse.linalg")  # now, so that the limit of one thread reaches it

    def train_step(self, step: int) -> float:
        corpus, settings = self.corpus, self.settings
        counts = co_occurrences(corpus.text, len(corpus.words), settings.window)
        table = ppmi(counts, settings.power)
        vectors = np.stack(factorise(table, settings.dim, np.random.default_rng(settings.seed)))
        self.state[:] = 0  # a table of a few words has fewer directions than `dim`
        self.matrices[:, :, : vectors.shape[2]] = vectors
        return self.first_loss()  # on the start of the text, with the new vectors

    def _scores(self, exam: Exam, rows: int | None = None) -> Array:
        """A dot product stands for PMI: the log of how much likelier a pair is than by chance."""
        return super()._scores(exam, rows) + self._scores_by_counts[exam.words[:rows]]
