"""The trace: every named value of a cell over time, for the backward pass and the charts alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ..learning import Array

BLOCK_NUMBERS = 16_000  # of each value in a block of steps, so that a block stays in cache


@dataclass(frozen=True)
class Force:
    """Overrules a gate, or h. Steps, units and layers count from 1; None means all of them."""

    gate: str
    value: float
    step: int | None = None
    unit: int | None = None
    layer: int | None = None

    def holds_at(self, t: int) -> bool:
        return self.step is None or self.step == t + 1

    @property
    def steps(self) -> slice:
        return slice(None) if self.step is None else slice(self.step - 1, self.step)

    @property
    def units(self) -> slice:
        return slice(None) if self.unit is None else slice(self.unit - 1, self.unit)


class Values:
    """A cell's arrays by name, at one step or over a block of steps."""

    def __init__(self, **named: Any) -> None:
        vars(self).update(named)

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...
        def __setattr__(self, name: str, value: Any) -> None: ...


class Trace:
    """`trace.f` is the forget gate, T x H x B; after a backward pass `trace.dh` is h's gradient.

    `trace.steps[t]` shows the same memory at one step, under the same names.
    """

    def __init__(self, arrays: dict[str, Array], steps: list[Values] | None = None) -> None:
        self.__dict__.update(arrays)
        self._arrays = arrays
        self.steps = steps or [self._at(t, t=t) for t in range(len(self.h))]
        self.lengths: Array | None = None  # where the sequences are padded
        self.forces: Sequence[Force] = ()
        self._shortened: dict[int, Trace] = {}
        self._shared_blocks: list[Values] = []  # with the longer trace that this was cut from

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"this cell has no value named {name!r}")

    def _at(self, when: int | slice, **more: Any) -> Values:
        return Values(**{name: array[when] for name, array in self._arrays.items()}, **more)

    def shortened(self, length: int) -> "Trace":
        """A trace of so many steps, in the same memory."""
        if length == len(self.steps):
            return self
        if length not in self._shortened:
            arrays = {name: array[:length] for name, array in self._arrays.items()}
            short = self._shortened[length] = Trace(arrays, self.steps[:length])
            short._shared_blocks = self.blocks[: length // len(self.blocks[0].steps)]
        return self._shortened[length]

    @cached_property
    def blocks(self) -> list[Values]:
        """The steps in a few long stretches."""
        size, shared = max(1, BLOCK_NUMBERS // self.h[0].size), self._shared_blocks
        spans = [slice(t, t + size) for t in range(len(shared) * size, len(self.steps), size)]
        return shared + [self._at(span, steps=self.steps[span]) for span in spans]

    def final(self, name: str) -> Array:
        """A value at each sequence's own last step, H x B."""
        values = self._arrays[name]
        if self.lengths is None:
            return values[-1]
        return values[self.lengths - 1, :, np.arange(len(self.lengths))].T

    def add_at_final(self, name: str, amount: Array) -> None:
        values = self._arrays[name]
        if self.lengths is None:
            values[-1] += amount
        else:
            values[self.lengths - 1, :, np.arange(len(self.lengths))] += amount.T
