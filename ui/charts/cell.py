"""A cell's diagram with one step's real numbers on its wires, and the same cell unrolled."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from gatelab.engine.messages import _, shorten
from gatelab.engine.recurrent.reading import LayerTrace
from gatelab.ui.charts.belt import state_of
from gatelab.ui.charts.style import COLOURS, GREY, Figure, band, faded, figure, labels, line, plain

Point = tuple[float, float]


class Wire(NamedTuple):
    """Carries the product of `factors`, which is written at `at` from its stage on."""

    stage: int
    path: Sequence[Point]
    factors: str = ""
    at: Point = (0, 0)


class Diagram(NamedTuple):
    nodes: list[tuple[int, str, Point]]  # stage, sign, place
    wires: list[Wire]


BELT, GATE, BUS = 4, 1.2, 0  # heights: the state's belt, the gates, and the line of x and h
DIAGRAMS = {
    "LSTM": Diagram(
        [
            *[(1, "σ", (2, GATE)), (1, "×", (2, BELT))],
            *[(2, "σ", (3.7, GATE)), (2, "tanh", (5.2, GATE)), (2, "×", (5.2, 2.7))],
            *[(3, "+", (5.2, BELT)), (4, "σ", (6.9, GATE)), (4, "tanh", (8.3, 3.1))],
            (4, "×", (8.3, 2)),
        ],
        [
            Wire(1, [(0, BELT), (2, BELT)], "c_prev", (0.7, 4.35)),
            Wire(1, [(0, BUS), (6.9, BUS)], "h_prev", (0.7, 0.35)),
            Wire(1, [(2, BUS), (2, BELT)], "f", (1.35, 2.6)),
            Wire(1, [(2, BELT), (5.2, BELT)], "f c_prev", (3.6, 4.35)),
            Wire(2, [(3.7, BUS), (3.7, 2.7), (5.2, 2.7)], "i", (3.1, 2.15)),
            Wire(2, [(5.2, BUS), (5.2, 2.7)], "g", (5.9, 2)),
            Wire(2, [(5.2, 2.7), (5.2, BELT)], "i g", (6.1, 3.35)),
            Wire(3, [(5.2, BELT), (10, BELT)], "c", (9.2, 4.35)),
            Wire(4, [(8.3, BELT), (8.3, 2)]),
            Wire(4, [(6.9, BUS), (6.9, 2), (8.3, 2)], "o", (7.35, 2.35)),
            Wire(4, [(8.3, 2), (8.3, BUS), (10, BUS)], "h", (9.2, 0.35)),
        ],
    ),
    "GRU": Diagram(
        [
            *[(1, "σ", (2, GATE)), (2, "tanh", (4.3, 2.2)), (3, "σ", (6.3, GATE))],
            *[(3, "×", (6.3, BELT)), (4, "×", (8, 2.7)), (4, "+", (8, BELT))],
        ],
        [
            Wire(1, [(0, BELT), (6.3, BELT)], "h_prev", (0.7, 4.35)),
            Wire(1, [(0.5, BELT), (0.5, BUS), (6.3, BUS)]),
            Wire(1, [(2, BUS), (2, 2.2), (4.3, 2.2)], "r", (2.7, 2.55)),
            Wire(2, [(4.3, BUS), (4.3, 2.7), (8, 2.7)], "n", (5.2, 3.05)),
            Wire(3, [(6.3, BUS), (6.3, BELT)], "z", (5.65, 1.95)),
            Wire(3, [(6.3, BELT), (8, BELT)], "z h_prev", (7.1, 4.6)),
            Wire(4, [(6.3, 1.9), (8, 1.9), (8, 2.7)], "(1−z)", (7.6, 1.55)),
            Wire(4, [(8, 2.7), (8, BELT)], "(1−z) n", (9.1, 3.3)),
            Wire(4, [(8, BELT), (10, BELT)], "h", (9.3, 4.35)),
        ],
    ),
    "RNN": Diagram(
        [(1, "+", (3.5, 2)), (2, "tanh", (6.8, 2))],
        [
            Wire(1, [(0, 2), (3.5, 2)], "h_prev", (1.2, 2.35)),
            Wire(1, [(0.5, BUS), (3.5, BUS), (3.5, 2)]),
            Wire(1, [(3.5, 2), (6.8, 2)], "a", (5.1, 2.35)),
            Wire(2, [(6.8, 2), (10, 2)], "h", (8.8, 2.35)),
        ],
    ),
}
MOST_UNROLLED = 12


def cell_chart(cell: str, numbers: dict[str, float], token: str, stage: int) -> Figure:
    """The wires of later stages are still grey, and those of `stage` are thick."""
    diagram = DIAGRAMS[cell]
    reached = [wire for wire in diagram.wires if wire.factors and wire.stage <= stage]
    stages, signs, places = zip(*diagram.nodes)
    x, y = zip(*places)
    nodes = labels(x, y, signs, "white", mode="markers+text")
    nodes["marker"] = {
        "size": [38 if len(sign) > 1 else 28 for sign in signs],
        "color": ["#3d4757" if s == stage else GREY if s < stage else "#b9bec7" for s in stages],
        "opacity": 1,
    }
    data = [
        line([1, 1], [-0.75, BUS], "", GREY, hoverinfo="skip"),
        labels([1.1], [-0.7], [f"x: {plain(shorten(token, 24))}"], None, "middle right"),
        *(_wire(wire, stage) for wire in diagram.wires),
        nodes,
        labels(
            [wire.at[0] for wire in reached],
            [wire.at[1] for wire in reached],
            [_carried(wire, numbers) for wire in reached],
            [_colour(wire) for wire in reached],
        ),
    ]
    hidden = {"visible": False, "fixedrange": True}
    return figure(
        data,
        (4, 4, 4, 4),
        xaxis=hidden | {"range": [-0.3, 10.3]},
        yaxis=hidden | {"range": [-1, 4.9]},
    )


def unrolled_chart(layer: LayerTrace, tokens: Sequence[str], unit: int, step: int) -> Figure:
    """A box for each step. They are one cell: every box holds the same weights W."""
    first = min(max(step - MOST_UNROLLED // 2, 1), max(len(tokens) - MOST_UNROLLED + 1, 1))
    steps = list(range(first, min(first + MOST_UNROLLED, len(tokens) + 1)))
    state, level = state_of(layer), [0] * len(steps)
    between = [t + (0.5 if layer.direction == "forward" else -0.5) for t in steps]
    values = [f"{getattr(layer, state)[t - 1, unit - 1]:+.2f}" for t in steps]
    arrow = "triangle-right" if layer.direction == "forward" else "triangle-left"
    boxes = {"symbol": "square", "size": 28, "color": "#3d4757", "opacity": 1}
    data = [
        line([first - 0.5, steps[-1] + 0.5], [0, 0], "", COLOURS[state], hoverinfo="skip"),
        labels(between, level, values, COLOURS[state], "top center", mode="markers+text")
        | {"marker": {"symbol": arrow, "size": 10, "color": COLOURS[state]}},
        labels(steps, level, ["W"] * len(steps), "white", mode="markers+text", marker=boxes),
        labels(steps, [-1] * len(steps), [plain(shorten(tokens[t - 1], 12)) for t in steps]),
    ]
    return figure(
        data,
        (4, 4, 2, 2),
        xaxis={"visible": False, "fixedrange": True, "range": [first - 0.8, steps[-1] + 0.8]},
        yaxis={"visible": False, "fixedrange": True, "range": [-1.4, 1]},
        shapes=[band(step - 0.4, step + 0.4)],
        meta={"pick": {"x": "step"}},
    )


def _wire(wire: Wire, stage: int) -> dict[str, Any]:
    colour = _colour(wire) if wire.stage <= stage else faded(GREY, 0.3)
    x, y = zip(*wire.path)
    return line(x, y, "", colour, 4 if wire.stage == stage else 2, hoverinfo="skip")


def _colour(wire: Wire) -> str:
    return COLOURS.get(wire.factors.strip("(1−").partition(" ")[0][:1], GREY)


def _carried(wire: Wire, numbers: dict[str, float]) -> str:
    value = 1.0
    for factor in wire.factors.split():
        value *= 1 - numbers["z"] if factor == "(1−z)" else numbers[factor]
    name = wire.factors.replace(" ", "×").replace("_prev", f"<sub>{_('prev')}</sub>")
    return f"{name} = <b>{value:.2f}</b>"
