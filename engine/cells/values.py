"""How a cell describes its values. Charts, forces and settings go by role, never by name."""

from typing import Literal, NamedTuple

import numpy as np

HIDDEN = "h"  # every cell's first state, and what it hands to the layer above

Role = Literal[
    "output",  # h
    "memory",  # a state of its own that rides the belt. Where there is none, h does
    "keep",  # the gate that says how much of the belt's load stays
    "write",  # the gate that says how much of the candidate is added
    "show",  # the gate that says how much of the load h shows
    "reset",  # the gate that says how much of the past shapes the candidate
    "candidate",  # what the cell offers to add
    "inner",  # anything else that the backward pass needs
]
GATE_ROLES = ("keep", "write", "show", "reset")


class Value(NamedTuple):
    symbol: str
    role: Role = "inner"
    name: str = ""  # in plain words
    hint: str = ""  # how to read it

    @property
    def is_gate(self) -> bool:
        """A gate is a sigmoid, from 0 to 1. The other values have a sign."""
        return self.role in GATE_ROLES

    @property
    def lowest(self) -> int:
        """That it can be forced to. The highest is 1."""
        return 0 if self.is_gate else -1

    @np.errstate(divide="ignore")  # the ends of the range need an infinite sum
    def sum_for(self, value: float) -> float:
        """The inverse of a gate's sigmoid, or of a candidate's tanh."""
        return np.log(value) - np.log(1 - value) if self.is_gate else np.arctanh(value)
