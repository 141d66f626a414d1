"""Cells in layers, and in one direction or both. Nothing here knows what a gate is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..cells import Cell
from ..cells.forces import ATTENTION, Force
from ..cells.trace import Trace
from ..cells.values import HIDDEN
from ..learning import Array
from .dense import NO_DROPOUT, Dropout

States = list[list[Array]]  # for each layer, each of the cell's states, (H x directions) x B
DIRECTIONS = ("forward", "backward")


@dataclass
class Unrolled:
    """What a stack did with one batch."""

    traces: list[list[Trace]]  # by layer, then direction; each in the order that it read
    lengths: Array | None

    def outputs(self, layer: int = -1) -> Array:
        """A layer's h at every timestep, in input order, T x (H x directions) x B."""
        forward, *backward = self.traces[layer]
        return _joined([forward.h] + [reverse(trace.h, self.lengths) for trace in backward])

    def final(self, name: str = HIDDEN, layer: int = -1) -> Array:
        """Each direction's own last state: the backward one ends at the first token."""
        return _joined([trace.final(name) for trace in self.traces[layer]])


class Stack:
    def __init__(
        self, cell: type[Cell], inputs: int, hidden: int, layers: int, directions: int, dtype: Any
    ) -> None:
        self.hidden, self.width, self.states = hidden, hidden * directions, cell.about.states
        self.layers = [
            [cell(self.width if layer else inputs, hidden, None, dtype) for _ in range(directions)]
            for layer in range(layers)
        ]

    def forward(
        self,
        x: Array,
        lengths: Array | None = None,
        start: States | None = None,
        forces: Sequence[Force] = (),
        dropout: Dropout = NO_DROPOUT,
    ) -> Unrolled:
        unrolled = Unrolled([], lengths)
        for k, (forward, *backward) in enumerate(self.layers):
            if k:
                x = dropout.forward(unrolled.outputs())
            held = [f for f in forces if f.layer in (None, k + 1) and f.gate != ATTENTION]
            traces = [forward.unroll(x, lengths, start[k] if start else None, held)]
            for cell in backward:
                mirrored = [_mirrored(force, len(x)) for force in held]
                traces.append(cell.unroll(reverse(x, lengths), lengths, None, mirrored))
            unrolled.traces.append(traces)
        return unrolled

    def backward(
        self,
        unrolled: Unrolled,
        d_outputs: Array | None,
        d_final: States | None = None,
        dropout: Dropout = NO_DROPOUT,
        dx: bool = True,
        penalty: dict[str, Array] | None = None,
    ) -> Array | None:
        """Fills every cell's dW. With `dx`, returns the gradient of the input."""
        for k in reversed(range(len(self.layers))):
            d_inputs = None
            for direction, (cell, trace) in enumerate(zip(self.layers[k], unrolled.traces[k])):
                own = slice(direction * self.hidden, (direction + 1) * self.hidden)
                dh = None if d_outputs is None else d_outputs[:, own]
                if direction and dh is not None:
                    dh = reverse(dh, unrolled.lengths)
                finals = [gradient[own] for gradient in d_final[k]] if d_final else ()
                cell.backward(trace, dh, finals, dx or k > 0, penalty)
                if dx or k:
                    d_inputs = (
                        d_inputs + reverse(trace.dx, unrolled.lengths) if direction else trace.dx
                    )
            d_outputs = dropout.backward(d_inputs) if k and d_inputs is not None else d_inputs
        return d_outputs

    def finals(self, unrolled: Unrolled) -> States:
        return [[unrolled.final(name, k) for name in self.states] for k in range(len(self.layers))]

    def start_gradients(self, unrolled: Unrolled) -> States:
        """After `backward`, the gradient of the states that a one-way stack started from."""
        return [
            [getattr(t, f"d{name}_prev")[0] for name in self.states] for (t,) in unrolled.traces
        ]

    def cells(self) -> dict[str, Cell]:
        return {
            f"layer{k + 1}.{direction}": cell
            for k, layer in enumerate(self.layers)
            for direction, cell in zip(DIRECTIONS, layer)
        }


def reverse(x: Array, lengths: Array | None) -> Array:
    """Each sequence from its own end to its start, with the padding still behind it."""
    if lengths is None:
        return x[::-1]
    T, _, B = x.shape
    return x[(lengths - 1 - np.arange(T)[:, None]) % T, :, np.arange(B)].transpose(0, 2, 1)


def _mirrored(force: Force, length: int) -> Force:
    return force if force.step is None else replace(force, step=length + 1 - force.step)


def _joined(directions: list[Array]) -> Array:
    return directions[0] if len(directions) == 1 else np.concatenate(directions, axis=-2)
