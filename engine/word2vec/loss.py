"""The negative-sampling loss: k + 1 yes-or-no questions in place of one choice among V words.

loss = −log σ(h · true) − Σ log σ(−h · negative)
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..activations import sigmoid
from ..learning import Array
from ..messages import GatelabError, _

YES, NO = np.float32(1), np.float32(0)


class Loss(NamedTuple):
    loss: float
    dh: Array  # B x D
    dW_out: Array  # V x D


def question(score: Any, label: Any) -> tuple[Any, Any]:
    """Is this the true word? The model says σ(score), and `label` is the right answer.

    Returns the loss and its gradient, for one score or for an array of them.
    """
    p = sigmoid(score)
    # −log p for YES and −log (1 − p) for NO, in a form that never takes the log of 0.
    loss = np.maximum(score, NO) - label * score - np.log(np.maximum(p, YES - p))
    return loss, p - label


def negative_sampling_loss(
    h: ArrayLike, W_out: ArrayLike, target: ArrayLike, negatives: ArrayLike
) -> Loss:
    """The mean loss of B pairs, and its gradients. h is B x D, target B and negatives B x K."""
    h, W_out = np.asarray(h, dtype=np.float64), np.asarray(W_out, dtype=np.float64)
    target, negatives = np.asarray(target), np.asarray(negatives)
    _check(h, W_out, target, negatives)

    words = np.column_stack([target, negatives])
    labels = np.arange(words.shape[1]) == 0
    weights = (labels | (words != target[:, None])) / len(h)  # the true word is no negative
    losses, dscores = weights * question(np.vecdot(W_out[words], h[:, None]), labels)
    dW_out = np.zeros_like(W_out)
    np.add.at(dW_out, words, dscores[:, :, None] * h[:, None])
    return Loss(float(losses.sum()), (dscores[:, None] @ W_out[words])[:, 0], dW_out)


def _check(h: Array, W_out: Array, target: Array, negatives: Array) -> None:
    if not (
        h.ndim == W_out.ndim == negatives.ndim == 2
        and h.shape[1] == W_out.shape[1]
        and target.shape == h.shape[:1] == negatives.shape[:1]
        and negatives.size
    ):
        raise GatelabError(
            _("The shapes must be: h B x D, W_out V x D, target B and negatives B x K.")
        )
    for ids in target, negatives:
        if ids.dtype.kind not in "iu" or ids.min() < 0 or ids.max() >= len(W_out):
            raise GatelabError(
                _("Word ids must be whole numbers from 0 to {last}.", last=len(W_out) - 1)
            )
