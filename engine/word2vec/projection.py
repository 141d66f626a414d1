"""Flat pictures of word vectors. They are only for looking at: similarity uses the full vectors."""

import threading
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..learning import Array
from .vectors import unit


class Projection(NamedTuple):
    mean: Array  # D
    axes: Array  # D x the picture's dimensions
    variance_kept: float

    def __call__(self, vectors: Array) -> Array:
        return (vectors - self.mean) @ self.axes


def pca(vectors: Array, dimensions: int = 2) -> Projection:
    """The directions in which the vectors differ most. Any that they lack are left at zero."""
    mean = vectors.mean(axis=0)
    centred = vectors - mean
    variances, directions = np.linalg.eigh(centred.T @ centred)  # smallest first
    axes = np.zeros((len(mean), dimensions), vectors.dtype)
    axes[:, : len(mean)] = directions[:, ::-1][:, :dimensions]
    # An axis has no sign of its own; fixing one keeps the picture from flipping.
    axes *= np.where((centred @ axes)[0] < 0, -1, 1)
    total = variances.sum()
    return Projection(mean, axes, float(variances[-dimensions:].sum() / total) if total > 0 else 1)


def align(points: Array, previous: Array) -> Array:
    """The points turned or mirrored to lie as close as they can to where they were (Procrustes)."""
    left, _stretch, right = np.linalg.svd(points.T @ previous)
    return points @ left @ right


def tsne(vectors: Array) -> Array:
    """A picture that keeps near words near, and says nothing about far ones."""
    from sklearn.manifold import TSNE  # slow to import

    start = pca(vectors)(vectors)
    if len(vectors) < 4 or not start.any():
        return start
    perplexity = min(30, (len(vectors) - 1) / 3)
    start = 1e-4 * start / start[:, 0].std()
    method = TSNE(perplexity=perplexity, init=start, max_iter=500, random_state=0)
    return method.fit_transform(vectors)


def plane(first: Array, others: Array) -> Array:
    """Axes (D x 2): along `first`, and across it where the `others` spread most."""
    along = unit(first)
    rest = others - np.outer(others @ along, along)
    across = np.linalg.svd(rest, full_matrices=False)[2][0]
    return np.stack([along, across if rest[0] @ across >= 0 else -across], axis=1)


class Atlas:
    """A map of the words at each snapshot, each aligned with the one before."""

    def __init__(self, vectors_at: Callable[[int], Array]) -> None:
        self._vectors_at = vectors_at
        self._maps: list[Array] = []
        self._kept: list[float] = []
        self._lock = threading.Lock()

    def up_to(self, place: int) -> tuple[list[Array], float]:
        """The maps as far as a snapshot, and the share of the variance that the last one keeps."""
        with self._lock:
            while len(self._maps) <= place:
                self._add(self._vectors_at(len(self._maps)))
        return self._maps[: place + 1], self._kept[place]

    def _add(self, vectors: Array) -> None:
        points, kept = vectors, 1.0  # two dimensions are plotted as they are
        if vectors.shape[1] > 2:
            projection = pca(directions := unit(vectors))
            points, kept = projection(directions), projection.variance_kept
            points /= points.std() or 1  # so that the map keeps its size too
            if self._maps:
                points = align(points, self._maps[-1])
        self._maps.append(points)
        self._kept.append(kept)
