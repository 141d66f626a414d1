"""A cell's diagram with one step's real numbers on its wires, and the same cell unrolled."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from gatelab.engine.cells.description import Description
from gatelab.engine.cells.values import HIDDEN, Role
from gatelab.engine.messages import _, shorten
from gatelab.engine.recurrent.reading import LayerTrace
from gatelab.ui.charts.loads import state_of
from gatelab.ui.charts.style import (
    GREY,
    ROLE_COLOURS,
    Figure,
    Point,
    band,
    colour_of,
    faded,
    figure,
    labels,
    line,
    picks_along_x,
    plain,
    signed,
    two_decimals,
    window,
)


class Wire(NamedTuple):
    """It belongs to the stage of `role`, and from then on says at `at` what it carries."""

    role: Role
    path: Sequence[Point]
    label: str = ""
    at: Point = (0, 0)


class Node(NamedTuple):
    role: Role
    sign: str
    at: Point


BELT, GATE, BUS = 4, 1.2, 0  # heights: the state's belt, the gates, and the line of x and h
MOST_UNROLLED = 12


def cell_chart(
    cell: Description, numbers: dict[str, float], token: str, stages: Sequence[Sequence[Role]]
) -> Figure:
    """`stages` are those reached so far. The last one's wires are thick, and later ones grey."""
    parts = list(_parts(cell, numbers))
    reached, now = {role for stage in stages for role in stage}, stages[-1]
    wires = [part for part in parts if isinstance(part, Wire)]
    told = [wire for wire in wires if wire.label and wire.role in reached]
    roles, signs, places = zip(*(part for part in parts if isinstance(part, Node)))
    x, y = zip(*places)
    nodes = labels(x, y, signs, "white", mode="markers+text")
    nodes["marker"] = {
        "size": [38 if len(sign) > 1 else 28 for sign in signs],
        "color": ["#3d4757" if r in now else GREY if r in reached else "#b9bec7" for r in roles],
        "opacity": 1,
    }
    data = [
        line([1, 1], [-0.75, BUS], "", GREY, hoverinfo="skip"),
        labels([1.1], [-0.7], [f"x: {plain(shorten(token, 24))}"], None, "middle right"),
        *(_wire(wire, wire.role in reached, wire.role in now) for wire in wires),
        nodes,
        labels(
            [wire.at[0] for wire in told],
            [wire.at[1] for wire in told],
            [wire.label for wire in told],
            [ROLE_COLOURS[wire.role] for wire in told],
        ),
    ]
    hidden = {"visible": False, "fixedrange": True}
    return figure(
        data,
        (4, 4, 4, 4),
        xaxis=hidden | {"range": [-0.3, 10.3]},
        yaxis=hidden | {"range": [-1, 4.9]},
        meta={"kind": "diagram"},
    )


