"""What follows from a cell's two functions and its list of values. Nothing is declared twice."""

import inspect
import re
from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from ..activations import sigmoid
from ..compiler import Array, Elementwise, Function, compiled
from . import time_loop
from .equations import Equation, read_equations
from .numerical import numerical_step_back
from .values import HIDDEN, Role, Value


class Description:
    """`step` takes each sum as a_… and each state as …_prev, and returns the values in order.

    `step_back` takes whichever of those it names, and the states' gradients. It returns the
    gradient of each sum, then of each state before.
    """

    def __init__(
        self,
        step: Function,
        step_back: Function | None,
        values: Sequence[Value],
        absent: Sequence[str],
    ) -> None:
        self.step, self.step_back, self.absent = step, step_back, absent
        self.sums = tuple(name[2:] for name in parameters(step) if name.startswith("a_"))
        self.states = tuple(name[:-5] for name in parameters(step) if name.endswith("_prev"))
        self.values = {value.symbol: value for value in values}
        self.gates = tuple(v.symbol for v in values if v.is_gate or v.role == "candidate")
        self.belt = self.with_role("memory") or HIDDEN
        self.compiler_failed = False

        # The names of the rows of the time loop's arrays.
        self.a, self.before = [f"a_{s}" for s in self.sums], [f"{s}_prev" for s in self.states]
        self.d, self.after = [f"d{s}" for s in self.states], list(self.values)
        self.places: dict[str, Any] = {
            **{name: (slice(None, -1), k) for k, name in enumerate(self.before)},
            **{name: (slice(1, None), k) for k, name in enumerate(self.after)},
        }
        self.reads_sums_back = not step_back or not set(self.a).isdisjoint(parameters(step_back))

    def with_role(self, role: Role) -> str | None:
        """The symbol of the value that has this role, if the cell has one."""
        return next((value.symbol for value in self.values.values() if value.role == role), None)

    @property
    def shown(self) -> list[Value]:
        """What the charts draw: the gates and the candidate, then the states."""
        return [self.values[symbol] for symbol in (*self.gates, *reversed(self.states))]

    @cached_property
    def equations(self) -> dict[str, Equation]:
        return read_equations(self.step, list(self.places), self.absent)

    @cached_property
    def forceable(self) -> tuple[str, ...]:
        """h, and each gate that its sums alone decide."""
        return (*filter(self._obeys, self.gates), HIDDEN)

    @cached_property
    def plain_gates(self) -> tuple[str, ...]:
        """Each gate that is the sigmoid of its own sum and of nothing else, unlike a peephole's."""
        given = np.random.default_rng(0).normal(size=(len(self.a + self.before), 4))
        results = dict(zip(self.after, self.step(**dict(zip(self.a + self.before, given)))))
        sums = {name: a for name, a in zip(self.sums, given) if name in self.gates}
        return tuple(g for g, a in sums.items() if np.allclose(results[g], sigmoid(a)))

    def feeding(self, symbol: str) -> list[int]:
        """The sums in a value's equation, its own first, with those of the inner values in it."""
        formula = self.equations[symbol].formula if symbol in self.equations else ""
        terms = re.findall(r"{(\w+)", formula)
        names = [symbol, *(term[2:] for term in terms if term[:2] in ("W_", "U_", "b_"))]
        inner = [t for t in terms if t in self.values and self.values[t].role == "inner"]
        own = [self.sums.index(name) for name in names if name in self.sums]
        return own + [row for name in inner if name != symbol for row in self.feeding(name)]

    @cached_property
    def plain_loops(self) -> tuple[Function, Function]:
        step_back: Any = self._each_back() if self.step_back else self._numerically_back
        return partial(time_loop.forward, self._each()), partial(time_loop.backward, step_back)

    @cached_property
    def compiled_loops(self) -> tuple[Function, Function]:
        forward = compiled(time_loop.forward, self._each())
        if not self.step_back:  # central differences need float64
            return forward, self.plain_loops[1]
        return forward, compiled(time_loop.backward, self._each_back())

    def _each(self) -> Elementwise:
        return Elementwise(self.step, (self.a, self.before), [len(self.after)])

    def _each_back(self) -> Elementwise:
        assert self.step_back
        reads = self.d, self.before, self.after + self.a
        return Elementwise(self.step_back, reads, [len(self.a), len(self.d)])

    def _numerically_back(
        self, d: Array, before: Array, after: Array, da: Array, d_prev: Array
    ) -> None:
        given = dict(zip(self.a + self.before, [*after[len(self.after) :], *before]))
        da[:], d_prev[:] = np.split(numerical_step_back(self.step, given, d), [len(da)])

    def _obeys(self, gate: str) -> bool:
        if gate not in self.sums:
            return False
        given = np.full((len(self.a + self.before), 1), 0.7)
        given[self.feeding(gate)] = 0
        given[self.sums.index(gate)] = self.values[gate].sum_for(0.3)
        results = self.step(**dict(zip(self.a + self.before, given)))
        return np.allclose(results[self.after.index(gate)], 0.3)


def parameters(function: Function) -> list[str]:
    return list(inspect.signature(function).parameters)
