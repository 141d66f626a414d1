"""Losses. Each returns the mean loss and its gradient for the network's outputs."""

import numpy as np

from ..baselines import Tally
from ..learning import Array
from ..messages import GatelabError, _


def cross_entropy(logits: Array, y: Array) -> tuple[float, Array]:
    """-log of the probability of the right label. A label of -1, as in padding, is not counted."""
    _check_shape(logits, y)
    counted, right = y >= 0, _places_of(y)
    weight = counted / logits.dtype.type(max(np.count_nonzero(counted), 1))
    shifted = logits - logits.max(axis=-2, keepdims=True)  # so that exp cannot overflow
    e = np.exp(shifted)
    total = e.sum(axis=-2)  # the probabilities are p = e / total
    losses = np.log(total) - shifted[right]
    e[right] -= total  # the gradient is p, less 1 at the right label
    e *= (weight / total)[..., None, :]
    return float(np.vdot(losses, weight)), e


def squared_error(outputs: Array, y: Array) -> tuple[float, Array]:
    """For a network whose one output is a number. An answer of NaN is not counted."""
    _check_shape(outputs, y)
    counted = ~np.isnan(y)
    count = max(int(np.count_nonzero(counted)), 1)
    error = np.where(counted, outputs[..., 0, :] - y, 0)[..., None, :]
    return float(np.vdot(error, error)) / count, error * (2 / count)


def losses_by_row(outputs: Array, y: Array, numeric: bool) -> Tally:
    """Either loss, summed over the answers of each row of the batch. It needs no gradient."""
    if numeric:
        losses, counted = (outputs[..., 0, :] - y) ** 2, ~np.isnan(y)
    else:
        shifted = outputs - outputs.max(axis=-2, keepdims=True)
        right = shifted[_places_of(y)]
        losses, counted = np.log(np.exp(shifted).sum(axis=-2)) - right, y >= 0
    steps = tuple(range(y.ndim - 1))
    return Tally(losses.sum(axis=steps, dtype=float, where=counted), counted.sum(axis=steps))


def _check_shape(outputs: Array, y: Array) -> None:
    wanted = (*outputs.shape[:-2], outputs.shape[-1])
    if y.shape != wanted:
        raise GatelabError(
            _("The labels have shape {got}, but must have {want}.", got=y.shape, want=wanted)
        )


def _places_of(y: Array) -> tuple[Array, ...]:
    """Where each label's own output is, in V x B or in T x V x B."""
    rows = np.arange(y.shape[-1])
    return (y, rows) if y.ndim == 1 else (np.arange(len(y))[:, None], y, rows)
