"""Skip-gram and CBOW, trained by plain gradient descent on many blocks at a time."""

from math import ceil, isfinite, nan
from typing import TYPE_CHECKING

import numpy as np
from numpy.random import Generator

from ..learning import Array, Evaluation, Learner
from ..messages import GatelabError, _
from .blocks import BLOCK, GROUP, Stretch, cut
from .gradients import IN, MODELS, OUT
from .rows import descend
from .sampler import UnigramSampler, keep_probabilities
from .settings import Word2VecSettings
from .vectors import Vectors

if TYPE_CHECKING:
    from .corpus import Corpus

MAX_PARAMETERS = 100_000_000
SNAPSHOT_WORDS = 2000
MAX_UPDATE = 2048  # centre words
MAX_CROWDING = 5.0
UPDATES_A_STEP = 2.95  # just under 3, since subsampling keeps more words in some steps


class Word2Vec(Learner):
    def __init__(self, corpus: "Corpus", settings: Word2VecSettings) -> None:
        self.corpus, self.settings = corpus, settings
        V, D = len(corpus.counts), settings.dim
        self.parameters = 2 * V * D
        if self.parameters > MAX_PARAMETERS:
            raise GatelabError(
                _(
                    "{words:,} words of {dim} dimensions need more than {limit:,} parameters. "
                    "Raise min_count or lower dim.",
                    words=V,
                    dim=D,
                    limit=MAX_PARAMETERS,
                )
            )
        # The input vectors start small and random, the output vectors at zero.
        self.state = np.zeros(self.parameters, np.float32)
        rng = np.random.default_rng(settings.seed)
        self.table[:, IN] = (2 * rng.random((V, D), np.float32) - 1) / max(D, 20)

        self.sampler = UnigramSampler(corpus.counts, settings.power)
        self.keep = keep_probabilities(corpus.counts, settings.subsample)
        kept = corpus.counts * self.keep
        self.update_size = update_size(kept / kept.sum(), self.sampler.probabilities, settings)
        kept_share = max(kept.sum() / (len(corpus.text) + 1), 0.1)
        step_words = UPDATES_A_STEP * self.update_size / kept_share
        step_words = min(step_words, max(len(corpus.text) / 40, 64))  # enough steps to watch
        self.steps_an_epoch = ceil(len(corpus.text) / step_words)
        self.steps = self.steps_an_epoch * settings.epochs
        rows = 12 + settings.window // 2 + settings.negatives  # for each centre word
        self.working_bytes = 4 * MAX_UPDATE * rows * (D + 50)

    @property
    def table(self) -> Array:
        """Each word's input vector beside its output vector: V x 2 x D."""
        return self.state.reshape(-1, 2, self.settings.dim)

    def rate(self, step: int) -> float:
        return self.settings.lr * (1 - step / self.steps if self.settings.decay else 1)

    def train_step(self, step: int) -> float:
        return self._mean_loss(*self._step_text(step), self.rate(step))

    def first_loss(self) -> float:
        return self._mean_loss(*self._step_text(0))

    def evaluate(self, share: float | None = None) -> Evaluation:
        stop = len(self.corpus.held_out)
        if share is not None:
            stop = min(stop, max(1000, int(share * len(self.corpus.text) * self.settings.epochs)))
        rng = np.random.default_rng([self.settings.seed, 2])
        loss = self._mean_loss(self._subsample(self.corpus.held_out, 0, stop, MAX_UPDATE, rng), rng)
        return Evaluation(loss, loss)

    def _step_text(self, step: int) -> tuple[list[Stretch], Generator]:
        text, part, parts = self.corpus.text, step % self.steps_an_epoch, self.steps_an_epoch
        start, stop = len(text) * part // parts, len(text) * (part + 1) // parts
        rng = np.random.default_rng([self.settings.seed, 1, step])
        return self._subsample(text, start, stop, self.update_size, rng), rng

    def _subsample(
        self, text: Array, start: int, stop: int, size: int, rng: Generator
    ) -> list[Stretch]:
        window = self.settings.window
        offset = max(start - 20 * window, 0)  # enough to fill the window after subsampling
        text, centres = text[offset : stop + 20 * window], slice(start - offset, stop - offset)
        kept = rng.random(len(text)) < self.keep.take(text)
        # In a very short text every word counts as too common, and no pair might be left.
        return cut(text, kept, centres, window, size) or cut(
            text, np.ones_like(kept), centres, window, size
        )

    @np.errstate(over="ignore", invalid="ignore")
    def _mean_loss(self, stretches: list[Stretch], rng: Generator, rate: float = 0) -> float:
        """The loss for each pair. With a rate, the vectors learn from one stretch after another."""
        model, K = MODELS[self.settings.model], self.settings.negatives
        shared = round(K * model.spread)
        single_rows = self.state.reshape(-1, self.settings.dim)
        loss = pairs = 0.0
        for stretch in stretches:
            negatives = self.sampler.draw((len(stretch.room) // GROUP, shared), rng)
            found = model.gradients(self.table, stretch, negatives, K)
            loss, pairs = loss + found.loss, pairs + found.pairs
            if not isfinite(loss):
                return nan
            if rate and not (
                descend(self.table, stretch.grouped, found.dwords, rate)
                and descend(single_rows, 2 * negatives.ravel() + OUT, found.dnegatives, rate)
            ):
                return nan
        return loss / pairs

    def snapshot(self) -> Array:
        limit = np.finfo(np.float16).max
        return self.table[:SNAPSHOT_WORDS].clip(-limit, limit).astype(np.float16).ravel()

    def vectors(self, snapshot: Array | None = None) -> Vectors:
        """All the vectors as they are now, or those of the commonest words in a snapshot."""
        weights = self.state if snapshot is None else snapshot
        table = weights.reshape(-1, 2, self.settings.dim)
        inputs, outputs = (table[:, side].astype(np.float32) for side in (IN, OUT))
        V = len(inputs)
        return Vectors(self.corpus.words[:V], inputs, outputs, self.corpus.counts[:V])


def update_size(shares: Array, drawn: Array, settings: Word2VecSettings) -> int:
    """How many centre words one update can take.

    All of its gradients come from the same weights, so a word that it uses many times overshoots.
    The more often two random words are the same, and the further each moves, the fewer fit.
    """
    used = (shares + settings.negatives * drawn) / (1 + settings.negatives)
    movement = settings.lr * (settings.window + 1) * (settings.negatives + 1)
    size = MAX_CROWDING / (used @ used * movement)
    return int(np.clip(size, 2 * BLOCK, MAX_UPDATE - 2 * settings.window))
