"""Boxes, arrows and words, gathered into a few traces so that a diagram redraws quickly."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.polynomial.polynomial import polyfit, polyval

from gatelab.ui.charts.style import FIXED, GREY, Figure, Point, faded, figure, labels, line, tinted

GAP = (None, None)  # lifts the pen


class Sketch:
    def __init__(self) -> None:
        self._boxes: list[tuple[float, float, float, float, str]] = []
        self._paths: dict[tuple[str, str], list[Any]] = defaultdict(list)
        self._tips: list[tuple[float, float, str, str]] = []
        self._texts: dict[str | None, list[tuple[float, float, str]]] = defaultdict(list)
        self._beams: list[dict[str, Any]] = []
        self._notes: dict[str, dict[float, str]] = {"left": {}, "right": {}}

    def box(self, centre: Point, width: float, height: float, colour: str, text: str = "") -> None:
        self._boxes.append((centre[0], centre[1] - height / 2, width, height, colour))
        if text:
            self.text(centre, text)

    def wire(self, *points: Point, colour: str = GREY) -> None:
        self._paths[colour, "solid"] += [*points, GAP]

    def dotted(self, *points: Point) -> None:
        self._paths[faded(GREY, 0.55), "dot"] += [*points, GAP]

    def beam(self, *points: Point, colour: str, strength: float) -> None:
        """A curve through three points, as thick and as dark as it is strong, from 0 to 1."""
        x, y = polyval(np.linspace(0, 1, 15), polyfit([0, 0.5, 1], points, 2)).round(3).tolist()
        self._beams.append(line(x, y, "", faded(colour, 0.35 + 0.6 * strength), 1 + 6 * strength))

    def arrow(self, *points: Point, colour: str = GREY) -> None:
        """Its last stretch must run up, left or right."""
        (before, _y), (x, y) = points[-2:]
        heading = "up" if x == before else "right" if x > before else "left"
        self.wire(*points, colour=colour)
        self._tips.append((x, y, f"arrow-{heading}", colour))

    def text(self, place: Point, text: str, colour: str | None = None) -> None:
        self._texts[colour].append((*place, text))

    def margin_note(self, side: str, y: float, text: str, colour: str) -> None:
        self._notes[side][y] = tinted(text, colour)

    def figure(self, across: Point, span: Point, margins: tuple[int, int]) -> Figure:
        """`across` is the range of x, and `span` of y. Without margins there are no notes."""
        data = [self._box_trace(), *self._path_traces(), self._tip_trace(), *self._text_traces()]
        return figure(
            data + self._beams,
            (*margins, 2, 2),
            xaxis={"range": across, "visible": False, "fixedrange": True},
            yaxis=self._axis("left", span) | {"visible": margins[0] > 0},
            yaxis2=self._axis("right", span) | {"overlaying": "y", "visible": margins[1] > 0},
            barmode="overlay",
            hovermode=False,
            meta={"kind": "diagram"},
        )

    def _box_trace(self) -> dict[str, Any]:
        x, base, width, height, colours = zip(*self._boxes)
        edge = {"color": colours, "width": 1.5}
        marker = {"color": [faded(c, 0.25) for c in colours], "line": edge, "cornerradius": 4}
        return {"type": "bar", "x": x, "base": base, "y": height, "width": width, "marker": marker}

    def _path_traces(self) -> Iterator[dict[str, Any]]:
        for (colour, dash), points in self._paths.items():
            x, y = zip(*points)
            yield line(x, y, "", colour, 1.2 if colour == GREY or dash == "dot" else 2, dash)

    def _text_traces(self) -> Iterator[dict[str, Any]]:
        for colour, placed in self._texts.items():
            x, y, texts = zip(*placed)
            yield labels(x, y, texts, colour)

    def _tip_trace(self) -> dict[str, Any]:
        x, y, symbols, colours = zip(*self._tips)
        marker = {"symbol": symbols, "color": colours, "size": 7}
        tips = {"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": marker}
        return tips | {"yaxis": "y2"}  # Plotly draws an axis only if some trace is on it

    def _axis(self, side: str, span: tuple[float, float]) -> dict[str, Any]:
        notes = self._notes[side]
        ticks = {"tickvals": list(notes), "ticktext": list(notes.values()), "side": side}
        return {"range": span, **FIXED, **ticks}
