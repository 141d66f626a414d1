"""What follows from a cell's two functions and its list of values. Nothing is declared twice."""

import inspect
from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

from ..compiler import Elementwise, Function, compiled
from . import time_loop
from .equations import Equation, read_equations
from .values import HIDDEN, Role, Value


class Description:
    """`step` takes each sum as a_… and each state as …_prev, and returns the values in order.

    `step_back` takes whichever of those values, states and states' gradients it names, and returns
    the gradient of each sum, then of each state before.
    """

    def __init__(
        self, step: Function, step_back: Function, values: Sequence[Value], absent: Sequence[str]
    ) -> None:
        self._source = step, absent
        taken = list(inspect.signature(step).parameters)
        self.sums = tuple(name[2:] for name in taken if name.startswith("a_"))
        self.states = tuple(name[:-5] for name in taken if name.endswith("_prev"))
        self.values = {value.symbol: value for value in values}
        # The gates and the candidate. One that has no sum of its own cannot be forced.
        self.gates = tuple(v.symbol for v in values if v.is_gate or v.role == "candidate")
        self.forceable = (*(gate for gate in self.gates if gate in self.sums), HIDDEN)
        self.belt = self.with_role("memory") or HIDDEN

        a, d = [f"a_{name}" for name in self.sums], [f"d{name}" for name in self.states]
        before, after = [f"{name}_prev" for name in self.states], list(self.values)
        self.step = Elementwise(step, (a, before), [len(after)])
        self.step_back = Elementwise(step_back, (d, before, after), [len(a), len(d)])
        self.places: dict[str, Any] = {
            **{name: (slice(None, -1), k) for k, name in enumerate(before)},
            **{name: (slice(1, None), k) for k, name in enumerate(after)},
        }

    def with_role(self, role: Role) -> str | None:
        """The symbol of the value that has this role, if the cell has one."""
        return next((value.symbol for value in self.values.values() if value.role == role), None)

    @property
    def shown(self) -> list[Value]:
        """What the charts draw: the gates, then the states."""
        return [self.values[symbol] for symbol in (*self.gates, *reversed(self.states))]

    @cached_property
    def equations(self) -> dict[str, Equation]:
        return read_equations(*self._source)

    @cached_property
    def plain_loops(self) -> tuple[Function, Function]:
        return partial(time_loop.forward, self.step), partial(time_loop.backward, self.step_back)

    @cached_property
    def compiled_loops(self) -> tuple[Function, Function]:
        return compiled(time_loop.forward, self.step), compiled(time_loop.backward, self.step_back)
