"""The conveyor belt: a cell unrolled over time, with its memory riding along the top.

ui/static/belt.js fits the picture to its width, and moves the load.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from gatelab.engine.learning import Array
from gatelab.engine.messages import _
from gatelab.engine.recurrent.reading import LayerTrace
from gatelab.ui.charts.lettering import Beside, Ending, at_the_end, row_labels, words
from gatelab.ui.charts.loads import Loads, forward_loads, state_of
from gatelab.ui.charts.machine import (
    BAND,
    COLUMNS,
    CRATE,
    LEAST_PITCH,
    PITCH,
    TOP,
    Machine,
    Size,
    boxes,
    filled,
    stroked,
)
from gatelab.ui.charts.style import FIXED, PAPER, Figure, Trace, figure, labels, line, name_of

LEFT, RIGHT = 116, 88
TALLEST, HALF_WIDTH = 52, 0.115  # of a crate
MOST_IN_VIEW = 14  # timesteps. The figure holds that many on each side of the picked one


def belt_chart(
    layer: LayerTrace,
    tokens: Sequence[str],
    unit: int = 1,
    step: int | None = None,
    upto: int | None = None,
    *,
    loads: Loads | None = None,
    ending: Ending | None = None,
    beside: Beside | None = None,
    forced: Collection[tuple[str, int]] = (),
    turns: Mapping[str, Sequence[str | None]] | None = None,
    summary: str = "",
    has_dials: bool = True,
    cuts: Sequence[int] = (),
) -> Figure:
    """`step` is marked. The load is on its way through `upto`, and has not yet reached the rest.

    `turns` has, for each gate and timestep, the view's forces after a click on that dial.
    """
    loads, T = loads or forward_loads(layer, unit), len(tokens)
    marked = beside.values if beside else None
    # A figure that no page scrolls holds the whole sequence.
    steps, scale = steps_drawn(step, T) if step else np.arange(1, T + 1), _scale(loads, marked)
    machine = Machine(layer, unit, steps, step, upto, loads.is_gradient, scale, has_dials)
    beneath = beside.texts if beside else ()
    data = [
        *(_for(size, trace) for size in LEAST_PITCH for trace in machine.cells(size)),
        *machine.wires(loads.h_colour),
        *(trace for gate in machine.dials for trace in machine.dial(gate)),
        *machine.band(),
        *_crates(machine, loads),
        machine.junctions(),
        *(_for(size, words(machine, loads, tokens, beneath, size)) for size in LEAST_PITCH),
        *machine.locks(forced),
        *_scissors([t + 0.5 for t in cuts if steps[0] <= t < steps[-1]], machine.bottom),
        *([_marks(machine, beside.name, marked)] if beside and marked is not None else []),
    ]
    heights, names, symbols = row_labels(machine, loads, beside)
    right = RIGHT if ending else 8
    rows = {"tickvals": heights, "ticktext": names, "ticklabelstandoff": 4}
    return figure(
        data,
        (LEFT, right, 0, 0),
        xaxis=FIXED | {"visible": False, "range": [steps[0] - 0.7, steps[-1] + 0.7]},
        yaxis=FIXED | rows | {"range": [machine.bottom, TOP]},
        annotations=at_the_end(machine, ending) if ending else [],
        width=round(LEFT + right + (len(steps) + 0.4) * PITCH),  # a page sets its own size
        height=TOP - machine.bottom,
        hovermode=False,
        dragmode=False,
        meta={
            "kind": "belt",
            "pick": {"x": "step"},
            "picked": {"step": step, "unit": unit},
            "most": {"step": T, "unit": layer.h.shape[1]},
            "summary": summary,
            "table": _table(machine, loads, tokens),
            "belt": _for_the_browser(machine, loads, turns or {}) | {"symbols": symbols},
        },
    )


def steps_drawn(step: int, count: int) -> Array:
    return np.arange(max(step - MOST_IN_VIEW, 1), min(step + MOST_IN_VIEW, count) + 1)


def _scale(loads: Loads, marked: Array | None) -> float:
    """An untrained model's loads are small, and should look it. A gradient has no natural size."""
    sizes = np.abs([loads.whole, loads.carried, loads.whole if marked is None else marked])
    least = 1e-300 if loads.is_gradient else 0.5
    return TALLEST / float(sizes[np.isfinite(sizes)].max(initial=least))


def _for(size: Size, trace: Trace) -> Trace:
    return trace | {"visible": size == "roomy", "meta": {"size": size}}


