"""Overruling a gate. A cell needs no hook for it: the gate's sum is set to what gives the value."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..compiler import Array
from .values import HIDDEN, Value

ATTENTION = "attention"  # which a network may have, and which is forced like a gate


@dataclass(frozen=True)
class Force:
    """Overrules a gate, or h. Timesteps, units and layers count from 1; None means all of them."""

    gate: str
    value: float
    step: int | None = None
    unit: int | None = None
    layer: int | None = None

    def holds_at(self, t: int) -> bool:
        return self.step is None or self.step == t + 1

    @property
    def units(self) -> slice:
        return slice(None) if self.unit is None else slice(self.unit - 1, self.unit)


@dataclass(frozen=True)
class Forces:
    """What the time loop does about some forces. A later one overrules an earlier one.

    A forced value depends on nothing, so no gradient flows through it.
    """

    forces: Sequence[Force]
    about: Mapping[str, Value]  # the cell's values
    feeding: Callable[[str], list[int]]  # the rows of the sums that feed a gate, its own first

    def set_sums(self, t: int, a: Array) -> None:
        for force, rows in self._on_gates(t):
            a[rows, force.units] = 0
            a[rows[0], force.units] = self.about[force.gate].sum_for(force.value)

    def cut_sums(self, t: int, da: Array) -> None:
        for force, rows in self._on_gates(t):
            da[rows, force.units] = 0

    def set_h(self, t: int, h: Array) -> None:
        for force in self._on_h(t):
            h[force.units] = force.value

    def cut_h(self, t: int, dh: Array) -> None:
        for force in self._on_h(t):
            dh[force.units] = 0

    def _on_h(self, t: int) -> list[Force]:
        return [force for force in self.forces if force.gate == HIDDEN and force.holds_at(t)]

    def _on_gates(self, t: int) -> Iterator[tuple[Force, Array]]:
        for force in self.forces:
            if force.gate != HIDDEN and force.holds_at(t):
                yield force, np.array(self.feeding(force.gate))
