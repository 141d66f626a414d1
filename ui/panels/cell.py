"""One step of the cell, a stage at a time: the diagram, the formula, and the engine's own lines."""

import inspect
from pathlib import Path
from typing import NamedTuple

from gatelab.engine.cells import Cell
from gatelab.engine.cells.values import Role
from gatelab.engine.messages import N_, _
from gatelab.ui.charts.cell import cell_chart, unrolled_chart
from gatelab.ui.live.controls import button, play_button
from gatelab.ui.live.html import Html, bar, card, join, note, row, say, tag
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.equations import (
    is_forced,
    step_numbers,
    with_numbers,
    with_symbols,
)
from gatelab.ui.panels.inspection import Inspection


class Stage(NamedTuple):
    title: str
    roles: tuple[Role, ...]  # of the values that it works out
    sentence: str  # a role stands for that value, and {before} for what the belt brought


RESET = Stage(
    N_("Reset gate"),
    ("reset",),
    N_("The reset gate lets {reset:.0%} of the past shape the candidate."),
)
KEEP = Stage(
    N_("Forget"),
    ("keep",),
    N_("This gate keeps {keep:.0%} of the {before:.2f} that the belt brought in."),
)
WRITE = Stage(
    N_("Input and candidate"),
    ("write", "inner", "candidate"),
    N_("The cell proposes {candidate:.2f}, and the input gate lets {write:.0%} of that through."),
)
PROPOSE = Stage(
    N_("Candidate"),
    ("inner", "candidate"),
    N_("From the input and the past, the cell proposes {candidate:.2f}."),
)
ADD = Stage(
    N_("Update"),
    ("memory",),
    N_("What was kept and what was written are added: the belt now carries {memory:.2f}."),
)
SHOW = Stage(
    N_("Output"),
    ("show", "output"),
    N_(
        "The output gate shows {show:.0%} of the squashed belt, so h is {output:.2f}. "
        "The belt itself travels on unchanged."
    ),
)
REPLACE = Stage(
    N_("New state"), ("output",), N_("h was {h_prev:.2f}, and from now on it is {output:.2f}.")
)


def stages_of(cell: type[Cell]) -> list[Stage]:
    has = cell.about.with_role
    offer, end = WRITE if has("write") else PROPOSE, SHOW if has("show") else REPLACE
    return [stage for stage in (RESET, KEEP, offer, ADD, end) if has(stage.roles[-1])]


def cell_diagram(scene: Scene, inspection: Inspection) -> Html:
    cell = type(inspection.layer.cell)
    stages = stages_of(cell)
    number = scene.number("stage", 1, len(stages))
    numbers = step_numbers(inspection.layer, inspection.step, inspection.unit)
    buttons = [
        button(f"{k}. {_(stage.title)}", {"stage": k}, "chosen" if k == number else None)
        for k, stage in enumerate(stages, 1)
    ]
    play = play_button(_("Play the stages"), [{"stage": k + 1} for k in range(len(stages))], 1.5)
    reached = [stage.roles for stage in stages[:number]]
    diagram = cell_chart(cell.about, numbers, inspection.tokens[inspection.step - 1], reached)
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


def _explanation(inspection: Inspection, stage: Stage, numbers: dict[str, float]) -> Html:
    cell = type(inspection.layer.cell)
    values, code = cell.about.values, cell.about.equations
    computed = [name for name in code if name in values and values[name].role in stage.roles]
    formulas = [
        say(
            with_symbols(cell, name),
            Html("<br>"),
            with_numbers(cell, name, numbers, is_forced(inspection, name)),
        )
        for name in computed
    ]
    by_role: dict[str, float] = {value.role: numbers[name] for name, value in values.items()}
    return card(
        _(stage.title),
        say(_(stage.sentence, **numbers, **by_role, before=numbers[f"{cell.about.belt}_prev"])),
        formulas,
        note(_("In {file}:", file=Path(inspect.getfile(cell.step)).name)),
        tag("pre", "\n".join(code[name].code for name in computed)),
    )
