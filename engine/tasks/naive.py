"""Naive baselines: answers from plain counts, scored on each held-out row."""

from typing import NamedTuple

import numpy as np

from ..baselines import Tally
from ..learning import Array

DISCOUNT = 0.75  # of each count, in Kneser-Ney smoothing


class Followed(NamedTuple):
    """The symbols of some rows, end to end, and the symbol that follows each."""

    before: Array
    after: Array
    lengths: Array

    def pairs(self, symbols: int) -> Array:
        return self.before.astype(np.int64) * symbols + self.after


def commonest_label(y: Array) -> Tally:
    """Always the commonest label of y, which is steps x N with -1 where none is asked."""
    asked = y >= 0
    return Tally((y == np.bincount(y[asked]).argmax()).sum(axis=0), asked.sum(axis=0))


def frequency_loss(train: Followed, held_out: Followed, symbols: int) -> Tally:
    """The loss of predicting each symbol from how common it is, whatever came before."""
    return _losses(_frequencies(train.after, symbols)[held_out.after], held_out.lengths)


def bigram_loss(train: Followed, held_out: Followed, symbols: int) -> Tally:
    """The loss of predicting each symbol from counts of what followed the one before.

    Witten-Bell smoothing: the more different symbols have followed one, the more of its
    probability is shared out by plain frequency, so an unseen pair is never impossible.
    """
    pairs, counts = np.unique(train.pairs(symbols), return_counts=True)
    followers = np.bincount(train.before, minlength=symbols)
    variety = np.maximum(np.bincount(pairs // symbols, minlength=symbols), 1)
    seen = _times_seen(held_out.pairs(symbols), pairs, counts)
    shared_out = variety[held_out.before] * _frequencies(train.after, symbols)[held_out.after]
    return _losses((seen + shared_out) / (followers + variety)[held_out.before], held_out.lengths)


def kneser_ney_loss(train: Followed, held_out: Followed, symbols: int) -> Tally:
    """The same with Kneser-Ney smoothing, the usual one for words.

    Each pair's count is cut by a little. That is shared out among the words by how many different
    words each has followed: "Francisco" is common, but only ever follows "San".
    """
    pairs, counts = np.unique(train.pairs(symbols), return_counts=True)
    followers = np.bincount(train.before, minlength=symbols)[held_out.before]
    variety = np.bincount(pairs // symbols, minlength=symbols)[held_out.before]
    novelty = _frequencies(pairs % symbols, symbols)[held_out.after]
    kept = np.maximum(_times_seen(held_out.pairs(symbols), pairs, counts) - DISCOUNT, 0)
    chances = (kept + DISCOUNT * variety * novelty) / np.maximum(followers, 1)
    return _losses(np.where(followers > 0, chances, novelty), held_out.lengths)


def _times_seen(asked: Array, pairs: Array, counts: Array) -> Array:
    place = np.minimum(np.searchsorted(pairs, asked), len(pairs) - 1)
    return counts[place] * (pairs[place] == asked)


def _frequencies(values: Array, symbols: int) -> Array:
    return (np.bincount(values, minlength=symbols) + 1) / (len(values) + symbols)


def _losses(chances: Array, lengths: Array) -> Tally:
    return Tally(np.add.reduceat(-np.log(chances), np.cumsum(lengths) - lengths), lengths)
