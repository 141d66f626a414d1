"""One update on one pair, in the textbook's form, with every number that a learner may ask for."""

from typing import NamedTuple

import numpy as np

from ..learning import Array
from .loss import NO, YES, ask, differs, negative_sampling_loss
from .vectors import Vectors


class Moment(NamedTuple):
    """The vectors of an update, and their answers. The true word comes first."""

    h: Array  # D
    rows: Array  # (1 + K) x D
    scores: Array
    losses: Array  # 0 for a negative that is the true word

    @property
    def probabilities(self) -> Array:
        return np.tanh(self.scores / 2) / 2 + 0.5


def one_update(
    vectors: Vectors, askers: Array, shares: Array, true: int, negatives: Array, rate: float
) -> tuple[Moment, Moment]:
    """Before and after, leaving `vectors` as they are.

    h is the sum of the input vectors of `askers`, times their `shares`: the centre word alone in
    skip-gram, and a mean of its neighbours in CBOW.
    """
    words, places = np.unique(np.append(true, negatives), return_inverse=True)
    h, W_out = shares @ vectors.inputs[askers], vectors.outputs[words].astype(np.float64)
    _loss, dh, dW_out = negative_sampling_loss(h[None], W_out, places[:1], places[None, 1:])
    after = _moment(h - rate * dh[0], W_out - rate * dW_out, places)
    return _moment(h, W_out, places), after


def _moment(h: Array, W_out: Array, places: Array) -> Moment:
    rows, asking = W_out[places], h[None, None]
    yes = ask(asking, rows[None, :1], YES, np.ones(1))
    no = ask(asking, rows[None, 1:], NO, differs(places[None, :1], places[None, 1:]))
    return Moment(h, rows, np.append(yes.scores, no.scores), np.append(yes.losses, no.losses))
