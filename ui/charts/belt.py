"""The conveyor belt: a cell unrolled over time, with its memory riding along the top.

ui/static/belt.js fits the picture to its width, and moves the load.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from gatelab.engine.cells.values import HIDDEN
from gatelab.engine.learning import Array
from gatelab.engine.messages import _, shorten
from gatelab.engine.recurrent.reading import LayerTrace
from gatelab.ui.charts.loads import Loads, forward_loads, keep_gate, state_of
from gatelab.ui.charts.machine import (
    BAND,
    BOTTOM,
    BUS,
    COLUMNS,
    CRATE,
    INPUT,
    TOP,
    Machine,
    Trace,
    boxes,
    filled,
    stroked,
)
from gatelab.ui.charts.style import (
    GREY,
    PAPER,
    ROLE_COLOURS,
    Figure,
    colour_of,
    faded,
    figure,
    labels,
    name_of,
    plain,
    tinted,
)

HEIGHT = TOP - BOTTOM
LEFT, RIGHT = 116, 96
TALLEST = 52  # crate
HALF_WIDTH = 0.115  # of a crate
MOST_IN_VIEW = 14  # timesteps. The figure holds that many on each side of the picked one


class Ending(NamedTuple):
    """What stands at the end of the belt, and stays in view."""

    text: str
    favours: tuple[str, str] | None = None  # what a positive and a negative load speak for


class Beside(NamedTuple):
    """Marks to compare the crates with."""

    name: str
    values: Array
    texts: Sequence[str] = ()  # written in a row under the input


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
) -> Figure:
    """`step` is marked. The load is on its way through `upto`, and has not yet reached the rest.

    `turns` has, for each gate and timestep, the view's forces after a click on that dial.
    """
    loads, T = loads or forward_loads(layer, unit), len(tokens)
    steps = steps_drawn(step or 1, T)
    machine = Machine(layer, unit, steps, forced)
    way = -machine.heading if loads.is_gradient else machine.heading
    arrived = steps if upto is None else steps[way * steps < way * upto]
    sizes = np.abs([loads.whole, loads.carried, *([beside.values] if beside else [])])
    # An untrained model's loads are small, and should look it. A gradient has no natural size.
    least = 1e-300 if loads.is_gradient else 0.5
    scale = TALLEST / float(sizes[np.isfinite(sizes)].max(initial=least))
    h_colour = loads.colours[1] if loads.is_gradient else ROLE_COLOURS["output"]
    data = [
        *machine.cells(step),
        *machine.wires(h_colour),
        *(
            machine.dial(
                gate, faded(GREY, 0.6) if loads.is_gradient and gate.role != "keep" else None
            )
            for gate in machine.dials
        ),
        *machine.band(way),
        *_crates(loads, arrived, machine.heading, scale),
        machine.junctions(),
        _words(machine, loads, tokens, step, arrived, scale, beside.texts if beside else ()),
        *machine.locks(),
        *([_marks(beside, arrived, machine.heading, scale)] if beside else []),
    ]
    rows = _rows(machine, loads, beside)
    first = min(max((step or 1) - 5, steps[0]), max(steps[-1] - 9, steps[0]))
    last = min(first + 9, steps[-1])
    fixed = {"showgrid": False, "zeroline": False, "fixedrange": True}
    return figure(
        data,
        (LEFT, RIGHT if ending else 8, 0, 0),
        xaxis=fixed | {"visible": False, "range": [first - 0.7, last + 0.7]},
        yaxis=fixed | {"range": [BOTTOM, TOP], "tickvals": rows[0], "ticktext": rows[1]},
        annotations=_ending(ending) if ending else [],
        # For a notebook, where nothing keeps the dials round. A page sets its own size.
        width=int(LEFT + (RIGHT if ending else 8) + (last - first + 1.4) * machine.pitch),
        height=HEIGHT,
        hovermode=False,
        dragmode=False,
        meta={
            "kind": "belt",
            "pick": {"x": "step"},
            "picked": {"step": step, "unit": unit},
            "most": {"step": T, "unit": layer.h.shape[1]},
            "clears": ["upto"],
            "summary": summary,
            "table": _table(machine, loads, tokens),
            "belt": {
                "drawn": [int(steps[0]), int(steps[-1])],
                "pitch": machine.pitch,
                "mostInView": MOST_IN_VIEW,
                "heading": machine.heading,
                "symbols": rows[2],
                "more": [_("◂ {count} more"), _("{count} more ▸")],
                "dials": [
                    {"x": machine.heading * COLUMNS[gate.role], "y": y, "turns": turns[gate.symbol]}
                    for gate, y in machine.dials.items()
                    if turns and gate.symbol in turns
                ],
                "ride": upto and _ride(machine, loads, upto, scale),
            },
        },
    )


def steps_drawn(step: int, count: int) -> Array:
    return np.arange(max(step - MOST_IN_VIEW, 1), min(step + MOST_IN_VIEW, count) + 1)


def _edge(heights: Array) -> Array:
    """A positive load stands on the belt, and a negative one hangs under it."""
    return heights + np.where(heights < 0, -BAND, BAND)


def _crates(loads: Loads, steps: Array, heading: int, scale: float) -> list[Trace]:
    """The part that was carried, the part that joined, and in outline what the joining undid."""
    whole, carried = (np.nan_to_num(v[steps - 1]) * scale for v in (loads.whole, loads.carried))
    left = np.clip(carried, np.minimum(whole, 0), np.maximum(whole, 0))  # of what was carried
    x = steps + heading * CRATE

    def parts(start: Array, end: Array) -> tuple[Array, Array]:
        seen, rim = np.abs(end - start) > 0.3, np.where(end < 0, -BAND, BAND)
        sides = x - HALF_WIDTH, x + HALF_WIDTH, start + rim, end + rim
        return boxes(*(side[seen] for side in sides))

    return [
        filled(parts(0 * left, left), loads.colours[0]),
        filled(parts(left, whole), loads.colours[1]),
        stroked(parts(left, carried), loads.colours[1], dash="dot"),
    ]


def _words(
    machine: Machine,
    loads: Loads,
    tokens: Sequence[str],
    step: int | None,
    arrived: Array,
    scale: float,
    beneath: Sequence[str],
) -> Trace:
    """All the text in one trace, which redraws much faster than several."""
    heading, middle = machine.heading, machine.heading * COLUMNS["write"]
    arrow = "▸" if (heading > 0) != loads.is_gradient else "◂"
    words: list[tuple[float, float, str]] = []
    for t in arrived.tolist():
        height = np.nan_to_num(max(loads.whole[t - 1], loads.carried[t - 1], 0)) * scale
        text = tinted(f"<b>{loads.texts[t - 1]}</b>", loads.colours[0])
        words.append((t + heading * CRATE, BAND + height + 10, text))
    for t in machine.steps.tolist():
        token = plain(shorten(tokens[t - 1], 16 if machine.is_roomy else 9))
        words.append((t + middle, INPUT, f"<b>{token}</b>"))
        notes = loads.notes[t - 1] if t in arrived or t == step else []
        if machine.is_roomy:
            words.append((t + middle - heading * 0.02, 31, "<br>".join(notes)))
        else:
            words.append((t + middle, TOP - 11, "".join(notes[:1])))
        if machine.layer.cell.about.belt != HIDDEN and (machine.is_roomy or t == step):
            h = f"{HIDDEN} {arrow}" if arrow == "▸" else f"{arrow} {HIDDEN}"
            colour = loads.colours[0] if loads.is_gradient else ROLE_COLOURS["output"]
            words.append((t + heading * CRATE, BUS + 10, tinted(h, colour)))
    if beneath:
        words += [(t + middle, INPUT - 18, beneath[t - 1]) for t in machine.steps.tolist()]
    elif step:
        words.append((step + middle, INPUT - 18, _("timestep {step}", step=step)))
    x, y, texts = zip(*words)
    return labels(np.round(x, 2), np.round(y), texts)


def _marks(beside: Beside, steps: Array, heading: int, scale: float) -> Trace:
    y = _edge(beside.values[steps - 1] * scale)
    marker = {"symbol": "diamond", "size": 9, "line": {"color": PAPER, "width": 1}}
    return labels(steps + heading * CRATE, y, "", mode="markers", marker=marker, name=beside.name)


def _rows(machine: Machine, loads: Loads, beside: Beside | None) -> list[tuple[Any, ...]]:
    """The heights of the labels on the left, the labels, and the symbols that a phone shows."""
    (carried, joined), state = loads.colours, state_of(machine.layer).symbol
    key = [f"{name} {tinted('■', colour)}" for name, colour in zip(loads.parts, (carried, joined))]
    key = key[0 if keep_gate(machine.layer) else 1 :] + (
        [f"{beside.name} ◆"] if beside and not beside.texts else []
    )
    rows = [
        (64, "<br>".join(key), ""),
        (6, tinted(loads.title, carried), tinted("d" * loads.is_gradient + state, carried)),
        *(
            (y, tinted(name_of(gate), colour_of(gate)), tinted(gate.symbol, colour_of(gate)))
            for gate, y in machine.dials.items()
        ),
        (BUS + 3, _("(full is open)") if machine.dials else "", ""),
        (INPUT, f"<b>{_('input')} x</b>", "x"),
        *([(INPUT - 18, f"{beside.name} ◆", "◆")] if beside and beside.texts else []),
    ]
    return list(zip(*rows))


def _ending(ending: Ending) -> list[dict[str, Any]]:
    place = {"xref": "paper", "x": 1, "xanchor": "left", "xshift": 2, "showarrow": False}
    box = {"bordercolor": GREY, "borderwidth": 2, "borderpad": 4, "bgcolor": PAPER}
    sides = zip((BAND, -BAND), ("bottom", "top"), ending.favours or ())
    return [
        place | box | {"y": BUS, "text": ending.text},
        *(
            place | {"y": y, "yanchor": side, "text": text, "align": "left"}
            for y, side, text in sides
        ),
    ]


def _ride(machine: Machine, loads: Loads, t: int, scale: float) -> dict[str, Any]:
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
        "heights": (heights * scale).round(1).tolist(),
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
