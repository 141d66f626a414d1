"""Dot-product attention: for each output, the decoder looks back at all the encoder's states.

Here arrays are B x features x timesteps, so that for each sequence the products are the
textbook's, with a state in each column. S counts the outputs, and T the inputs.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..activations import softmax
from ..cells.forces import ATTENTION, Force
from ..learning import Array


class Attention(NamedTuple):
    queries: Array  # the decoder's h, B x H x S
    keys: Array  # the encoder's h, B x H x T. They are the values too
    scores: Array  # how well each key matches each query, B x T x S
    weights: Array  # the same as shares that add up to 1
    context: Array  # the weighted sum of the keys, B x H x S


def attend(
    queries: Array, keys: Array, lengths: Array | None, forces: Sequence[Force] = ()
) -> Attention:
    scores = keys.mT @ queries
    if lengths is not None:
        scores[np.arange(keys.shape[2]) >= lengths[:, None]] = -np.inf  # padding gets no weight
    weights = softmax(scores)
    _overrule(weights, forces)
    context = keys @ weights
    return Attention(queries, keys, scores, weights, context)


def attend_back(done: Attention, d_context: Array) -> tuple[Array, Array]:
    """The gradients for the queries and for the keys."""
    queries, keys, weights = done.queries, done.keys, done.weights
    d_weights = keys.mT @ d_context
    # Through the softmax. This is 0 for padding, and for an output whose weights were forced.
    d_scores = weights * (d_weights - (weights * d_weights).sum(axis=1, keepdims=True))
    d_queries = keys @ d_scores
    d_keys = queries @ d_scores.mT + d_context @ weights.mT  # as keys, and as values
    return d_queries, d_keys


def swapped(h: Array) -> Array:
    """From timesteps x H x B, as elsewhere, to B x H x timesteps, or back."""
    return np.ascontiguousarray(h.T)


def _overrule(weights: Array, forces: Sequence[Force]) -> None:
    """A force makes an output look at one input alone. Its value is that input's number."""
    for force in forces:
        if force.gate == ATTENTION:
            outputs = slice(None) if force.step is None else slice(force.step - 1, force.step)
            weights[:, :, outputs] = 0
            weights[:, int(force.value) - 1, outputs] = 1