def _parts(cell: Description, numbers: dict[str, float]) -> Iterator[Wire | Node]:
    """The wires and nodes that a cell with these roles has."""

    def told(name: str, value: float | None = None) -> str:
        shown = name.replace("_prev", f"<sub>{_('prev')}</sub>")
        return f"{shown} = <b>{two_decimals(numbers[name] if value is None else value)}</b>"

    has = cell.with_role
    keep, write, reset, show = has("keep"), has("write"), has("reset"), has("show")
    candidate = has("candidate")
    state, before = cell.belt, f"{cell.belt}_prev"
    own = cell.values[state].role
    first: Role = "reset" if reset else "keep" if keep else own
    offered: Role = "candidate" if candidate else own
    yield Wire(first, [(0, BELT), (2 if keep else 0.5, BELT)], told(before), (0.7, 4.35))
    if own == "output":  # the state on the belt is h itself, and so feeds the sums too
        yield Wire(first, [(0.5, BELT), (0.5, BUS), (5.2, BUS)])
    else:
        yield Wire(first, [(0, BUS), (6.9, BUS)], told(f"{HIDDEN}_prev"), (0.7, 0.35))
    kept = numbers[keep] * numbers[before] if keep else 0
    if keep:
        yield from (Node("keep", "σ", (2, GATE)), Node("keep", "×", (2, BELT)))
        yield Wire("keep", [(2, BUS), (2, BELT)], told(keep), (1.35, 2.6))
        yield Wire("keep", [(2, BELT), (5.2, BELT)], told(f"{keep}×{before}", kept), (3.6, 4.35))
        yield Node(own, "+", (5.2, BELT))
    if reset:
        yield Node("reset", "σ", (3.4, 0.7))
        yield Wire("reset", [(3.4, BUS), (3.4, GATE), (5.2, GATE)], told(reset), (4.2, 1.55))
    if write:
        yield Node("write", "σ", (3.7, GATE))
        yield Wire("write", [(3.7, BUS), (3.7, 2.7), (5.2, 2.7)], told(write), (3.1, 2.15))
    elif keep:  # the candidate fills what is not kept
        rest = told(f"1−{keep}", 1 - numbers[keep])
        yield Wire(offered, [(2, 2.7), (5.2, 2.7)], rest, (3.6, 3.05))
    yield Node(offered, "tanh", (5.2, GATE))
    yield Wire(offered, [(5.2, BUS), (5.2, 2.7)], told(candidate) if candidate else "", (5.9, 2))
    if keep or write:
        yield Node(offered, "×", (5.2, 2.7))
    added = told(_("added"), numbers[state] - kept) if keep else ""
    yield Wire(offered, [(5.2, 2.7), (5.2, BELT)], added, (6.2, 3.35))
    yield Wire(own, [(5.2, BELT), (10, BELT)], told(state), (9.2, 4.35))
    if own == "memory":
        yield Node("output", "tanh", (8.3, 3.1))
        yield Wire("output", [(8.3, BELT), (8.3, BUS), (10, BUS)], told(HIDDEN), (9.2, 0.35))
    if show:
        yield from (Node("show", "σ", (6.9, GATE)), Node("show", "×", (8.3, 2)))
        yield Wire("show", [(6.9, BUS), (6.9, 2), (8.3, 2)], told(show), (7.35, 2.35))


def unrolled_chart(layer: LayerTrace, tokens: Sequence[str], unit: int, step: int) -> Figure:
    """A box for each step. They are one cell: every box holds the same weights W."""
    steps = list(window(step, len(tokens), MOST_UNROLLED))
    state, level = state_of(layer), [0] * len(steps)
    between = [t + (0.5 if layer.direction == "forward" else -0.5) for t in steps]
    values = [signed(getattr(layer, state.symbol)[t - 1, unit - 1]) for t in steps]
    arrow = "triangle-right" if layer.direction == "forward" else "triangle-left"
    boxes = {"symbol": "square", "size": 28, "color": "#3d4757", "opacity": 1}
    data = [
        line([steps[0] - 0.5, steps[-1] + 0.5], [0, 0], "", colour_of(state), hoverinfo="skip"),
        labels(between, level, values, colour_of(state), "top center", mode="markers+text")
        | {"marker": {"symbol": arrow, "size": 10, "color": colour_of(state)}},
        labels(steps, level, ["W"] * len(steps), "white", mode="markers+text", marker=boxes),
        labels(steps, [-1] * len(steps), [plain(shorten(tokens[t - 1], 12)) for t in steps]),
    ]
    return figure(
        data,
        (4, 22, 2, 2),
        xaxis={"visible": False, "fixedrange": True, "range": [steps[0] - 0.8, steps[-1] + 0.8]},
        yaxis={"visible": False, "fixedrange": True, "range": [-1.4, 1]},
        shapes=[band(step - 0.4, step + 0.4)],
        meta=picks_along_x("step", step, len(tokens)),
    )


def _wire(wire: Wire, is_reached: bool, is_now: bool) -> dict[str, Any]:
    x, y = zip(*wire.path)
    colour = ROLE_COLOURS[wire.role] if is_reached else faded(GREY, 0.3)
    return line(x, y, "", colour, 4 if is_now else 2, hoverinfo="skip")
