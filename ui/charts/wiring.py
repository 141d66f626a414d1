"""A network unrolled over one input. Its boxes, arrows and counts are read off the real model."""

from collections.abc import Sequence, Sized
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from gatelab.engine.messages import _, shorten
from gatelab.engine.networks.network import Network
from gatelab.engine.networks.shapes import EncoderDecoder
from gatelab.engine.networks.stack import Stack
from gatelab.ui.charts.sketch import Sketch
from gatelab.ui.charts.style import (
    BLUE,
    GOLD,
    GREEN,
    GREY,
    PINK,
    PURPLE,
    Figure,
    Point,
    is_wide,
    plain,
)

# x is measured in pixels at the narrowest, and y in rows of boxes, upwards from the inputs at 0.
MOST_STEPS = 20  # of a longer sequence, or of one that does not fit, the middle is left out
LEAST_WRITTEN = 8  # symbols of the answer, before the input gets any room
WIDE, NARROW = 900, 340  # the room on a projector and on a phone
SIDE = 118  # the margin that holds the rows' names
BRIDGE = 90  # between the two halves of a writer
CELL_HEIGHT, FLAT_HEIGHT = 0.56, 0.3


class Gaze(NamedTuple):
    """How much one output attends to each input."""

    output: int  # from 1
    weights: np.ndarray


class Wiring(NamedTuple):
    figure: Figure
    rows: float


def wiring_chart(
    network: Network, inputs: Sequence[str], outputs: Sequence[str], gaze: Gaze | None = None
) -> Wiring:
    """`outputs` is the one answer, an answer for each input, or the written symbols."""
    drawing = _Drawing(network, gaze)
    margins = (SIDE, SIDE if network.plan.writes else 8)
    room = WIDE - sum(margins)
    if network.plan.writes:
        room -= BRIDGE
        left_over = room - _pitch((), outputs, 1) * min(len(outputs), LEAST_WRITTEN)
        for_inputs = min(_pitch(inputs, (), drawing.directions) * len(inputs), left_over)
        drawing.writer(inputs, outputs, for_inputs, room - for_inputs)
    else:
        drawing.reader(inputs, outputs, room)
    return drawing.between(0, drawing.width, margins)


def narrow_wiring_charts(
    network: Network, inputs: Sequence[str], outputs: Sequence[str]
) -> list[Wiring]:
    """For a phone: no names in the margins, and an encoder's decoder in a chart of its own."""
    drawing = _Drawing(network)
    if not network.plan.writes:
        drawing.reader(inputs, outputs, NARROW)
    else:
        bridge = drawing.writer(inputs, outputs, NARROW - BRIDGE / 2, NARROW - BRIDGE)
        halves = (0, bridge + 28), (bridge - BRIDGE / 2, drawing.width)
        if isinstance(network, EncoderDecoder):
            return [drawing.between(left, right, (0, 0)) for left, right in halves]
    return [drawing.between(0, drawing.width, (0, 0))]


def parameter_counts(network: Network) -> dict[str, int]:
    """For each part, under its name in `network.parts`."""
    return {
        name: sum(weights.size for weights in part.named(part.W).values())
        for name, part in network.parts.items()
    }


class _Columns(NamedTuple):
    x: list[float]
    pitch: float


