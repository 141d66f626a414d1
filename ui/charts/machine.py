"""The parts of the belt's picture that are the same both ways: cells, wires, dials and the band.

Along x, timestep t has its cell at t and its crate just after. y is in pixels from the belt.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from gatelab.engine.cells.values import HIDDEN, Role, Value
from gatelab.engine.learning import Array
from gatelab.engine.recurrent.reading import LayerTrace
from gatelab.ui.charts.loads import keep_gate
from gatelab.ui.charts.style import (
    GREEN,
    GREY,
    HIGHLIGHT,
    PAPER,
    ROLE_COLOURS,
    SLATE,
    Trace,
    colour_of,
    faded,
    labels,
    line,
)

# Places within a timestep
BOX, CRATE, TAP = (-0.47, 0.25), 0.39, -0.43
COLUMNS: dict[Role, float] = {"keep": -0.31, "write": -0.1, "reset": -0.1, "show": 0.11}
# Heights
TOP, BAND, FIRST_DIAL, LAST_DIAL = 96, 8, -40, -98
# The picture is lettered for three widths of a timestep, and the browser shows the one that fits.
Size = Literal["roomy", "close", "tiny"]
LEAST_PITCH: dict[Size, int] = {"roomy": 106, "close": 64, "tiny": 45}  # pixels
PITCH = 120  # where no browser fits it
SHRINKS: dict[str, Any] = {"hoverinfo": "skip", "meta": {"shrinks": True}}  # as the dials do
CIRCLE = np.linspace(0, 2 * np.pi, 25)


@dataclass(frozen=True)
class Machine:
    layer: LayerTrace
    unit: int
    steps: Array  # those that are drawn, from 1
    picked: int | None
    upto: int | None  # the timestep that a moving load is passing through
    runs_back: bool
    scale: float  # pixels for a load of 1
    has_dials: bool = True

    @property
    def heading(self) -> int:
        """A layer that reads backward is drawn mirrored."""
        return 1 if self.layer.direction == "forward" else -1

    @property
    def way(self) -> int:
        """That the load travels: 1 is to the right."""
        return -self.heading if self.runs_back else self.heading

    @property
    def arrived(self) -> Array:
        """The timesteps whose crates are there."""
        steps = self.steps
        return steps if self.upto is None else steps[self.way * steps < self.way * self.upto]

    @property
    def bus(self) -> int:
        """The height of the line on which x and h meet."""
        return -124 if self.has_dials else -48

    @property
    def input(self) -> int:
        return self.bus - 26

    @property
    def bottom(self) -> int:
        return self.input - 28

    @cached_property
    def dials(self) -> dict[Value, float]:
        """The gates, each with the height of its row."""
        shown = self.layer.cell.about.shown if self.has_dials else []
        gates = [value for role in COLUMNS for value in shown if value.role == role]
        return dict(zip(gates, np.linspace(FIRST_DIAL, LAST_DIAL, len(gates)).round().tolist()))

    @property
    def radius(self) -> int:
        return 14 if len(self.dials) < 4 else 9

    def at(self, offset: float) -> Array:
        return self.steps + self.heading * offset

    def cells(self, size: Size) -> list[Trace]:
        """Each reaches up round its words. Among close numbers, an edge would cross them."""
        left, right, here = self.at(BOX[0]), self.at(BOX[1]), self.steps == self.picked
        top, edge = (50, ROLE_COLOURS["candidate"]) if size == "roomy" else (TOP - 1, None)
        return [
            filled(boxes(left[~here], right[~here], self.bus - 8, top), faded(GREY, 0.07)),
            filled(boxes(left[here], right[here], self.bus - 8, top), HIGHLIGHT, edge),
        ]

    def wires(self, h_colour: str) -> list[Trace]:
        """Those that pass no dial. Where h rides the belt, it is tapped from it."""
        middle, out, bus = COLUMNS["write"], COLUMNS["show"], float(self.bus)
        gated = {COLUMNS[gate.role] for gate in self.dials}
        feeds = [[(middle, self.input + 11), (middle, bus if middle in gated else 0)]]
        if self.layer.cell.about.belt == HIDDEN:
            h = [[(TAP, 0), (TAP, bus), (middle, bus)]]
        else:
            h = [[(out, bus if out in gated else 0), (out, bus), (1 + middle, bus)]]
            feeds.append([(COLUMNS["keep"], bus), (middle, bus)])
        return [stroked(self._repeat(feeds), GREY), stroked(self._repeat(h), h_colour, 2)]

    def dial(self, gate: Value) -> list[Trace]:
        """A gate's wires and rims, and then the wedges that show how far it is open."""
        radius, row = self.radius, self.dials[gate]
        opening = np.nan_to_num(getattr(self.layer, gate.symbol)[self.steps - 1, self.unit - 1])
        in_column = [y for v, y in self.dials.items() if COLUMNS[v.role] == COLUMNS[gate.role]]
        top = min([y - radius for y in in_column if y > row], default=0)
        bottom = self.bus if row == min(in_column) else row - radius
        # As complex numbers: up is real and right is imaginary, so a dial opens clockwise.
        wires = [top - row, radius, np.nan, -radius, bottom - row, np.nan]
        rim = np.concatenate([wires, np.exp(1j * CIRCLE) * radius, [np.nan]])
        wedges = np.exp(1j * opening[:, None] * CIRCLE) * radius
        wedges = np.hstack([0 * opening[:, None], wedges, np.full((len(opening), 1), np.nan)])

        def placed(points: Array) -> tuple[Array, Array]:
            x = self.at(COLUMNS[gate.role])[:, None] + points.imag / PITCH
            return x.ravel().round(3), np.resize(row + points.real, x.size).round(1)

        # On the way back, only the gate that keeps acts on the belt.
        colour = faded(GREY, 0.6) if self.runs_back and gate.role != "keep" else colour_of(gate)
        # The browser keeps the dials round about these centres.
        centres = {"column": self.heading * COLUMNS[gate.role], "row": row, "radius": radius}
        traces = stroked(placed(rim), colour), filled(placed(wedges), colour, colour)
        return [trace | {"meta": centres} for trace in traces]

    def band(self) -> list[Trace]:
        """Arrows among its rollers show which way it runs."""
        ends = [self.steps[0] - 0.6, self.steps[-1] + 0.6]
        belt = line(ends, [0, 0], "", SLATE, 2 * BAND, hoverinfo="skip", mode="lines+markers")
        belt["marker"] = {"size": 2 * BAND, "color": SLATE}
        rollers = np.concatenate([ends, self.at(0.05), self.at(0.22)])
        x = np.append(rollers, self.at(CRATE)).round(2)
        arrow = "triangle-right" if self.way > 0 else "triangle-left"
        symbols = ["circle"] * len(rollers) + [arrow] * len(self.steps)
        marker = {"size": BAND, "color": faded(PAPER, 0.75), "symbol": symbols}
        return [belt, line(x, 0 * x, "", None, mode="markers", marker=marker, **SHRINKS)]

    def junctions(self) -> Trace:
        """× where the load is scaled and + where it is added to; = where it is simply replaced."""
        keep = keep_gate(self.layer)
        kinds = [("×", "keep", colour_of(keep)), ("+", "write", GREEN)] if keep else []
        signs, roles, colours = zip(*kinds or [("=", "write", GREEN)])
        x = np.concatenate([self.at(COLUMNS[role]) for role in roles]).round(2)
        texts = np.repeat([f"<b>{sign}</b>" for sign in signs], len(self.steps)).tolist()
        inks = np.repeat(colours, len(self.steps)).tolist()
        marker = {"size": 22, "color": PAPER, "opacity": 1, "line": {"color": inks, "width": 2}}
        return labels(
            x, np.zeros(len(x)), texts, inks, mode="markers+text", marker=marker, **SHRINKS
        )

    def locks(self, forced: Collection[tuple[str, int]]) -> list[Trace]:
        """A square round each dial that is forced."""
        places = [
            (t + self.heading * COLUMNS[gate.role], row)
            for gate, row in self.dials.items()
            for t in self.steps.tolist()
            if (gate.symbol, t) in forced
        ]
        if not places:
            return []
        x, y = zip(*places)
        marker = {"symbol": "square-open", "size": 2 * self.radius + 6, "line": {"width": 2}}
        return [line(x, y, "", None, mode="markers", marker=marker, **SHRINKS)]

    def _repeat(self, paths: Iterable[Sequence[tuple[float, float]]]) -> tuple[Array, Array]:
        """The same paths in every timestep."""
        x, y = np.array([point for path in paths for point in (*path, (np.nan, np.nan))]).T
        places = self.steps[:, None] + self.heading * x
        return places.ravel().round(2), np.tile(y, len(self.steps))


def boxes(left: Any, right: Any, low: Any, high: Any) -> tuple[Array, Array]:
    """Rectangles as one path with gaps."""
    left, right, low, high, gap = np.broadcast_arrays(left, right, low, high, np.nan)
    x = np.stack([left, right, right, left, left, gap], axis=1)
    y = np.stack([low, low, high, high, low, gap], axis=1)
    return x.ravel().round(3), y.ravel().round(1)


def stroked(
    path: tuple[Array, Array], colour: str, width: float = 1.5, dash: str = "solid"
) -> Trace:
    return line(*path, "", colour, width, dash, hoverinfo="skip")


def filled(path: tuple[Array, Array], colour: str, edge: str | None = None) -> Trace:
    outline = stroked(path, edge or colour, 1.5 if edge else 0)
    return outline | {"fill": "toself", "fillcolor": colour}
