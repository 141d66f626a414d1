"""Where a trace lies in memory. None of the mathematics is here."""

from typing import TYPE_CHECKING

import numpy as np

from ..learning import Array
from .trace import Trace

if TYPE_CHECKING:
    from .cell import Cell

CACHE_LINE = 64  # bytes


class Layout:
    def __init__(self, cell: "Cell") -> None:
        # Not the cell itself: the two would keep each other, and all this memory, alive.
        self.kind, self.D, self.H = type(cell), cell.inputs, cell.hidden
        self._memory = np.empty(0, cell.W.dtype)
        self._traces: dict[int, Trace] = {}

    def fresh(self, T: int, B: int) -> Trace:
        return self._trace_in(self._allocate(T, B), T, B)

    def recycled(self, T: int, B: int) -> Trace:
        """Setting up a trace costs more than filling it, so one is kept for each batch size.
        They all lie in the same memory.
        """
        if B not in self._traces or len(self._traces[B].steps) < T:
            if len(self._memory) < self._size(T, B):
                self._traces.clear()
                self._memory = self._allocate(T, B)
            self._traces[B] = self._trace_in(self._memory, T, B)
        return self._traces[B].shortened(T)

    def _allocate(self, T: int, B: int) -> Array:
        """It starts on a cache line: NumPy's loops are slower on arrays that straddle them."""
        memory = np.empty(self._size(T, B) + CACHE_LINE, self._memory.dtype)
        return memory[-memory.ctypes.data % CACHE_LINE // memory.itemsize :]

    def _size(self, T: int, B: int) -> int:
        return (T + 1) * B * numbers_per_step(self.kind, self.D, self.H)

    def _trace_in(self, memory: Array, T: int, B: int) -> Trace:
        kind, D, H = self.kind, self.D, self.H

        def take(steps: int, rows: int) -> Array:
            nonlocal memory
            taken, memory = memory[: steps * rows * B], memory[steps * rows * B :]
            return taken.reshape(steps, rows, B)

        # Each h is written straight to where the next step's matrix product reads it.
        joined = take(T + 1, D + 1 + H)
        arrays = {"joined": joined[:-1], "x": joined[:-1, :D]}
        arrays |= {name: take(T, H) for name in kind.scratch}
        for d in ("", "d"):
            arrays[d + "sums"] = sums = take(T, len(kind.sums) * H)
            arrays |= {d + name: sums[:, k * H : (k + 1) * H] for k, name in enumerate(kind.sums)}
            for name in kind.states:
                state = joined[:, D + 1 :] if d + name == "h" else take(T + 1, H)
                arrays |= {d + name + "_prev": state[:-1], d + name: state[1:]}
        return Trace(arrays | {"dx": take(T, D)})


def numbers_per_step(kind: type["Cell"], inputs: int, hidden: int) -> int:
    """In the trace of one sequence, gradients included."""
    return 2 * inputs + 1 + (2 * len(kind.sums + kind.states) + len(kind.scratch)) * hidden
