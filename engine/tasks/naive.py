"""Naive baselines: answers from plain counts, scored on each held-out row."""

from typing import NamedTuple

import numpy as np

from ..baselines import Tally
from ..learning import Array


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
    asked = held_out.pairs(symbols)
    place = np.minimum(np.searchsorted(pairs, asked), len(pairs) - 1)
    seen = counts[place] * (pairs[place] == asked)
    shared_out = variety[held_out.before] * _frequencies(train.after, symbols)[held_out.after]
    return _losses((seen + shared_out) / (followers + variety)[held_out.before], held_out.lengths)


def _frequencies(values: Array, symbols: int) -> Array:
    return (np.bincount(values, minlength=symbols) + 1) / (len(values) + symbols)


def _losses(chances: Array, lengths: Array) -> Tally:
    return Tally(np.add.reduceat(-np.log(chances), np.cumsum(lengths) - lengths), lengths)
