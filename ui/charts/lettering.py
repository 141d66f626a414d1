"""The words on the belt's picture: on its cells and crates, at its left, and at its end."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from gatelab.engine.cells.values import HIDDEN
from gatelab.engine.learning import Array
from gatelab.engine.messages import _, shorten
from gatelab.ui.charts.loads import Loads, keep_gate, state_of
from gatelab.ui.charts.machine import BAND, COLUMNS, CRATE, TOP, Machine, Size
from gatelab.ui.charts.style import GREY, PAPER, Trace, colour_of, labels, name_of, plain, tinted

LONGEST_TOKEN: dict[Size, int] = {"roomy": 16, "close": 9, "tiny": 7}  # characters


class Ending(NamedTuple):
    """What stands at the end of the belt, and stays in view."""

    text: str
    favours: tuple[str, str] | None = None  # what a positive and a negative load speak for


class Beside(NamedTuple):
    """Marks to compare the crates with, a row of words under the input, or both."""

    name: str
    values: Array | None
    texts: Sequence[str] = ()


def words(
    machine: Machine, loads: Loads, tokens: Sequence[str], beneath: Sequence[str], size: Size
) -> Trace:
    """All the text in one trace, which redraws much faster than several."""
    middle, crate = machine.heading * COLUMNS["write"], machine.heading * CRATE
    h = f"{HIDDEN} ▸" if machine.way > 0 else f"◂ {HIDDEN}"
    arrived = set(machine.arrived.tolist())
    placed: list[tuple[float, float, str]] = []
    for t in machine.steps.tolist():
        token = _token(tokens[t - 1], size)
        placed.append((t + middle, machine.input, token if size == "tiny" else f"<b>{token}</b>"))
        if t in arrived:
            height = max(loads.whole[t - 1], loads.carried[t - 1], 0) * machine.scale
            text = tinted(f"<b>{loads.texts[t - 1]}</b>", loads.colours[0])
            placed.append((t + crate, BAND + 10 + np.nan_to_num(height), text))
        if t in arrived or t == machine.picked:
            notes = loads.notes[t - 1]
            if size == "roomy":
                placed.append((t + middle, 31, "<br>".join(notes.full)))
            else:  # above the tallest crate's number
                is_brief = size == "tiny" and t != machine.picked
                text = notes.brief if is_brief else "".join(notes.full[:1])
                placed.append((t + middle, TOP - 11, text))
        if size == "roomy" and machine.layer.cell.about.belt != HIDDEN:
            placed.append((t + crate, machine.bus + 10, tinted(h, loads.h_colour)))
        if beneath or t == machine.picked:
            text = _token(beneath[t - 1], size) if beneath else _("timestep {step}", step=t)
            placed.append((t + middle, machine.input - 18, text))
    x, y, texts = zip(*placed)
    return labels(np.round(x, 2), np.round(y), texts)


def row_labels(machine: Machine, loads: Loads, beside: Beside | None) -> list[tuple[Any, ...]]:
    """The heights of the labels on the left, the labels, and the symbols that a phone shows."""
    colour, state = loads.colours[0], state_of(machine.layer).symbol
    key = [f"{name} {tinted('■', ink)}" for name, ink in zip(loads.parts, loads.colours)]
    key.append(f"{_('cancelled')} {tinted('⬚', loads.colours[1])}")
    if not keep_gate(machine.layer):  # each crate is of one piece
        key = []
    if beside and not beside.texts:
        key[2:] = [f"{beside.name} ◆"]  # there is room for three lines
    rows = [
        (66, "<br>".join(key), ""),
        (6, tinted(loads.title, colour), tinted("d" * loads.is_gradient + state, colour)),
        *(
            (y, tinted(name_of(gate), colour_of(gate)), tinted(gate.symbol, colour_of(gate)))
            for gate, y in machine.dials.items()
        ),
        (machine.bus + 3, _("(full is open)") if machine.dials else "", ""),
        (machine.input, f"<b>{_('input')} x</b>", "x"),
    ]
    if beside and beside.texts:
        mark = "" if beside.values is None else " ◆"
        rows.append((machine.input - 18, beside.name + mark, mark or "→"))
    return list(zip(*rows))


def at_the_end(machine: Machine, ending: Ending) -> list[dict[str, Any]]:
    """Annotations in the margin, which scrolling the belt leaves where they are."""
    place = {"xref": "paper", "x": 1, "xanchor": "left", "xshift": 2, "showarrow": False}
    box = {"bordercolor": GREY, "borderwidth": 2, "borderpad": 4, "bgcolor": PAPER}
    sides = zip((BAND, -BAND), ("bottom", "top"), ending.favours or ())
    return [
        place | box | {"y": machine.input, "yanchor": "bottom", "text": ending.text},
        *(
            place | {"y": y, "yanchor": side, "text": text, "align": "left", "xshift": 8}
            for y, side, text in sides
        ),
    ]


def _token(text: str, size: Size) -> str:
    return plain(shorten(text, LONGEST_TOKEN[size]))
