"""One step of the cell, a stage at a time: the diagram, the formula, and the engine's own lines."""

import inspect
import re
from functools import cache
from typing import NamedTuple

from gatelab.engine.messages import N_, _
from gatelab.engine.recurrent.cell import Cell
from gatelab.ui.charts.cell import cell_chart, unrolled_chart
from gatelab.ui.live.controls import button, play_button
from gatelab.ui.live.html import Html, bar, card, join, note, row, say, tag
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.equations import (
    FORMULAS,
    is_forced,
    step_numbers,
    with_numbers,
    with_symbols,
)
from gatelab.ui.panels.inspection import Inspection


class Stage(NamedTuple):
    title: str
    computes: str  # the symbols, a letter each
    sentence: str


STAGES = {
    "LSTM": [
        Stage(
            N_("Forget"),
            "f",
            N_("The forget gate keeps {f:.0%} of the {c_prev:.2f} that the belt brought in."),
        ),
        Stage(
            N_("Input and candidate"),
            "ig",
            N_("The cell proposes {g:.2f}, and the input gate lets {i:.0%} of that through."),
        ),
        Stage(
            N_("Update"),
            "c",
            N_("What was kept and what was written are added: the belt now carries {c:.2f}."),
        ),
        Stage(
            N_("Output"),
            "oh",
            N_(
                "The output gate shows {o:.0%} of the squashed belt, so h is {h:.2f}. "
                "The belt itself travels on unchanged."
            ),
        ),
    ],
    "GRU": [
        Stage(
            N_("Reset gate"),
            "r",
            N_("The reset gate lets {r:.0%} of the past shape the candidate."),
        ),
        Stage(
            N_("Candidate"),
            "n",
            N_("From the input and that share of the past, the cell proposes {n:.2f}."),
        ),
        Stage(
            N_("Update gate"),
            "z",
            N_("The update gate keeps {z:.0%} of the old state, {h_prev:.2f}."),
        ),
        Stage(
            N_("Blend"),
            "h",
            N_("The candidate fills the rest, so h is {h:.2f}. A GRU has no separate belt."),
        ),
    ],
    "RNN": [
        Stage(
            N_("Mix"),
            "a",
            N_(
                "The input and the old state are weighted and added, giving {a:.2f}. "
                "No gate protects the old state."
            ),
        ),
        Stage(
            N_("Squash"),
            "h",
            N_("tanh squashes the sum, and {h:.2f} replaces the old state in full."),
        ),
    ],
}


def cell_diagram(scene: Scene, inspection: Inspection) -> Html:
    cell = type(inspection.layer.cell)
    stages = STAGES[cell.__name__]
    number = scene.number("stage", 1, len(stages))
    numbers = step_numbers(inspection.layer, inspection.step, inspection.unit)
    buttons = [
        button(f"{k}. {_(stage.title)}", {"stage": k}, "chosen" if k == number else None)
        for k, stage in enumerate(stages, 1)
    ]
    play = play_button(_("Play the stages"), [{"stage": k + 1} for k in range(len(stages))], 1.5)
    diagram = cell_chart(cell.__name__, numbers, inspection.tokens[inspection.step - 1], number)
    unrolled = unrolled_chart(inspection.layer, inspection.tokens, inspection.unit, inspection.step)
    same_weights = _(
        "Unrolled over time: each box is the same cell with the same {count:,} weights W. "
        "Click one to open it.",
        count=sum(
            part.size for part in inspection.layer.cell.named(inspection.layer.cell.W).values()
        ),
    )
    return join(
        scene.chart("unrolled", unrolled, 72, _("The cell unrolled over time"), 620),
        note(same_weights),
        bar(buttons, play),
        row(
            scene.chart("cell", diagram, 280, _("Inside the cell"), 560),
            _explanation(inspection, stages[number - 1], numbers),
            widths=(1.35, 1),
        ),
    )


@cache
def source_lines(cell: type[Cell]) -> dict[str, str]:
    """The lines of the cell's `step`, by the symbol that their comment defines."""
    found = re.findall(r"^\s*(\S.*?)  # (\w) = .*$", inspect.getsource(cell.step), re.MULTILINE)
    return {symbol: code for code, symbol in found}


def _explanation(inspection: Inspection, stage: Stage, numbers: dict[str, float]) -> Html:
    cell = type(inspection.layer.cell)
    formulas = [
        say(
            with_symbols(name, FORMULAS[cell.__name__][name]),
            Html("<br>"),
            with_numbers(name, FORMULAS[cell.__name__][name], numbers, is_forced(inspection, name)),
        )
        for name in stage.computes
    ]
    file = f"engine/recurrent/{cell.__name__.lower()}.py"
    return card(
        _(stage.title),
        say(_(stage.sentence, **numbers)),
        formulas,
        note(_("In {file}:", file=file)),
        tag("pre", "\n".join(source_lines(cell)[name] for name in stage.computes)),
    )
