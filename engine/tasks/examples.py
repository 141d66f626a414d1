"""Sequences of any lengths, and the batches that are cut from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from ..batches import Batch
from ..learning import Array, Shared


@dataclass(frozen=True, eq=False)
class Sequences(Shared):
    """Stored end to end, so that one long sequence does not pad all the others."""

    values: Array  # int32 symbols, or float32 rows of D numbers
    starts: Array  # they may overlap, as the windows of a series do
    lengths: Array

    @classmethod
    def end_to_end(cls, values: Array, lengths: Array) -> Self:
        """Each starts where the one before ends."""
        return cls(values, np.cumsum(lengths) - lengths, lengths)

    @classmethod
    def of(cls, rows: Array | Sequence[Any], lengths: Array | None = None) -> Self:
        """From N x T symbols or N x T x D numbers, cut to `lengths`, or from lists of symbols."""
        if not isinstance(rows, np.ndarray):
            lengths = np.array([len(row) for row in rows], np.int64)
            values = np.fromiter((v for row in rows for v in row), np.int32, lengths.sum())
            return cls.end_to_end(values, lengths)
        N, T = rows.shape[:2]
        dtype = np.int32 if rows.ndim == 2 else np.float32
        values = rows.reshape(N * T, *rows.shape[2:]).astype(dtype, copy=False)
        return cls(values, np.arange(N) * T, np.full(N, T) if lengths is None else lengths)

    @classmethod
    def chained(cls, parts: Sequence["Sequences"]) -> Self:
        """The rows of all the parts."""
        lengths = np.concatenate([part.lengths for part in parts])
        values = np.concatenate([part.joined() for part in parts])
        return cls.end_to_end(values, lengths)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, row: int) -> Array:
        return self.values[self.starts[row] : self.starts[row] + self.lengths[row]]

    @cached_property
    def longest(self) -> int:
        return int(self.lengths.max())

    @cached_property
    def even(self) -> bool:
        return bool(self.lengths.min() == self.longest)

    @cached_property
    def _steps(self) -> Array:
        return np.arange(self.longest)[:, None]

    def at(self, rows: Array) -> "Sequences":
        """Some of the rows, without copying their values."""
        return Sequences(self.values, self.starts[rows], self.lengths[rows])

    def joined(self) -> Array:
        """The values of all the rows, one row after another."""
        shift = self.starts - (np.cumsum(self.lengths) - self.lengths)
        return self.values[np.repeat(shift, self.lengths) + np.arange(self.lengths.sum())]

    def numbered(self) -> Array:
        """A number for each row, the same for equal rows."""
        numbers: dict[bytes, int] = {}
        rows = (self[row].tobytes() for row in range(len(self)))
        return np.array([numbers.setdefault(row, len(numbers)) for row in rows])

    def padded(self, rows: Array, fill: float) -> tuple[Array, Array | None]:
        """The rows side by side, T x B or T x D x B, and their lengths where they differ."""
        lengths = None if self.even else self.lengths[rows]
        steps = self._steps if lengths is None else self._steps[: lengths.max()]
        values = self.values.take(self.starts[rows] + steps, axis=0, mode="clip")
        if lengths is not None:
            values[steps >= lengths] = fill
            lengths = None if lengths.min() == len(steps) else lengths
        return values if values.ndim == 2 else values.transpose(0, 2, 1), lengths


@dataclass(frozen=True, eq=False)
class Examples:
    x: Sequences
    y: Array | Sequences  # an answer a row; or one a timestep, -1 or NaN where none is asked

    def __len__(self) -> int:
        return len(self.x)

    @property
    def answers(self) -> Array:
        """All the answers, as they are stored."""
        return self.y.values if isinstance(self.y, Sequences) else self.y

    def labels(self) -> Array:
        """All the answers, steps x N, with -1 where none is asked."""
        if isinstance(self.y, Sequences):
            return self.y.padded(np.arange(len(self)), -1)[0]
        return self.y[None]

    def batch(self, rows: Array) -> Batch:
        if not isinstance(self.y, Sequences):
            return Batch(*self.x.padded(rows, 0), self.y[rows])
        y = self.y.padded(rows, np.nan if self.y.values.dtype.kind == "f" else -1)[0]
        return Batch(*self.x.padded(rows, 0), y)

    def pack(self, prefix: str) -> dict[str, Array]:
        arrays = {f"{prefix}.x.{name}": getattr(self.x, name) for name in _STORED}
        if isinstance(self.y, Sequences):
            return arrays | {f"{prefix}.y.{name}": getattr(self.y, name) for name in _STORED}
        return arrays | {f"{prefix}.y": self.y}

    @classmethod
    def unpack(cls, arrays: dict[str, Array], prefix: str) -> Self:
        def sequences(side: str) -> Sequences:
            values, starts, lengths = (arrays[f"{prefix}.{side}.{name}"] for name in _STORED)
            if not (starts.dtype.kind == lengths.dtype.kind == "i" and starts.ndim == 1):
                raise ValueError("the starts and lengths are not lists of whole numbers")
            if (values.ndim, values.dtype.kind) not in ((1, "i"), (1, "f"), (2, "f")):
                raise ValueError("the values are neither symbols nor rows of numbers")
            if starts.shape != lengths.shape:
                raise ValueError("the starts and the lengths differ in number")
            if min(starts.min(), lengths.min() - 1, len(values) - (starts + lengths).max()) < 0:
                raise ValueError("a sequence lies outside the stored values")
            return Sequences(values, starts, lengths)

        examples = cls(
            sequences("x"), arrays[f"{prefix}.y"] if f"{prefix}.y" in arrays else sequences("y")
        )
        if len(examples.y) != len(examples):
            raise ValueError("the inputs and the labels differ in number")
        if not isinstance(examples.y, Sequences) and examples.y.dtype.kind not in "if":
            raise ValueError("the answers are neither labels nor numbers")
        return examples


_STORED = ("values", "starts", "lengths")


class BatchOrder:
    """Which rows each step trains on. It follows from the seed and the step's number alone."""

    POOL = 50  # batches that are sorted by length together

    def __init__(self, examples: Examples, batch: int, seed: int, by_length: bool) -> None:
        self.lengths, self.batch, self.seed = examples.x.lengths, batch, seed
        self.by_length = by_length and not examples.x.even
        self.per_epoch = -(-len(examples) // batch)
        self._epoch, self._batches = -1, [np.zeros(0, int)]

    def rows(self, step: int) -> Array:
        epoch, place = divmod(step, self.per_epoch)
        if epoch != self._epoch:
            self._epoch, self._batches = epoch, self._shuffled(epoch)
        return self._batches[place]

    def _shuffled(self, epoch: int) -> list[Array]:
        count = len(self.lengths)
        if self.per_epoch == 1:
            return [np.arange(count)]
        rng = np.random.default_rng([self.seed, 2, epoch])
        rows = rng.permutation(count)
        if self.by_length:  # like lengths in one batch need little padding
            rows = rows[
                np.lexsort((self.lengths[rows], np.arange(count) // (self.POOL * self.batch)))
            ]
        return [rows[k : k + self.batch] for k in rng.permutation(self.per_epoch) * self.batch]
