"""One timestep's equations, with the real numbers in them."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from gatelab.engine.cells.description import Description
from gatelab.engine.messages import _, shorten
from gatelab.engine.recurrent.reading import LayerTrace
from gatelab.ui.charts.style import colour_of, two_decimals
from gatelab.ui.live.html import Html, coloured, join, strip, tag
from gatelab.ui.panels.inspection import Inspection


def equations(inspection: Inspection) -> Html:
    """All of them in two lines, in numbers alone."""
    about = inspection.layer.cell.about
    numbers = step_numbers(inspection.layer, inspection.step, inspection.unit)

    def number(formula: str, term: str) -> Html:
        return _coloured(about, term, _written(numbers[term], f"({{{term}" not in formula))

    lines = {
        name: tag(
            "span",
            _coloured(about, name, name),
            " = ",
            _right_side(inspection, name, partial(number, equation.formula)),
            " = ",
            _coloured(about, name, _written(numbers[name])),
        )
        for name, equation in about.equations.items()
    }
    states = [lines.pop(name) for name in reversed(about.states) if name in lines]
    return strip(
        tag("div", tag("b", step_name(inspection)), states, cls="bar formulas"),
        tag("div", list(lines.values()), cls="bar formulas note") if lines else None,
    )


def labelled_equation(inspection: Inspection, name: str, numbers: dict[str, float]) -> Html:
    """Each term as a column: its symbol, its number, and what it is in words."""
    about = inspection.layer.cell.about

    def column(term: str) -> Html:
        symbol = _coloured(about, term, _symbol(term))
        meaning = tag("small", _meaning(about, term))
        return tag("span", symbol, tag("span", _written(numbers[term])), meaning, cls="part")

    return tag("div", column(name), " = ", _right_side(inspection, name, column), cls="equation")


def step_name(inspection: Inspection) -> str:
    if not (inspection.network.plan.symbols or inspection.is_decoder):
        return _("Timestep {step}.", step=inspection.step)
    token = shorten(inspection.tokens[inspection.step - 1], 20)
    return _("Timestep {step}, “{token}”.", step=inspection.step, token=token)


def step_numbers(layer: LayerTrace, step: int, unit: int) -> dict[str, float]:
    """Every number that the formulas name, for one unit at one timestep."""
    cell, t, k = layer.cell, step - 1, unit - 1
    numbers = {name: getattr(layer, name)[t, k] for name in cell.about.places}
    for name, weights in cell.named(cell.W).items():
        if name.startswith("W_"):
            numbers[f"{name}·x"] = weights[k] @ layer.x[t]
        elif name.startswith("U_"):
            numbers[f"{name}·h"] = weights[k] @ layer.h_prev[t]
        else:
            numbers[name] = weights[k]
    return {name: float(value) for name, value in numbers.items()}


def _right_side(inspection: Inspection, name: str, fill: Callable[[str], Html]) -> list[Any]:
    if inspection.is_forced(name, inspection.step):
        return [_("(forced)")]
    pieces = re.split(r"[{}]", inspection.layer.cell.about.equations[name].formula)
    return [fill(piece) if k % 2 else piece for k, piece in enumerate(pieces)]


def _meaning(about: Description, term: str) -> str:
    if value := about.values.get(term.removesuffix("_prev")):
        name = _(value.name) if value.name else _("inner value")
        return _("previous {name}", name=name) if term.endswith("_prev") else name
    return {"W_": _("from the input"), "U_": _("from the past"), "b_": _("bias")}.get(term[:2], "")


def _symbol(term: str) -> Html:
    letter, _low, rest = term.partition("_")
    low, dot, factor = rest.partition("·")
    return join(letter, low and tag("sub", low), dot, factor)


def _written(number: float, in_brackets: bool = False) -> str:
    text = two_decimals(number)
    return f"({text})" if in_brackets and text[0] == "−" else text


def _coloured(about: Description, term: str, text: Any) -> Html:
    value = about.values.get(term.removesuffix("_prev"))
    return tag("span", coloured(text, colour_of(value)) if value else text, title=term)
