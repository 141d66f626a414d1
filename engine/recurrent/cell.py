"""The one time loop. A cell says what happens in a step; this file repeats it, both ways."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, ClassVar

import numpy as np

from ..learning import Array
from ..messages import GatelabError, _, listing
from .activations import sigmoid_slope
from .dense import summed_products
from .layout import Layout
from .trace import Force, Trace, Values

Overrule = Callable[[], None]


class Cell(ABC):
    """One matrix W serves every step. It has H rows for each of `sums`, and its columns
    multiply x, a 1 (for the bias) and the previous h, joined into one vector.
    """

    sums: ClassVar[tuple[str, ...]]  # the order of W's rows
    sigmoids: ClassVar[tuple[str, ...]] = ()  # those that go through a sigmoid
    gates: ClassVar[tuple[str, ...]] = ()  # the gates and the candidate
    states: ClassVar[tuple[str, ...]]  # what one step hands to the next
    scratch: ClassVar[tuple[str, ...]] = ()  # whatever else the cell keeps for each step

    def __init__(self, inputs: int, hidden: int, seed: int | None = 0, dtype: Any = np.float32):
        """With `seed=None` the weights are left for the caller to fill."""
        if min(inputs, hidden) < 1 or np.dtype(dtype).kind != "f":
            raise GatelabError(_("A cell needs at least one input and one unit, and a float type."))
        self.inputs, self.hidden = inputs, hidden
        self.W = np.zeros((len(self.sums) * hidden, inputs + 1 + hidden), dtype)
        self.dW = np.zeros_like(self.W)
        halves = [0.5 if name in self.sigmoids else 1 for name in self.sums]  # see activations.py
        self._halves = np.repeat(halves, hidden).astype(dtype)[:, None] * np.ones_like(self.W)
        self._layout = Layout(self)
        if seed is not None:
            self.W[:] = np.random.default_rng(seed).uniform(-1, 1, self.W.shape) / hidden**0.5
            self.clear_unused(self.W)

    @staticmethod
    @abstractmethod
    def step(W: Array, s: Values, overrule: Overrule) -> None:
        """Fill in one step's values. Calls `overrule` before it uses a gate."""

    @staticmethod
    @abstractmethod
    def slopes(s: Values) -> None:
        """The local derivatives, which need no later step and so are done many steps at once."""

    @staticmethod
    @abstractmethod
    def step_back(s: Values) -> None:
        """The chain rule through one step: from dh to the gradient of each of `sums`."""

    def forward(
        self,
        x: Array,  # T x D x B, or T x D for one sequence
        lengths: Array | None = None,
        start: Sequence[Array] | None = None,  # H x B for each of `states`; zeros by default
        forces: Sequence[Force] = (),
        reuse: bool = False,  # write over the last trace: faster, for those who are done with it
    ) -> Trace:
        """Run the sequence. Padding follows a sequence's end, so it cannot reach its results."""
        x = self._checked(x)
        T, D, B = x.shape
        if not reuse:  # training has checked its batches already
            lengths = self._checked_extras(x, lengths, start, forces)
        trace = self._layout.recycled(T, B) if reuse else self._layout.fresh(T, B)
        trace.lengths, trace.forces = lengths, forces
        trace.x[:], trace.joined[:, D] = x, 1
        for k, name in enumerate(self.states):
            getattr(trace, name + "_prev")[0] = 0 if start is None else start[k]
        W, step = self.W * self._halves, self.step
        for s in trace.steps:
            step(W, s, partial(_overrule, s, forces) if forces else _let_be)
        return trace

    def backward(
        self,
        trace: Trace,
        dh: Array | None = None,  # the loss's gradient for each step's h, T x H x B
        d_final: Sequence[Array] = (),  # and for the final states, H x B each
        dx: bool = True,
        penalty: dict[str, Array] | None = None,  # and for whole gates
    ) -> Trace:
        """Backpropagation through time. Fills `self.dW`, and the trace's dh, dx and the like."""
        self._start_gradients(trace, dh, d_final)
        pushes = self._pushes(trace, penalty) if penalty else None
        W_T, forces, step_back = self.W.T, trace.forces, self.step_back
        U_T = W_T[-self.hidden :].copy()  # the columns that multiplied the previous h
        self.dW[:] = 0
        for block in reversed(trace.blocks):
            self.slopes(block)
            for s in reversed(block.steps):
                if forces:
                    _cut_gradient(s, forces)
                step_back(s)
                if pushes is not None:
                    s.dsums += pushes[s.t]
                s.dh_prev += U_T.dot(s.dsums)
            # Every step used the same weights, so their gradients add up.
            self.dW += summed_products(block.dsums, block.joined)
            if dx:
                np.matmul(W_T[: self.inputs], block.dsums, out=block.dx)
        self.clear_unused(self.dW)
        return trace

    def clear_unused(self, W: Array) -> None:  # noqa: B027
        """Zero the parts of W, or of its gradient, that this cell's equations do not have."""

    def named(self, W: Array) -> dict[str, Array]:
        """The parts of W, or of its gradient, under the names that the equations use."""
        parts = {}
        for name, rows in zip(self.sums, np.split(W, len(self.sums))):
            parts[f"W_{name}"] = rows[:, : self.inputs]
            parts[f"U_{name}"] = rows[:, self.inputs + 1 :]
            parts[f"b_{name}"] = rows[:, self.inputs]
        return parts

    def _checked(self, x: Array) -> Array:
        x = np.asarray(x)
        if x.ndim not in (2, 3) or x.shape[1] != self.inputs or x.size == 0:
            raise GatelabError(
                _(
                    "The input has shape {shape}. It must be steps x {inputs} features, "
                    "or steps x {inputs} features x batch.",
                    shape=x.shape,
                    inputs=self.inputs,
                )
            )
        return x if x.ndim == 3 else x[:, :, None]

    def _checked_extras(
        self, x: Array, lengths: Any, start: Sequence[Array] | None, forces: Sequence[Force]
    ) -> Array | None:
        T, _D, B = x.shape
        if start is not None and np.shape(start) != (len(self.states), self.hidden, B):
            raise GatelabError(_("start must hold one array of units x batch for each state."))
        if any(force.gate not in (*self.gates, "h") for force in forces):
            raise GatelabError(
                _("Only these can be forced: {gates}.", gates=listing([*self.gates, "h"]))
            )
        if lengths is not None and (
            np.shape(lengths) != (B,) or not 1 <= np.min(lengths) <= np.max(lengths) <= T
        ):
            raise GatelabError(
                _("lengths must hold a number from 1 to {most} for each sequence.", most=T)
            )
        return None if lengths is None else np.asarray(lengths, int)

    def _start_gradients(self, trace: Trace, dh: Array | None, d_final: Sequence[Array]) -> None:
        for name in self.states:
            getattr(trace, f"d{name}")[:] = 0
            getattr(trace, f"d{name}_prev")[0] = 0
        if dh is not None:
            dh = dh[:, :, None] if dh.ndim == 2 else dh  # one sequence, as in `forward`
            if dh.shape != trace.h.shape:
                raise GatelabError(
                    _("dh has shape {got}, but h has {want}.", got=dh.shape, want=trace.h.shape)
                )
            trace.dh[:] = dh
        for name, gradient in zip(self.states, d_final):
            trace.add_at_final("d" + name, gradient)

    def _pushes(self, trace: Trace, penalty: dict[str, Array]) -> Array:
        """A penalty's gradient, taken back through its gates' sigmoids."""
        pushes = np.zeros_like(trace.sums)
        by_gate = dict(zip(self.sums, np.split(pushes, len(self.sums), axis=1)))
        for gate, gradient in penalty.items():
            by_gate[gate][:] = gradient * sigmoid_slope(getattr(trace, gate))
        for force in trace.forces:
            if force.gate in penalty:
                by_gate[force.gate][force.steps, force.units] = 0
        return pushes


def _let_be() -> None:
    pass


def _overrule(s: Values, forces: Sequence[Force]) -> None:
    for force in forces:
        if force.holds_at(s.t):
            getattr(s, force.gate)[force.units] = force.value


def _cut_gradient(s: Values, forces: Sequence[Force]) -> None:
    """A forced value depends on nothing, so no gradient flows through it."""
    for force in forces:
        if force.holds_at(s.t):
            getattr(s, "d" + force.gate)[force.units] = 0
