"""One step's equations, with the real numbers in them."""

import re
from typing import Any

from gatelab.engine.cells import Cell
from gatelab.engine.messages import _, shorten
from gatelab.engine.recurrent.reading import LayerTrace
from gatelab.ui.charts.style import colour_of
from gatelab.ui.live.html import Html, coloured, join, strip, tag
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.inspection import Inspection


def equations(scene: Scene, inspection: Inspection, *more: Any) -> Html:
    cell = scene.network.cell
    numbers = step_numbers(inspection.layer, inspection.step, inspection.unit)
    lines = {
        name: with_numbers(cell, name, numbers, is_forced(inspection, name))
        for name in cell.about.equations
    }
    states = [lines.pop(name) for name in reversed(cell.about.states) if name in lines]
    return strip(
        tag("div", tag("b", step_name(inspection)), states, *more, cls="bar formulas"),
        tag("div", list(lines.values()), cls="bar formulas note") if lines else None,
    )


def step_name(inspection: Inspection) -> str:
    token = inspection.tokens[inspection.step - 1]
    if token == str(inspection.step):
        return _("Step {step}:", step=inspection.step)
    return _("Step {step}, “{token}”:", step=inspection.step, token=shorten(token, 20))


def step_numbers(layer: LayerTrace, step: int, unit: int) -> dict[str, float]:
    """Every number that the formulas name, for one unit at one step."""
    cell, t, k = layer.cell, step - 1, unit - 1
    numbers = {name: getattr(layer, name)[t, k] for name in cell.about.places}
    for name, weights in cell.named(cell.W).items():
        if name.startswith("b"):
            numbers[name] = weights[k]
        elif name.startswith("W"):
            numbers[f"{name}·x"] = weights[k] @ layer.x[t]
        else:
            numbers[f"{name}·h"] = weights[k] @ layer.h_prev[t]
    return {name: float(value) for name, value in numbers.items()}


def with_numbers(
    cell: type[Cell], name: str, numbers: dict[str, float], forced: bool = False
) -> Html:
    formula = cell.about.equations[name].formula

    def number(term: str) -> Html:
        text = f"{round(numbers[term], 2) + 0:.2f}".replace("-", "−")
        is_bare = text[0] != "−" or f"({{{term}" in formula
        return _term(cell, term, text if is_bare else f"({text})")

    result = _term(cell, name, f"{numbers[name]:.2f}".replace("-", "−"))
    if forced:
        return tag("span", _term(cell, name, name), " = ", result, " ", _("(forced)"))
    return tag("span", _term(cell, name, name), " = ", _filled(formula, number), " = ", result)


def with_symbols(cell: type[Cell], name: str) -> Html:
    def symbol(term: str) -> Html:
        letter, low, rest = re.split(r"_([a-z]+)", term) if "_" in term else (term, "", "")
        return _term(cell, term, join(letter, low and tag("sub", low), rest))

    formula = cell.about.equations[name].formula
    return tag("span", _term(cell, name, name), " = ", _filled(formula, symbol))


def is_forced(inspection: Inspection, name: str) -> bool:
    return any(
        force.gate == name
        and force.holds_at(inspection.step - 1)
        and force.unit in (None, inspection.unit)
        and force.layer in (None, inspection.layer.layer)
        for force in inspection.forces
    )


def _filled(formula: str, fill: Any) -> list[Any]:
    pieces = re.split(r"[{}]", formula)
    return [fill(piece) if k % 2 else piece for k, piece in enumerate(pieces)]


def _term(cell: type[Cell], term: str, text: Any) -> Html:
    value = cell.about.values.get(term.removesuffix("_prev"))
    return tag("span", coloured(text, colour_of(value)) if value else text, title=term)
