"""The negative-sampling loss: k + 1 yes-or-no questions in place of one choice among V words.

loss = −log σ(h · true) − Σ log σ(−h · negative)
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..learning import Array
from ..messages import GatelabError, _

YES, NO = 1, -1
SURE = 30  # σ(30) is 1 to 13 decimals, and exp cannot overflow below it


class Answers(NamedTuple):
    scores: Array  # B x Q x R
    losses: Array  # B x Q x R
    dh: Array  # B x Q x D
    drows: Array  # B x R x D


class Loss(NamedTuple):
    loss: float
    dh: Array  # B x D
    dW_out: Array  # V x D


def ask(h: Array, rows: Array, truth: int, weights: Array) -> Answers:
    """Ask each vector of `h` about each output row of its block: "is this your neighbour?"

    `truth` is YES or NO, and `weights` (B x Q x R) says how much each question counts.
    """
    scores = h @ rows.mT  # every dot product
    wrong = -truth * scores  # above 0 where the answer leans the wrong way
    odds = np.exp(wrong.clip(-SURE, SURE))
    losses = weights * np.maximum(np.log1p(odds), wrong)  # −log σ(truth × score)

    dscores = weights * -truth * odds / (1 + odds)  # σ(score) − 1 for yes, σ(score) for no
    dh = np.matmul(dscores, rows, out=np.empty_like(h))  # laid out like h, which adds up faster
    return Answers(scores, losses, dh, drows=dscores.mT @ h)


def differs(true: Array, negatives: Array) -> Array:
    """1 for each true word (B x R) and negative (B x K), but 0 where they are the same word."""
    return (negatives[:, :, None] != true[:, None, :]).astype(np.float32).mT  # B x R x K


def negative_sampling_loss(
    h: ArrayLike, W_out: ArrayLike, target: ArrayLike, negatives: ArrayLike
) -> Loss:
    """The mean loss of B pairs, and its gradients. h is B x D, target B and negatives B x K."""
    h, W_out = np.asarray(h, dtype=np.float64), np.asarray(W_out, dtype=np.float64)
    target, negatives = np.asarray(target), np.asarray(negatives)
    _check(h, W_out, target, negatives)

    h, true, pairs = h[:, None], target[:, None], np.full((len(h), 1, 1), 1 / len(h))
    yes = ask(h, W_out[true], YES, pairs)
    no = ask(h, W_out[negatives], NO, pairs * differs(true, negatives))
    dW_out = np.zeros_like(W_out)
    np.add.at(dW_out, true, yes.drows)  # `dW_out[true] +=` would count a repeated word once
    np.add.at(dW_out, negatives, no.drows)
    return Loss(float(yes.losses.sum() + no.losses.sum()), (yes.dh + no.dh)[:, 0], dW_out)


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
