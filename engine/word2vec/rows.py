"""Gradient descent on the few rows of a table that an update touches."""

import numpy as np

from ..learning import Array

MAX_GRADIENT = 100  # the length of one vector's gradient in one update


def descend(table: Array, ids: Array, gradients: Array, rate: float) -> bool:
    """Move each row against its gradients. If one is not finite, move none and return False."""
    ids, gradients = sum_by_id(ids, gradients)
    squares = np.vecdot(gradients, gradients)
    if not np.isfinite(largest := squares.max()):
        return False
    if largest > MAX_GRADIENT**2:  # a burst of one word would overshoot
        long = squares > MAX_GRADIENT**2
        gradients[long] *= MAX_GRADIENT / np.sqrt(squares[long])[:, None]
    gradients *= -rate
    gradients += table.take(ids, axis=0)
    table[ids] = gradients
    return True


def sum_by_id(ids: Array, rows: Array) -> tuple[Array, Array]:
    """Each distinct id, and the sum of its rows. Several times faster than `np.add.at`.

    The rows are dealt into layers: every id's first row, then the second rows, and so on. With
    the most repeated ids in front, each layer is added to the sums in one slice.
    """
    keys = np.sort(ids.astype(np.int64) << 32 | np.arange(len(ids)))  # by id, then by place
    ids, places = keys >> 32, keys & 0xFFFFFFFF
    edges = np.concatenate([[True], ids[1:] != ids[:-1], [True]]).nonzero()[0]
    counts = edges[1:] - edges[:-1]
    starts = np.sort(-counts << 32 | edges[:-1]) & 0xFFFFFFFF  # most repeated first

    sums = rows.take(places[starts], axis=0)
    sizes = len(counts) - np.bincount(counts).cumsum()[1:-1]  # of the layers after the first
    for layer, size in enumerate(sizes.tolist(), 1):
        front = sums[:size]
        front += rows.take(places[layer:][starts[:size]], axis=0)
    return ids[starts], sums
