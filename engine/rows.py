"""Sums over a few rows of a matrix W, picked by their `ids`. An id may occur more than once.

The compiler swaps these for the machine code of compiler_rows.py.
"""

import numpy as np

Array = np.ndarray


def dot_rows(W: Array, ids: Array, vector: Array) -> Array:
    """Each row's dot product with the vector."""
    return W[ids] @ vector


def sum_rows(W: Array, ids: Array, weights: Array | float) -> Array:
    """The sum of the rows, each times its weight."""
    return np.full(len(ids), weights, W.dtype) @ W[ids]


def descend(W: Array, ids: Array, rate: float, weights: Array | float, vector: Array) -> None:
    """Gradient descent, where each row's gradient is its weight times the vector."""
    moves = np.outer(np.full(len(ids), rate * weights, W.dtype), vector)
    np.subtract.at(W, ids, moves)  # `W[ids] -=` would count a repeated id once


def join(first: Array, second: Array) -> Array:
    return np.concatenate([first, second])


def empty_like(values: Array) -> Array:
    return np.empty_like(values)