def _crates(machine: Machine, loads: Loads) -> list[Trace]:
    """The part that was carried, the part that joined, and in outline what the joining undid.

    A positive load stands on the belt, and a negative one hangs under it.
    """
    steps = machine.arrived
    whole, carried = (
        np.nan_to_num([loads.whole[steps - 1], loads.carried[steps - 1]]) * machine.scale
    )
    left = np.clip(carried, np.minimum(whole, 0), np.maximum(whole, 0))  # of what was carried
    x = steps + machine.heading * CRATE

    def parts(start: Array, end: Array) -> tuple[Array, Array]:
        seen, rim = np.abs(end - start) > 0.3, np.where(end < 0, -BAND, BAND)
        sides = x - HALF_WIDTH, x + HALF_WIDTH, start + rim, end + rim
        return boxes(*(side[seen] for side in sides))

    return [
        filled(parts(0 * left, left), loads.colours[0]),
        filled(parts(left, whole), loads.colours[1]),
        stroked(parts(left, carried), loads.colours[1], dash="dot"),
    ]


def _scissors(places: Sequence[float], bottom: float) -> list[Trace]:
    """A dashed line wherever truncation stops the gradient."""
    if not places:
        return []
    x = [value for place in places for value in (place, place, None)]
    cut = line(x, [bottom + 30, TOP - 22, None] * len(places), "", None, 2, "dash")
    return [cut | {"hoverinfo": "skip"}, labels(places, [bottom + 20] * len(places), "✂")]


def _marks(machine: Machine, name: str, values: Array) -> Trace:
    heights = values[machine.arrived - 1] * machine.scale
    x, y = machine.arrived + machine.heading * CRATE, heights + np.copysign(BAND, heights)
    marker = {"symbol": "diamond", "size": 9, "line": {"color": PAPER, "width": 1}}
    return labels(x, y, "", mode="markers", marker=marker, name=name)


def _for_the_browser(
    machine: Machine, loads: Loads, turns: Mapping[str, Sequence[str | None]]
) -> dict[str, Any]:
    return {
        "first": int(machine.steps[0]),
        "pitch": PITCH,
        "leastPitch": LEAST_PITCH,
        "mostInView": MOST_IN_VIEW,
        "more": [_("◂ {count} more"), _("{count} more ▸")],
        "dials": [
            {"x": machine.heading * COLUMNS[gate.role], "y": y, "turns": turns.get(gate.symbol)}
            for gate, y in machine.dials.items()
        ],
        "ride": machine.upto and _ride(machine, loads, machine.upto),
    }


def _ride(machine: Machine, loads: Loads, t: int) -> dict[str, Any]:
    """The load's way to timestep t's crate: places, each with the height that it has there."""
    heading, keep = machine.heading, COLUMNS["keep"]
    if loads.is_gradient:  # back through the next cell's ×, and what joins is added at the crate
        came_from, places = t + heading, (1 + CRATE, 1 + keep + 0.08, 1 + keep - 0.08, CRATE, CRATE)
    else:
        came_from, places = t - heading, (CRATE - 1, keep - 0.08, keep + 0.08, 0.05, CRATE)
    before = loads.whole[came_from - 1] if 1 <= came_from <= len(loads.whole) else 0
    carried, whole = loads.carried[t - 1], loads.whole[t - 1]
    heights = np.nan_to_num(
        [before, before, carried, carried if loads.is_gradient else whole, whole]
    )
    return {
        "x": [t + heading * place for place in places],
        "heights": (heights * machine.scale).round(1).tolist(),
        "band": BAND,
        "width": 2 * HALF_WIDTH,
        "colours": loads.colours,
    }


def _table(machine: Machine, loads: Loads, tokens: Sequence[str]) -> dict[str, Any]:
    """The picture's numbers, for a reader who cannot see it."""
    layer, steps = machine.layer, machine.steps
    gates = [getattr(layer, gate.symbol)[:, machine.unit - 1] for gate in machine.dials]
    numbers = np.array([*gates, loads.carried, loads.whole - loads.carried, loads.whole])
    whole = _("gradient") if loads.is_gradient else name_of(state_of(layer))
    return {
        "head": [_("timestep"), _("input"), *map(name_of, machine.dials), *loads.parts, whole],
        "rows": [
            [t, tokens[t - 1], *(f"{number:.3g}" for number in numbers[:, t - 1].tolist())]
            for t in steps.tolist()
        ],
    }
