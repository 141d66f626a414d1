"""Sums over a few rows of a matrix W, picked by their `ids`. An id may occur more than once.

A result is put at the start of a `spare` array: making a new one takes longer than these sums.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

Array = np.ndarray


def dot_rows(W: Array, ids: Array, vector: Array, spare: Array) -> Array:
    """Each row's dot product with the vector."""
    return np.dot(W[ids], vector, spare[: len(ids)])


def sum_rows(W: Array, ids: Array, weights: Array, spare: Array) -> Array:
    """The sum of the rows, each times its weight."""
    return np.dot(weights, W[ids], spare[: W.shape[1]])


def descend(W: Array, ids: Array, rate: float, weights: Array, vector: Array) -> None:
    """Gradient descent, where each row's gradient is its weight times the vector."""
    np.subtract.at(W, ids, np.outer(rate * weights, vector))  # `W[ids] -=` would miss a repeat


def join(first: Array, second: Array, spare: Array) -> Array:
    return np.concatenate([first, second], out=spare[: len(first) + len(second)])


# The same four as loops, which the compiler takes in their place.


def _dot_rows(W: Array, ids: Array, vector: Array, spare: Array) -> Array:
    for k in range(len(ids)):
        row, total = ids[k], np.float32(0)
        for column in range(W.shape[1]):
            total += W[row, column] * vector[column]
        spare[k] = total
    return spare[: len(ids)]


def _sum_rows(W: Array, ids: Array, weights: Array, spare: Array) -> Array:
    for column in range(W.shape[1]):
        spare[column] = 0
    for k in range(len(ids)):
        row, weight = ids[k], weights[k]
        for column in range(W.shape[1]):
            spare[column] += weight * W[row, column]
    return spare[: W.shape[1]]


def _descend(W: Array, ids: Array, rate: float, weights: Array, vector: Array) -> None:
    for k in range(len(ids)):
        row, weight = ids[k], np.float32(rate) * weights[k]
        for column in range(W.shape[1]):
            W[row, column] -= weight * vector[column]


def _join(first: Array, second: Array, spare: Array) -> Array:
    for k in range(len(first) + len(second)):
        spare[k] = first[k] if k < len(first) else second[k - len(first)]
    return spare[: len(first) + len(second)]


AS_LOOPS: dict[Any, Callable[..., Any]] = {
    dot_rows: _dot_rows,
    sum_rows: _sum_rows,
    descend: _descend,
    join: _join,
}
