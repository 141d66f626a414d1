"""Losses. Each returns the mean loss and its gradient for the network's outputs."""

from functools import lru_cache

import numpy as np

from ..baselines import Tally
from ..learning import Array
from ..messages import GatelabError, _


def cross_entropy(logits: Array, y: Array) -> tuple[float, Array]:
    """-log of the probability of the right label. A label of -1, as in padding, is not counted."""
    _check_shape(logits, y)
    counted = y >= 0
    count = int(np.count_nonzero(counted))
    right = _first_class(logits.shape) + y * logits.shape[-1]  # places in the flattened logits
    shifted = logits - logits.max(axis=-2, keepdims=True)  # so that exp cannot overflow
    p = np.exp(shifted, order="C")
    total = p.sum(axis=-2)
    losses = np.log(total) - shifted.take(right)
    weight = counted / p.dtype.type(max(count, 1))
    p *= (weight / total)[..., None, :]
    p.ravel()[right[counted]] -= 1 / max(count, 1)  # the gradient is p, less 1 at the right label
    return float(np.vdot(losses, weight)), p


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
        right = shifted.take(_first_class(outputs.shape) + y * outputs.shape[-1])
        losses, counted = np.log(np.exp(shifted).sum(axis=-2)) - right, y >= 0
    steps = tuple(range(y.ndim - 1))
    return Tally(losses.sum(axis=steps, dtype=float, where=counted), counted.sum(axis=steps))


def _check_shape(outputs: Array, y: Array) -> None:
    wanted = (*outputs.shape[:-2], outputs.shape[-1])
    if y.shape != wanted:
        raise GatelabError(
            _("The labels have shape {got}, but must have {want}.", got=y.shape, want=wanted)
        )


@lru_cache(maxsize=64)
def _first_class(shape: tuple[int, ...]) -> Array:
    *steps, V, B = shape
    return np.arange(B) + (np.arange(steps[0])[:, None] * V * B if steps else 0)
