"""Skip-gram and CBOW: the loss of a stretch of text, and the gradient of each vector in it.

A group of words shares S negatives, each counting K / S times. On average that is the gradient
of K negatives for each pair, at the price of one small matrix product.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..learning import Array
from .blocks import BLOCK, GROUP, Stretch, join, patterns, spans
from .loss import NO, YES, Answers, ask, differs

IN, OUT = 0, 1  # a word's two vectors


class Gradients(NamedTuple):
    loss: float  # summed over the pairs
    pairs: float  # weighted, as in the loss
    dwords: Array  # for each word of the stretch's groups: N x 2 x D
    dnegatives: Array  # for the output vector of each negative


def skipgram(table: Array, stretch: Stretch, negatives: Array, K: int) -> Gradients:
    """Each centre word asks about its neighbours. `table` is V x 2 x D, `negatives` groups x S."""
    window, (groups, S) = stretch.window, negatives.shape
    vectors = table.take(stretch.words, axis=0)
    h = vectors[window:-window, IN]
    band = patterns(window).band.take(stretch.pattern_rows(centres_only=True), axis=0)

    yes = ask(_blocks(h), spans(vectors, window)[:, :, OUT], YES, band)
    counted = differs(spans(stretch.words, window), negatives.repeat(GROUP // BLOCK, axis=0))
    weights = (band * (K / S) @ counted).reshape(groups, GROUP, S)
    no = ask(h.reshape(groups, GROUP, -1), table[negatives, OUT], NO, weights)

    dwords = np.empty_like(vectors[window:-window])
    np.add(yes.dh.reshape(h.shape), no.dh.reshape(h.shape), out=dwords[:, IN])
    dwords[:, OUT] = join(yes.drows)[window:-window]
    return _gather(yes, no, band, dwords)


def cbow(table: Array, stretch: Stretch, negatives: Array, K: int) -> Gradients:
    """The mean of each centre word's neighbours asks about the centre word."""
    window, S, D = stretch.window, negatives.shape[1], table.shape[2]
    vectors = table.take(stretch.words, axis=0)
    tables, rows = patterns(window), stretch.pattern_rows(centres_only=True)
    h = tables.mean.take(rows, axis=0) @ spans(vectors, window)[:, :, IN]
    own = tables.own.take(rows, axis=0)

    yes = ask(h, _blocks(vectors[window:-window, OUT]), YES, own)
    counted = differs(_dealt(stretch.grouped), negatives)
    weights = counted * _dealt(tables.paired.take(rows.ravel()) * (K / S))[:, :, None]
    no = ask(_dealt(h.reshape(-1, D)), table[negatives, OUT], NO, weights)

    dh = np.empty((len(vectors), D), table.dtype)
    dh[:window] = dh[-window:] = 0
    np.add(_dealt(yes.dh.reshape(-1, D)), no.dh, out=_dealt(dh[window:-window]))
    # A word is in the mean of each of its own neighbours. As in word2vec's C code, it gets the
    # whole gradient of each of those means, not a share.
    band = tables.band.take(stretch.pattern_rows(centres_only=False), axis=0)
    dwords = np.empty_like(vectors[window:-window])
    np.matmul(band, spans(dh, window), out=_blocks(dwords[:, IN]))
    dwords[:, OUT] = yes.drows.reshape(-1, D)
    return _gather(yes, no, own, dwords)


class Model(NamedTuple):
    gradients: Callable[[Array, Stretch, Array, int], Gradients]
    spread: float  # S / K. Skip-gram asks more questions, so each negative would weigh more.


MODELS = {"skipgram": Model(skipgram, spread=3.2), "cbow": Model(cbow, spread=1.6)}


def _blocks(rows: Array) -> Array:
    return rows.reshape(-1, BLOCK, rows.shape[-1])


def _dealt(rows: Array) -> Array:
    """Rows dealt into groups like cards, as the means of next-door words are much alike."""
    return rows.reshape(GROUP, -1, *rows.shape[1:]).swapaxes(0, 1)


def _gather(yes: Answers, no: Answers, pairs: Array, dwords: Array) -> Gradients:
    loss = float(yes.losses.sum()) + float(no.losses.sum())
    return Gradients(loss, float(pairs.sum()), dwords, no.drows.reshape(-1, dwords.shape[2]))
