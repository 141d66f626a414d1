"""How much of h's gradient reaches a cell's memory within one timestep.

Every `step_back` works this out on its way, as the LSTM's does in its first line, but none returns
it. To show it for any cell, `step` is run again with its memory nudged just as it is computed.
"""

from typing import Any

import numpy as np

from ..compiler import Array, Function
from .cell import Cell
from .trace import Trace

NUDGE = 1e-6


def slope_of_h(cell: Cell, trace: Trace) -> Array:
    """∂h/∂memory at each timestep, T x H x B, for a cell in float64."""
    about = cell.about
    sums = cell.sums_of(trace).swapaxes(0, 1)
    given = dict(zip(about.a, sums)) | {name: getattr(trace, name) for name in about.before}
    results, made = _watched(about.step, given)
    memory = results[about.after.index(about.belt)]
    place = [id(array) for array in made].index(id(memory))
    up, down = (_watched(about.step, given, place, nudge)[0][0] for nudge in (NUDGE, -NUDGE))
    return np.asarray(up - down) / (2 * NUDGE)


def _watched(
    step: Function, given: dict[str, Array], place: int = -1, nudge: float = 0
) -> tuple[Any, list[Array]]:
    """What `step` returns, and every array that it makes. The one at `place` is nudged."""
    made: list[Array] = []

    def note(array: Array) -> Any:
        made.append((np.asarray(array) + nudge * (len(made) == place)).view(Watched))
        return made[-1]

    class Watched(np.ndarray):
        """NumPy hands these methods the result of each operation on such an array."""

        def __array_wrap__(self, array: Array, *_context: Any) -> Any:
            return note(array)

        def __array_function__(self, *call: Any) -> Any:
            return note(super().__array_function__(*call))

    return step(**{name: note(array) for name, array in given.items()}), made
