"""Takes the x and y of `engine.fit` in any usual form, or says what is wrong with them."""

from typing import Any

import numpy as np

from ..learning import Array
from ..messages import N_, GatelabError, _
from .base import MAX_GENERATED_NUMBERS
from .examples import Sequences

LONGEST, MOST_FEATURES, LARGEST = 1000, 1000, 1e30
BAD_X = N_(
    "x must be numbers, as samples x timesteps x features or as a list of sequences that are each "
    "timesteps x features. Every sequence needs a timestep, and the same features."
)
BAD_Y = N_(
    "y must hold an answer for each of the {count:,} samples, or one for each of their timesteps. "
    "Give a class as one label, not one-hot."
)


def checked_sequences(x: Any) -> Sequences:
    """In float64, since large numbers are yet to be scaled. One feature needs no axis."""
    if np.prod(getattr(x, "shape", 0), dtype=float) > MAX_GENERATED_NUMBERS:
        raise _too_large()
    try:
        rows = [np.asarray(row) for row in _rows(x)]
        if sum(row.size for row in rows) > MAX_GENERATED_NUMBERS:
            raise _too_large()
        lengths = np.array([len(row) for row in rows])
        values = np.concatenate([row[:, None] if row.ndim == 1 else row for row in rows])
        is_real = values.dtype.kind in "biufO"
        values = values.astype(float) if is_real else values
    except GatelabError:
        raise
    except (TypeError, ValueError, OverflowError):
        raise GatelabError(_(BAD_X)) from None
    if not is_real or values.ndim != 2 or not values.size or not lengths.all():
        raise GatelabError(_(BAD_X))
    if lengths.max() > LONGEST or values.shape[1] > MOST_FEATURES:
        raise _too_large()
    _check_finite("x", values, np.cumsum(lengths))
    return Sequences.end_to_end(values, lengths)


def checked_answers(y: Any, lengths: Array) -> tuple[Array, bool]:
    """All the answers end to end, and whether there is one for each timestep."""
    try:
        rows = [np.asarray(row) for row in _rows(y)]
        sizes = np.array([row.size for row in rows])
        values = np.concatenate([row.ravel() for row in rows])
    except (TypeError, ValueError):
        raise GatelabError(_(BAD_Y, count=len(lengths))) from None
    is_every = not (sizes == 1).all()
    if (
        len(rows) != len(lengths)
        or values.dtype.kind not in "biufU"
        or (is_every and not all(len(np.atleast_1d(row)) == row.size for row in rows))
        or (is_every and not np.array_equal(sizes, lengths))
    ):
        raise GatelabError(_(BAD_Y, count=len(lengths)))
    if values.dtype.kind == "f":
        _check_finite("y", values, np.cumsum(sizes))
    return values, is_every


def _rows(given: Any) -> Any:
    """A table or a tensor is read as an array: looping over a DataFrame gives its headings."""
    if isinstance(given, str | bytes | dict | set):
        raise TypeError
    return np.asarray(given) if hasattr(given, "__array__") else given


def _check_finite(name: str, values: Array, ends: Array) -> None:
    is_bad = ~(np.abs(values) <= LARGEST).reshape(len(values), -1).all(axis=1)
    if is_bad.any():
        raise GatelabError(
            _(
                "{name}[{sample}] holds a NaN, or a number too large to use. Fill it in, or leave "
                "that sample out. Sequences need no padding: give a list of them.",
                name=name,
                sample=np.searchsorted(ends, is_bad.argmax(), "right"),
            )
        )


def _too_large() -> GatelabError:
    return GatelabError(
        _(
            "x may have {numbers:,} numbers in all, {longest:,} timesteps in a sequence and "
            "{features:,} features.",
            numbers=MAX_GENERATED_NUMBERS,
            longest=LONGEST,
            features=MOST_FEATURES,
        )
    )
