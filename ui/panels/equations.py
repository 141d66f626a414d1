"""One step's equations, with the real numbers in them."""

import re
from typing import Any

from gatelab.engine.messages import _, shorten
from gatelab.engine.recurrent.reading import LayerTrace
from gatelab.ui.charts.style import COLOURS
from gatelab.ui.live.html import Html, coloured, join, strip, tag
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.inspection import Inspection

# Each {name} is a number of the trace, or a term of a sum. A test evaluates every one of these.
FORMULAS = {
    "LSTM": {
        "f": "σ({W_f·x} + {U_f·h} + {b_f})",
        "i": "σ({W_i·x} + {U_i·h} + {b_i})",
        "g": "tanh({W_g·x} + {U_g·h} + {b_g})",
        "o": "σ({W_o·x} + {U_o·h} + {b_o})",
        "c": "{f} × {c_prev} + {i} × {g}",
        "h": "{o} × tanh({c})",
    },
    "GRU": {
        "r": "σ({W_r·x} + {U_r·h} + {b_r})",
        "z": "σ({W_z·x} + {U_z·h} + {b_z})",
        "n": "tanh({W_n·x} + {b_n} + {r} × ({U_m·h} + {b_m}))",
        "h": "{z} × {h_prev} + (1 − {z}) × {n}",
    },
    "RNN": {"a": "{W_a·x} + {U_a·h} + {b_a}", "h": "tanh({a})"},
}


def equations(scene: Scene, inspection: Inspection, *more: Any) -> Html:
    formulas = FORMULAS[scene.network.cell.__name__]
    numbers = step_numbers(inspection.layer, inspection.step, inspection.unit)
    lines = {
        name: with_numbers(name, formula, numbers, is_forced(inspection, name))
        for name, formula in formulas.items()
    }
    states = [lines.pop(name) for name in ("c", "h") if name in lines]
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
    names = [*FORMULAS[type(cell).__name__], *(f"{state}_prev" for state in cell.states)]
    numbers = {name: getattr(layer, name)[t, k] for name in names}
    for name, weights in cell.named(cell.W).items():
        if name.startswith("b"):
            numbers[name] = weights[k]
        elif name.startswith("W"):
            numbers[f"{name}·x"] = weights[k] @ layer.x[t]
        else:
            numbers[f"{name}·h"] = weights[k] @ layer.h_prev[t]
    return {name: float(value) for name, value in numbers.items()}


def with_numbers(name: str, formula: str, numbers: dict[str, float], forced: bool = False) -> Html:
    def number(term: str) -> Html:
        text = f"{round(numbers[term], 2) + 0:.2f}".replace("-", "−")
        return _term(term, f"({text})" if text[0] == "−" and f"({{{term}" not in formula else text)

    result = _term(name, f"{numbers[name]:.2f}".replace("-", "−"))
    if forced:
        return tag("span", _term(name, name), " = ", result, " ", _("(forced)"))
    return tag("span", _term(name, name), " = ", _filled(formula, number), " = ", result)


def with_symbols(name: str, formula: str) -> Html:
    def symbol(term: str) -> Html:
        letter, low, rest = re.split(r"_([a-z]+)", term) if "_" in term else (term, "", "")
        return _term(term, join(letter, low and tag("sub", low), rest))

    return tag("span", _term(name, name), " = ", _filled(formula, symbol))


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


def _term(term: str, text: Any) -> Html:
    colour = COLOURS.get(term.removesuffix("_prev"))
    return tag("span", coloured(text, colour) if colour else text, title=term)
