"""A word2vec model in training: its two matrices, and the passage that each step reads."""

from collections.abc import Callable
from functools import cache, cached_property, lru_cache
from math import ceil

import numpy as np
from numpy.random import Generator

from ..baselines import Baseline
from ..compiler import compiled
from ..learning import Array, Evaluation, Learner
from ..messages import GatelabError, _
from .corpus import Corpus, yes_and_no
from .exam import Exam, set_exam
from .sampler import UnigramSampler, keep_probabilities
from .settings import Word2VecSettings, fitted
from .training import spares, train
from .vectors import Vectors
from .word_ids import BREAK, tidy

MAX_PARAMETERS = 100_000_000
SNAPSHOT_WORDS = 2000
SAMPLE = 1000  # words, the fewest that a point of the curve is measured on


class Word2Vec(Learner):
    def __init__(self, corpus: Corpus, settings: Word2VecSettings) -> None:
        self.corpus = corpus
        self.settings = chosen = fitted(settings, corpus.report.words)
        V, D = len(corpus.counts), chosen.dim
        self.parameters = 2 * V * D
        if self.parameters > MAX_PARAMETERS:
            raise GatelabError(
                _(
                    "{words:,} words of {dim} dimensions need more than {limit:,} parameters. "
                    "Raise the minimum count (min_count), or use fewer dimensions (dim).",
                    words=V,
                    dim=D,
                    limit=MAX_PARAMETERS,
                )
            )
        self.state = _aligned_zeros(2 * V * row_width(D))
        self.sampler = UnigramSampler(corpus.counts, settings.power)
        keep = keep_probabilities(corpus.counts, chosen.subsample)
        self.keep = np.append(keep, 1).astype(np.float32)  # the last is for BREAK
        passage = np.clip(len(corpus.text) / 40, 64, 8000)  # enough steps to watch
        self.steps_an_epoch = corpus.steps_an_epoch or ceil(len(corpus.text) / passage)
        self.steps = self.steps_an_epoch * chosen.epochs
        exam_width = 4 * settings.window + settings.negatives
        self.working_bytes = 10**7 + 40 * len(corpus.held_out) * exam_width

    @property
    def matrices(self) -> Array:
        """W_in and W_out."""
        return self.state.reshape(2, len(self.corpus.counts), -1)

    def prepare(self) -> None:
        """The input vectors start small and random. The output vectors stay at zero."""
        V, D = len(self.corpus.counts), self.settings.dim
        size = 0.5 / D**0.5 if D >= 16 else 0.05  # in few dimensions, a large start sticks
        random = np.random.default_rng(self.settings.seed).random((V, D), np.float32)
        self.matrices[0, :, :D] = (2 * random - 1) * size

    def compile(self) -> None:
        self._train(np.array([BREAK], np.int32), np.zeros(1, np.int32), np.random.default_rng(), 0)

    def train_step(self, step: int) -> float:
        """Train on one passage. Each epoch takes the passages in an order of its own."""
        settings, text, parts = self.settings, self.corpus.text, self.steps_an_epoch
        part = _order(settings.seed, step // parts, parts)[step % parts]
        start, stop = len(text) * part // parts, len(text) * (part + 1) // parts
        # The words at its edges have neighbours beyond them, which are not centres themselves.
        margin = min(20 * settings.window, start)
        words = np.append(text[start - margin : stop + 20 * settings.window], np.int32(BREAK))
        rng = np.random.default_rng([settings.seed, 1, step])
        reaches = rng.integers(1, settings.window + 1, len(words), np.int32) * (words != BREAK)
        reaches[:margin] = reaches[margin + stop - start :] = 0

        rate = settings.lr * (1 - step / self.steps if settings.decay else 1)
        kept = self._subsample(words, rng)
        loss, pairs = self._train(words.compress(kept), reaches.compress(kept), rng, rate)
        if not pairs:  # where every word counts as too common
            loss, pairs = self._train(words, reaches, rng, rate)
        return loss / pairs

    def first_loss(self) -> float:
        exam = self._exam(self.corpus.text[:SAMPLE])
        return exam.tally(self._scores(exam)).mean

    def evaluate(self, share: float | None = None) -> Evaluation:
        words, exam = len(self.corpus.text) * self.settings.epochs, self.held_out
        rows = None if share is None else max(SAMPLE, int(share * words / 4))
        losses = exam.tally(self._scores(exam, rows))
        counts_alone = Baseline(
            self.corpus.baseline_name, exam.tally(self._scores_by_counts[exam.words[:rows]])
        )
        return Evaluation.of(losses, losses, [counts_alone])

    def _scores(self, exam: Exam, rows: int | None = None) -> Array:
        return exam.scores(self.matrices, rows)

    @cached_property
    def _scores_by_counts(self) -> Array:
        return np.log(np.divide(*yes_and_no(self.corpus.counts, self.settings))).astype(np.float32)

    @cached_property
    def held_out(self) -> Exam:
        return self._exam(self.corpus.held_out)

    def snapshot(self) -> Array:
        """The commonest words, each with its input vector beside its output vector."""
        table = self.matrices[:, :SNAPSHOT_WORDS, : self.settings.dim].swapaxes(0, 1)
        limit = np.finfo(np.float16).max
        return table.clip(-limit, limit).astype(np.float16).ravel()

    def vectors(self, snapshot: Array | None = None) -> Vectors:
        """All the vectors as they are now, or those of the commonest words in a snapshot."""
        D = self.settings.dim
        both = self.matrices if snapshot is None else snapshot.reshape(-1, 2, D).swapaxes(0, 1)
        inputs, outputs = both[:, :, :D].astype(np.float32, order="C")
        V = len(inputs)
        return Vectors(self.corpus.words[:V], inputs, outputs, self.corpus.counts[:V])

    def _train(self, text: Array, reaches: Array, rng: Generator, rate: float) -> tuple[float, int]:
        is_cbow = self.settings.model == "cbow"
        # A whole window shares skip-gram's negatives, so it has twice as many, each worth half.
        drawn = self.sampler.draw((len(text) + self.settings.negatives, 1 if is_cbow else 2), rng)
        given = text, reaches, drawn, is_cbow, float(rate)
        return _compiled_train()(*self.matrices, *given, *spares(np.float32))

    def _subsample(self, text: Array, rng: Generator) -> Array:
        return rng.random(len(text), np.float32) < self.keep.take(text)

    def _exam(self, text: Array) -> Exam:
        rng = np.random.default_rng(0)  # every seed sits the same exam
        thinned = tidy(text[self._subsample(text, rng)])
        return set_exam(thinned if len(thinned) else text, self.settings, self.sampler, rng)


def row_width(dim: int) -> int:
    """Rows that fill whole cache lines are faster. The spare columns are zero, and stay zero."""
    return dim if dim < 16 else 16 * ceil(dim / 16)


def _aligned_zeros(size: int) -> Array:
    block = np.zeros(size + 16, np.float32)
    return block[-block.ctypes.data % 64 // 4 :][:size]  # from the start of a cache line


@lru_cache(maxsize=32)
def _order(seed: int, epoch: int, parts: int) -> Array:
    return np.random.default_rng([seed, 2, epoch]).permutation(parts)


@cache
def _compiled_train() -> Callable[..., tuple[float, int]]:
    return compiled(train)
