"""Measuring the loss of a text without learning from it, for all its words at once."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..baselines import Tally
from ..learning import Array
from .loss import question
from .sampler import UnigramSampler
from .settings import Word2VecSettings
from .word_ids import BREAK

FEWEST_NEGATIVES = 20_000  # in all: on a short text, K for each word would leave much to luck
AT_ONCE = 1_000_000  # numbers taken out of a matrix


class Exam(NamedTuple):
    """Fixed questions, a row for each centre word. A weight of 0 fills the unused places."""

    sentences: Array  # which one each row is from
    inputs: Array  # the words whose weighted mean is h
    shares: Array
    words: Array  # the true words, then the negatives
    weights: Array
    labels: Array  # one for each column of `words`

    def tally(self, scores: Array) -> Tally:
        """The loss and the number of true pairs in each sentence, for the first rows' scores."""
        sentences, weights = self.sentences[: len(scores)], self.weights[: len(scores)]
        losses, _dscores = question(scores, self.labels)
        by_row = np.vecdot(losses, weights), weights @ self.labels
        return Tally(*(np.bincount(sentences, amounts) for amounts in by_row))

    def scores(self, matrices: Array, rows: int | None = None) -> Array:
        W_in, W_out = matrices
        inputs, shares, words = self.inputs[:rows], self.shares[:rows], self.words[:rows]
        size = max(AT_ONCE // (W_in.shape[1] * (inputs.shape[1] + words.shape[1])), 1)
        scores = np.empty(words.shape, np.float32)
        for part in (slice(start, start + size) for start in range(0, len(words), size)):
            h = shares[part, None] @ W_in.take(inputs[part], axis=0)
            scores[part] = np.vecdot(W_out.take(words[part], axis=0), h)
        return scores


def set_exam(
    text: Array, settings: Word2VecSettings, sampler: UnigramSampler, rng: np.random.Generator
) -> Exam:
    """The questions that training would ask of this text, weighted by how often it would."""
    neighbours, near = _neighbours(text, settings.window)
    paired = near.any(axis=1)
    centres, neighbours, near = text[paired, None], neighbours[paired], near[paired]
    once = np.ones(centres.shape)
    if settings.model == "cbow":
        inputs, shares, true, pairs = neighbours, near / near.sum(1, keepdims=True), centres, once
    else:
        inputs, shares, true, pairs = centres, once, neighbours, near

    count = np.clip(FEWEST_NEGATIVES // len(true), settings.negatives, 1000)
    negatives = sampler.draw((len(true), count), rng)
    times = sum(pair[:, None] * (negatives != word[:, None]) for word, pair in zip(true.T, pairs.T))
    words = np.hstack([true, negatives])
    weights = np.hstack([pairs, times * settings.negatives / count])
    labels = np.arange(words.shape[1]) < true.shape[1]
    sentences = np.cumsum(text == BREAK)[paired]
    return Exam(sentences, inputs, shares.astype(np.float32), words, weights, labels)


def nearness(distance: Array, window: int) -> Array:
    """The weight of a neighbour: the chance that a window of random width would reach it."""
    distance = np.abs(distance)
    return np.where(distance > 0, np.maximum(window + 1 - distance, 0) / window, 0)


def _neighbours(text: Array, window: int) -> tuple[Array, Array]:
    """The words around each word, and their nearness: 0 outside its sentence."""
    text = np.pad(text, window, constant_values=BREAK)
    sentences = np.where(text == BREAK, np.nan, np.cumsum(text == BREAK))  # NaN equals nothing
    words, sentences = (sliding_window_view(row, 2 * window + 1) for row in (text, sentences))
    near = nearness(np.arange(-window, window + 1), window) * (sentences == sentences[:, [window]])
    return np.delete(words, window, axis=1), np.delete(near, window, axis=1)
