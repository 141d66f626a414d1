"""One update of training.py, with every number that a learner may ask for."""

from typing import NamedTuple

import numpy as np

from ..activations import sigmoid
from ..learning import Array
from .loss import question
from .training import SPARE, update
from .vectors import Vectors


class Moment(NamedTuple):
    """The vectors of an update, and their answers. The true word comes first."""

    h: Array  # D
    rows: Array  # (1 + K) x D
    scores: Array
    losses: Array  # 0 for a negative that is the true word

    @property
    def probabilities(self) -> Array:
        return sigmoid(self.scores)


def one_update(
    vectors: Vectors, inputs: Array, true: int, negatives: Array, rate: float
) -> tuple[Moment, Moment]:
    """Before and after, leaving `vectors` as they are. h is the mean of the `inputs`."""
    used, ids = np.unique([*inputs, true, *negatives], return_inverse=True)
    W_in, W_out = np.array([vectors.inputs[used], vectors.outputs[used]], np.float64)
    inputs, words = np.split(ids, [len(inputs)])
    labels = np.arange(len(words)) == 0

    def moment() -> Moment:
        h, rows = W_in[inputs].mean(axis=0), W_out[words]
        losses, _dscores = question(rows @ h, labels)
        return Moment(h, rows, rows @ h, losses * (labels | (words != words[0])))

    before = moment()
    update(W_in, W_out, inputs, words, 1, 1, rate, np.empty(SPARE))
    return before, moment()