class _Drawing(Sketch):
    def __init__(self, network: Network, gaze: Gaze | None = None) -> None:
        super().__init__()
        self.gaze = gaze
        self.network, self.counts = network, parameter_counts(network)
        self.directions = 1 + network.settings.bidirectional
        self.floor = 1.0 if network.tables else 0.3  # where the first layer's input comes from
        self.storey = self.directions + 0.15 * (self.directions - 1)  # the height of a layer
        self.roof = self.floor + self.storey * len(network.stack.layers)
        self.head, self.answers = self.roof + 0.4, self.roof + 1.15
        self.width = 0.0

    def between(self, left: float, right: float, margins: tuple[int, int]) -> Wiring:
        rows = self.answers + 0.4
        return Wiring(self.figure((left - 2, right), (-0.35, rows), margins), rows)

    def reader(self, inputs: Sequence[str], outputs: Sequence[str], room: float) -> None:
        each_step = self.network.plan.shape != "last"
        columns = self._columns(inputs, outputs, self.directions, room)
        self._inputs(columns, inputs, "embedding", "left")
        self._layers(self.network.stack, columns, "", "left", each_step)
        if not each_step:
            for end in self._ends(columns, len(self.network.stack.layers) - 1):
                top = (end[0], end[1] + CELL_HEIGHT / 2)
                self.wire(top, (end[0], self.roof), (columns.x[-1], self.roof))
            columns = columns._replace(x=columns.x[-1:])
        self._outputs(columns, outputs, "left")

    def writer(
        self, inputs: Sequence[str], outputs: Sequence[str], to_read: float, to_write: float
    ) -> float:
        """Each half in the room that it is given. Returns the x of the context vector."""
        network, layers = self.network, range(len(self.network.stack.layers))
        columns = reading = self._columns(inputs, (), self.directions, to_read)
        bridge = self.width + BRIDGE / 2
        if isinstance(network, EncoderDecoder):
            self._inputs(columns, inputs, "embedding", "left")
            self._layers(network.encoder, columns, "", "left", False)
            self._hand_over(columns, bridge)
            self.margin_note("left", self.answers, f"<b>{_('encoder')}</b>", BLUE)
        else:
            self._start(columns, inputs, bridge)
        self.width += BRIDGE
        read = [_("start"), *outputs[:-1]]
        columns = self._columns(read, outputs, 1, to_write)
        self._inputs(columns, ["", *read[1:]], "decoder.embedding", "right", GREY)
        self.text((columns.x[0] - 6, 0), read[0], GREY)  # it is wider than its column
        self._layers(network.stack, columns, "decoder.", "right", True)
        self._outputs(columns, outputs, "right")
        self._feed_back(columns)
        if self.gaze:
            self._attend(
                self.gaze, reading, columns.x[_column(self.gaze.output - 1, outputs, columns)]
            )
        self.margin_note("right", self.answers, f"<b>{_('decoder')}</b>", GREEN)
        for layer in layers:
            y = self._middle(layer)
            self.box((bridge, y), 36, 0.8, PINK, ", ".join(network.cell.about.states))
            self.arrow((bridge + 18, y), (columns.x[0] - self._cell_width(columns, 1) / 2, y))
        if not self.gaze:  # whose lines pass here
            self.text((bridge, self.head + 0.25), _("context vector").replace(" ", "<br>"), PINK)
        return bridge

    def _columns(
        self, below: Sequence[str], above: Sequence[str], directions: int, room: float
    ) -> _Columns:
        """The next stretch of the picture: as many timesteps as fit, each as wide as its words."""
        pitch = _pitch(below, above, directions)
        count = min(len(below), MOST_STEPS, max(round(room / pitch), 3))
        self.width += pitch * count
        return _Columns((self.width - pitch * (np.arange(count)[::-1] + 0.5)).tolist(), pitch)

    def _inputs(
        self, columns: _Columns, texts: Sequence[str], table: str, side: str, colour: Any = None
    ) -> None:
        for x, text in zip(columns.x, _abridged(texts, len(columns.x))):
            self.text((x, 0), text, colour)
            if table in self.counts:
                self.arrow((x, 0.3), (x, self.floor - FLAT_HEIGHT))
                self.box((x, self.floor - FLAT_HEIGHT / 2), columns.pitch * 0.4, FLAT_HEIGHT, GREY)
        if table in self.counts:
            self._name(side, self.floor - 0.3, _("embedding"), table, GREY)

    def _layers(self, stack: Stack, columns: _Columns, prefix: str, side: str, up: bool) -> None:
        """With `up`, the last layer too passes its h upwards at every step."""
        for layer, cells in enumerate(stack.layers):
            width = self._cell_width(columns, len(cells))
            below, above = (self.floor + self.storey * k for k in (layer, layer + 1))
            for direction, cell in enumerate(cells):
                colour = GREEN if prefix else (BLUE, GOLD)[direction]
                places = self._places(columns, layer, direction, len(cells))
                for column, (x, y) in zip(columns.x, places):
                    self.box((x, y), width, CELL_HEIGHT, colour)
                    self.arrow((column, below), (x, below), (x, y - CELL_HEIGHT / 2))
                    if up or cells is not stack.layers[-1]:
                        self.wire((x, y + CELL_HEIGHT / 2), (x, above - 0.1), (column, above))
                for (left, y), (right, _y) in pairwise(places):
                    ends = [(left + width / 2, y), (right - width / 2, y)]
                    self.arrow(*ends[:: -1 if direction else 1], colour=colour)
                name = f"{type(cell).__name__} {cell.hidden} {'→←'[direction]}"
                part = f"{prefix}layer{layer + 1}.{('forward', 'backward')[direction]}"
                self._name(side, places[0][1], name, part, colour)

    def _outputs(self, columns: _Columns, texts: Sequence[str], side: str) -> None:
        for x, text in zip(columns.x, _abridged(texts, len(columns.x))):
            self.arrow((x, self.roof), (x, self.head - FLAT_HEIGHT / 2))
            self.box((x, self.head), columns.pitch * 0.4, FLAT_HEIGHT, GREY)
            self.arrow((x, self.head + FLAT_HEIGHT / 2), (x, self.answers - 0.28))
            self.text((x, self.answers), f"<b>{text}</b>")
        self._name(
            side,
            self.head,
            _("linear") if self.network.plan.numeric else _("linear, softmax"),
            "head",
            GREY,
        )

    def _hand_over(self, columns: _Columns, bridge: float) -> None:
        half = self._cell_width(columns, self.directions) / 2
        for layer in range(len(self.network.stack.layers)):
            (x, y), *backward = self._ends(columns, layer)
            goal = (bridge - 18, self._middle(layer))
            self.arrow((x + half, y), (bridge - 32, y), (bridge - 32, goal[1]), goal, colour=BLUE)
            for x, y in backward:  # it ends at the first token, so its state goes back over the top
                over = [(x - half, y), (0, y), (0, y + 0.42), (bridge - 32, y + 0.42)]
                self.arrow(*over, (bridge - 32, goal[1]), goal, colour=GOLD)

    def _attend(self, gaze: Gaze, columns: _Columns, output: float) -> None:
        """A line from the output's head to the encoder above each input that it looks at."""
        places = [_column(k, gaze.weights, columns) for k in range(len(gaze.weights))]
        top = self._middle(len(self.network.stack.layers) - 1) + self.storey / 2 - 0.2
        for x, weight in zip(columns.x, np.bincount(places, np.nan_to_num(gaze.weights)).tolist()):
            if weight > 0.02:
                bend = ((3 * x + output) / 4, self.head + 0.2)
                self.beam((x, top), bend, (output, self.head), colour=PURPLE, strength=weight)

    def _start(self, columns: _Columns, inputs: Sequence[str], bridge: float) -> None:
        x, y = columns.x[0], self._middle(0)
        self.text((x, 0), _abridged(inputs)[0])
        self.arrow((x, 0.3), (x, y - CELL_HEIGHT / 2))
        self.box((x, y), 22, CELL_HEIGHT, GREY)
        self._name("left", y, _("linear"), "start", GREY)
        for height in map(self._middle, range(len(self.network.stack.layers))):
            self.arrow((x + 11, y), (bridge - 32, y), (bridge - 32, height), (bridge - 18, height))

    def _feed_back(self, columns: _Columns) -> None:
        """Each written symbol is the next timestep's input."""
        half = columns.pitch / 2
        for x in columns.x[:-1]:
            top, bottom = self.answers - 0.3, 0.3
            self.dotted((x, top), (x + half, top - 0.2), (x + half, 0.5), (x + 2 * half, bottom))

    def _places(self, columns: _Columns, layer: int, direction: int, count: int) -> list[Point]:
        """Two directions stand side by side, so that each has a clear way up."""
        shift = (direction - (count - 1) / 2) * columns.pitch * 0.42
        y = self._middle(layer) + direction - (count - 1) / 2
        return [(x + shift, y) for x in columns.x]

    def _ends(self, columns: _Columns, layer: int) -> list[Point]:
        """The cell at which each direction finishes reading."""
        return [
            self._places(columns, layer, direction, self.directions)[0 if direction else -1]
            for direction in range(self.directions)
        ]

    def _middle(self, layer: int) -> float:
        return self.floor + self.storey * (layer + 0.5) + 0.1

    def _cell_width(self, columns: _Columns, directions: int) -> float:
        return columns.pitch * (0.5 if directions == 1 else 0.36)

    def _name(self, side: str, y: float, name: str, part: str, colour: str) -> None:
        size = _("{count:,} parameters", count=self.counts[part])
        self.margin_note(side, y, f"{name}<br>{size}", colour)


def _pitch(below: Sequence[str], above: Sequence[str], directions: int) -> float:
    longest = max(map(_text_width, _abridged(below)[len(below) > 1 :] + _abridged(above)))
    return max(longest + 6, 23 * directions)


def _abridged(texts: Sequence[str], most: int = MOST_STEPS) -> list[str]:
    first, last = most // 2, (most - 1) // 2
    shown = [*texts[:first], "…", *texts[-last:]] if len(texts) > most else texts
    return [plain(shorten(text, 14)) for text in shown]


def _column(place: int, sequence: Sized, columns: _Columns) -> int:
    """Where a timestep is drawn, which may be under the … of an abridged sequence."""
    count = len(columns.x)
    return min(place, max(count // 2, place - len(sequence) + count))


def _text_width(text: str) -> float:
    return sum(13 if is_wide(letter) else 6.5 for letter in text)
