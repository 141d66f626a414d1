"""The parts of the belt's picture that are the same both ways: cells, wires, dials and the band.

Along x, timestep t has its cell at t and its crate just after. y is in pixels from the belt.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gatelab.engine.cells.values import HIDDEN, Role, Value
from gatelab.engine.learning import Array
from gatelab.engine.recurrent.reading import LayerTrace
from gatelab.ui.charts.style import (
    GREEN,
    GREY,
    HIGHLIGHT,
    PAPER,
    ROLE_COLOURS,
    SLATE,
    colour_of,
    faded,
    labels,
    line,
)

Trace = dict[str, Any]

# Places within a timestep
BOX, CRATE, TAP = (-0.47, 0.25), 0.39, -0.43
COLUMNS: dict[Role, float] = {"keep": -0.31, "write": -0.1, "reset": -0.1, "show": 0.11}
# Heights
BAND, FIRST_DIAL, LAST_DIAL, BUS, FLOOR, INPUT = 8, -40, -98, -124, -132, -150
TOP, BOTTOM = 96, -178
MOST_ROOMY = 6  # timesteps; more are drawn closer together, with fewer words
ROOMY_PITCH, CLOSE_PITCH = 106, 64  # the fewest pixels for a timestep
CIRCLE = np.linspace(0, 2 * np.pi, 25)


@dataclass(frozen=True)
class Machine:
    layer: LayerTrace
    unit: int
    steps: Array  # those that are drawn, from 1
    forced: Collection[tuple[str, int]] = ()  # gates and timesteps

    @property
    def heading(self) -> int:
        """A layer that reads backward is drawn mirrored."""
        return 1 if self.layer.direction == "forward" else -1

    @property
    def is_roomy(self) -> bool:
        return len(self.layer.h) <= MOST_ROOMY

    @property
    def pitch(self) -> int:
        return ROOMY_PITCH if self.is_roomy else CLOSE_PITCH

    @cached_property
    def dials(self) -> dict[Value, float]:
        """The gates, each with the height of its row."""
        gates = [v for role in COLUMNS for v in self.layer.cell.about.shown if v.role == role]
        rows = np.linspace(FIRST_DIAL, LAST_DIAL, len(gates)).round().tolist()
        return dict(zip(gates, rows))

    @property
    def radius(self) -> int:
        return 14 if self.is_roomy and len(self.dials) < 4 else 10

    def at(self, offset: float) -> Array:
        return self.steps + self.heading * offset

    def cells(self, picked: int | None) -> list[Trace]:
        left, right = self.at(BOX[0]), self.at(BOX[1])
        here, top = self.steps == picked, 50 if self.is_roomy else TOP - 1
        edge = ROLE_COLOURS["candidate"] if self.is_roomy else None  # it would cross the numbers
        return [
            filled(boxes(left[~here], right[~here], FLOOR, top), faded(GREY, 0.07)),
            filled(boxes(left[here], right[here], FLOOR, top), HIGHLIGHT, edge),
        ]

    def wires(self, h_colour: str) -> list[Trace]:
        """x and h meet on a line under the dials. Where h rides the belt, it is tapped from it."""
        middle = COLUMNS["write"]
        h: list[list[tuple[float, float]]]
        feeds = [[(middle, INPUT + 11), (middle, BUS)]]
        if not any(COLUMNS[gate.role] == middle for gate in self.dials):
            feeds.append([(middle, BUS), (middle, 0)])
        if self.layer.cell.about.belt == HIDDEN:
            h = [[(TAP, 0), (TAP, BUS), (middle, BUS)]]
        else:  # it leaves the belt, passes any gate that is in its way, and goes to the next cell
            out, shows = COLUMNS["show"], [y for v, y in self.dials.items() if v.role == "show"]
            top = min(shows) - self.radius if shows else 0
            h = [[(out, top), (out, BUS), (1 + middle, BUS)]]
            feeds.append([(COLUMNS["keep"], BUS), (middle, BUS)])
        return [stroked(self._repeat(feeds), GREY), stroked(self._repeat(h), h_colour, 2)]

    def dial(self, gate: Value, colour: str | None = None) -> Trace:
        """A gate's wire and dials. The wire and the rim go out and back, so only wedges fill.

        `customdata` is each point's centre, about which the browser keeps the dials round.
        """
        radius, row = self.radius, self.dials[gate]
        opening = np.nan_to_num(getattr(self.layer, gate.symbol)[self.steps - 1, self.unit - 1])
        in_column = [y for v, y in self.dials.items() if COLUMNS[v.role] == COLUMNS[gate.role]]
        top = min([y - radius for y in in_column if y > row], default=0)
        bottom = BUS if row == min(in_column) and gate.role != "show" else row - radius
        rim = np.exp(1j * np.concatenate([CIRCLE, CIRCLE[::-1]])) * radius
        # As complex numbers: up is real and right is imaginary, so a dial opens clockwise.
        wires = [top - row, radius, np.nan, -radius, bottom - row, np.nan]
        fixed = np.tile(np.concatenate([wires, rim, [np.nan, 0]]), (len(opening), 1))
        wedge = np.exp(1j * opening[:, None] * CIRCLE) * radius
        points = np.hstack([fixed, wedge, np.full((len(opening), 1), np.nan)])
        centres = np.repeat(self.at(COLUMNS[gate.role]), points.shape[1]).round(2)
        x, y = centres + points.imag.ravel() / self.pitch, row + points.real.ravel()
        colour = colour or colour_of(gate)
        return filled((x.round(4), y.round(1)), colour, colour) | {"customdata": centres}

    def band(self, way: int) -> list[Trace]:
        """Arrows among its rollers show which way it runs."""
        ends = [self.steps[0] - 0.6, self.steps[-1] + 0.6]
        belt = line(ends, [0, 0], "", SLATE, 2 * BAND, hoverinfo="skip", mode="lines+markers")
        belt["marker"] = {"size": 2 * BAND, "color": SLATE}
        offsets = (0.05, 0.22, 0.56) if self.is_roomy else (0.16,)
        rollers = np.concatenate([ends, *map(self.at, offsets)])
        x = np.append(rollers, self.at(CRATE)).round(2)
        arrow = "triangle-right" if way > 0 else "triangle-left"
        symbols = ["circle"] * len(rollers) + [arrow] * len(self.steps)
        marker = {"size": BAND, "color": faded(PAPER, 0.75), "symbol": symbols}
        return [belt, line(x, 0 * x, "", None, mode="markers", marker=marker, hoverinfo="skip")]

    def junctions(self) -> Trace:
        """× where the load is scaled and + where it is added to; = where it is simply replaced."""
        keep = next((gate for gate in self.dials if gate.role == "keep"), None)
        kinds = [("×", "keep", colour_of(keep)), ("+", "write", GREEN)] if keep else []
        signs, roles, colours = zip(*kinds or [("=", "write", GREEN)])
        x = np.concatenate([self.at(COLUMNS[role]) for role in roles]).round(2)
        texts = np.repeat([f"<b>{sign}</b>" for sign in signs], len(self.steps)).tolist()
        inks = np.repeat(colours, len(self.steps)).tolist()
        size = 22 if self.is_roomy else 15
        marker = {"size": size, "color": PAPER, "opacity": 1, "line": {"color": inks, "width": 2}}
        return labels(x, np.zeros(len(x)), texts, inks, mode="markers+text", marker=marker)

    def locks(self) -> list[Trace]:
        """A square round each dial that is forced."""
        places = [
            (t + self.heading * COLUMNS[gate.role], row)
            for gate, row in self.dials.items()
            for t in self.steps.tolist()
            if (gate.symbol, t) in self.forced
        ]
        if not places:
            return []
        x, y = zip(*places)
        marker = {"symbol": "square-open", "size": 2 * self.radius + 6, "line": {"width": 2}}
        return [line(x, y, "", None, mode="markers", marker=marker, hoverinfo="skip")]

    def _repeat(self, paths: Iterable[Sequence[tuple[float, float]]]) -> tuple[Array, Array]:
        """The same paths in every timestep."""
        x, y = np.array([point for path in paths for point in (*path, (np.nan, np.nan))]).T
        return (self.steps[:, None] + self.heading * x).ravel().round(2), np.tile(
            y, len(self.steps)
        )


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
