"""One timestep, a stage at a time: the diagram, the formulas, and the engine's own lines."""

import inspect
from pathlib import Path
from typing import NamedTuple, get_args

from gatelab.engine.cells import Cell
from gatelab.engine.cells.values import Role
from gatelab.engine.messages import N_, _
from gatelab.ui.charts.cell import cell_chart, unrolled_chart
from gatelab.ui.charts.style import two_decimals
from gatelab.ui.live.controls import button, play_button
from gatelab.ui.live.html import Html, bar, card, join, note, row, say, tag
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.equations import labelled_equation, step_numbers
from gatelab.ui.panels.forces import forces_in_effect
from gatelab.ui.panels.inspection import Inspection


class Stage(NamedTuple):
    title: str
    roles: tuple[Role, ...]  # of the values that it works out
    sentence: str  # a role stands for that value, and {before} for what the belt brought


RESET = Stage(
    N_("Reset gate"),
    ("reset",),
    N_("The reset gate lets {reset} of the past shape the candidate."),
)
KEEP = Stage(
    N_("Forget"),
    ("keep",),
    N_("This gate keeps {keep} of the {before} that the belt brought in."),
)
WRITE = Stage(
    N_("Input and candidate"),
    ("write", "inner", "candidate"),
    N_("The cell proposes {candidate}, and the input gate lets {write} of that through."),
)
PROPOSE = Stage(
    N_("Candidate"),
    ("inner", "candidate"),
    N_("From the input and the past, the cell proposes {candidate}."),
)
ADD = Stage(
    N_("New memory"),
    ("memory",),
    N_("What was kept and what was written are added: the belt now carries {memory}."),
)
SHOW = Stage(
    N_("Output"),
    ("show", "output"),
    N_(
        "The output gate shows {show} of the squashed belt, so h is {output}. "
        "The belt itself travels on unchanged."
    ),
)
REPLACE = Stage(N_("New state"), ("output",), N_("h was {h_prev}, and from now on it is {output}."))


def stages_of(cell: type[Cell]) -> list[Stage]:
    has = cell.about.with_role
    offer, end = WRITE if has("write") else PROPOSE, SHOW if has("show") else REPLACE
    return [stage for stage in (RESET, KEEP, offer, ADD, end) if has(stage.roles[-1])]


def cell_diagram(scene: Scene, inspection: Inspection) -> Html:
    """The cell unrolled, and the picked timestep a stage at a time."""
    layer = inspection.layer
    unrolled = unrolled_chart(layer, inspection.tokens, inspection.unit, inspection.step)
    same_weights = _(
        "Unrolled over time: each box is the same cell with the same {count:,} weights W. "
        "Click one to open it.",
        count=sum(part.size for part in layer.cell.named(layer.cell.W).values()),
    )
    return join(
        scene.chart("unrolled", unrolled, 72, _("The cell unrolled over time"), 620),
        note(same_weights),
        opened_cell(scene, inspection, usual=1),
        forces_in_effect(scene, inspection, None),
    )


def opened_cell(scene: Scene, inspection: Inspection, usual: int = 0) -> Html:
    """Its diagram, its equations and the engine's lines. Stage 0 is the whole timestep."""
    cell = type(inspection.layer.cell)
    stages = stages_of(cell)
    number = scene.number("stage", 0, len(stages), usual)
    numbers = step_numbers(inspection.layer, inspection.step, inspection.unit)
    titles = [_("Whole cell"), *(f"{k}. {_(stage.title)}" for k, stage in enumerate(stages, 1))]
    buttons = [
        button(title, {"stage": k}, "chosen" if k == number else None)
        for k, title in enumerate(titles)
    ]
    play = play_button(_("Play the stages"), [{"stage": k + 1} for k in range(len(stages))], 1.5)
    reached = [stage.roles for stage in stages[:number]] or [get_args(Role)]
    diagram = cell_chart(cell.about, numbers, inspection.tokens[inspection.step - 1], reached)
    values, code = cell.about.values, cell.about.equations
    computed = [name for name in code if name in values and values[name].role in reached[-1]]
    lines = join(
        tag("p", _("In {file}:", file=Path(inspect.getfile(cell.step)).name), cls="note"),
        tag("pre", "\n".join(code[name].code for name in computed)),
    )
    formulas = card(
        titles[number],
        say(_sentence(cell, stages[number - 1], numbers)) if number else None,
        [labelled_equation(inspection, name, numbers) for name in computed],
    )
    drawn = scene.chart("cell", diagram, 280, _("Inside the cell"), 500)
    return join(bar(buttons, play), row(join(drawn, lines), formulas))


def _sentence(cell: type[Cell], stage: Stage, numbers: dict[str, float]) -> str:
    by_role = {
        value.role: f"{numbers[name]:.0%}" if value.is_gate else two_decimals(numbers[name])
        for name, value in cell.about.values.items()
    }
    before, h_prev = (two_decimals(numbers[name]) for name in (f"{cell.about.belt}_prev", "h_prev"))
    return _(stage.sentence, **by_role, before=before, h_prev=h_prev)
