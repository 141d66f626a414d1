"""The parts of a network that have no memory: what goes before the cells, and after them."""

from typing import Any

import numpy as np

from ..learning import Array


class Linear:
    """y = W·x + b, at one timestep (D x B) or at all (T x D x B). b is W's last column."""

    def __init__(self, inputs: int, outputs: int, dtype: Any) -> None:
        self.W = np.zeros((outputs, inputs + 1), dtype)
        self.dW = np.zeros_like(self.W)

    def forward(self, x: Array) -> Array:
        return _shaped_like(x, self.W @ _with_ones(_columns(x)))

    def backward(self, x: Array, dy: Array) -> Array:
        dy = _columns(dy)
        self.dW[:] = dy @ _with_ones(_columns(x)).T
        return _shaped_like(x, self.W[:, :-1].T @ dy)

    def named(self, W: Array) -> dict[str, Array]:
        return {"W": W[:, :-1], "b": W[:, -1]}


def _columns(x: Array) -> Array:
    """Every timestep of every sequence as one column, so that one product serves them all."""
    return x if x.ndim == 2 else x.swapaxes(0, 1).reshape(x.shape[1], -1)


def _shaped_like(x: Array, columns: Array) -> Array:
    return columns if x.ndim == 2 else columns.reshape(len(columns), len(x), -1).swapaxes(0, 1)


def _with_ones(columns: Array) -> Array:
    """A row of 1s under them, for the bias."""
    return np.concatenate([columns, np.ones((1, columns.shape[1]), columns.dtype)])


class Embedding:
    """A learnt vector for each symbol.

    Its gradient holds only the `rows` that the batch used, so that a step costs the same
    whatever the size of the vocabulary.
    """

    def __init__(self, symbols: int, size: int, dtype: Any) -> None:
        self.width = size
        self.W = np.zeros((symbols, size), dtype)
        self.rows, self.dW = np.zeros(0, int), self.W[:0]

    def forward(self, ids: Array) -> Array:
        return self.W.take(ids, axis=0).transpose(0, 2, 1)  # T x B -> T x D x B

    def backward(self, ids: Array, dx: Array) -> None:
        self.rows, places = np.unique(ids, return_inverse=True)
        entries = places.reshape(len(ids), 1, -1) * self.width + np.arange(self.width)[:, None]
        self.dW = np.zeros((len(self.rows), self.width), self.W.dtype)
        np.add.at(self.dW.ravel(), entries.ravel(), dx.ravel())  # every use of a symbol counts

    def named(self, W: Array) -> dict[str, Array]:
        return {"W": W}


class OneHot:
    """Each symbol as a 1 among 0s. Nothing to learn."""

    def __init__(self, symbols: int) -> None:
        self.width = symbols
        self._symbols = np.arange(symbols, dtype=np.int32)[:, None]

    def forward(self, ids: Array) -> Array:
        return ids[:, None, :] == self._symbols


class Dropout:
    """Blanks values at random in training. `backward` undoes the calls to `forward` in reverse."""

    def __init__(self, rate: float = 0.0, rng: np.random.Generator | None = None) -> None:
        self.rate, self.rng = rate, rng
        self._masks: list[Array] = []

    def forward(self, x: Array) -> Array:
        if self.rng is None:
            return x
        kept = self.rng.random(x.shape, np.float32) >= self.rate
        self._masks.append(kept * np.float32(1 / (1 - self.rate)))
        return x * self._masks[-1]

    def backward(self, dy: Array) -> Array:
        return dy if self.rng is None else dy * self._masks.pop()


NO_DROPOUT = Dropout()
