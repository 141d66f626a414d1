"""Overruling gates: the controls, and the answer before and after."""

import re
from collections.abc import Sequence

from gatelab.engine.cells.forces import Force
from gatelab.engine.cells.values import Role
from gatelab.engine.messages import GatelabError, _
from gatelab.engine.recurrent.reading import Reading, check_forces, parse_force
from gatelab.ui.live.controls import button, select, slider
from gatelab.ui.live.html import Html, bar, join, tag, warning
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.belt import label_name
from gatelab.ui.panels.inspection import Inspection

# The forces that make a cell ignore a step and keep what it has.
IGNORE: dict[Role, int] = {"keep": 1, "write": 0}


def chosen_forces(scene: Scene, steps: int) -> tuple[list[Force], list[Html]]:
    """The forces, and why any cannot hold. The view has them as f=1@9:2,i=0; :2 is the unit."""
    forces, problems = [], []
    for text in filter(None, scene.text("forces").split(",")):
        written, unit = re.sub(r":\d{1,9}$", "", text), re.search(r":(\d{1,9})$", text)
        try:
            force = parse_force(written, int(unit[1]) if unit else None)
            check_forces([force], scene.network, steps)
            forces.append(force)
        except GatelabError as error:  # it may have been made for another cell or sentence
            problems.append(warning(_("A force is left out. {why}", why=error)))
    return forces, problems


def force_controls(scene: Scene, inspection: Inspection) -> Html:
    about, several = inspection.layer.cell.about, inspection.layer.h.shape[1] > 1
    gate = scene.choice("gate", about.forceable)
    low = about.values[gate].lowest
    value = scene.real("value", low, 1, 0)
    every_step, every_unit = scene.flag("every_step"), scene.flag("every_unit") or not several
    force = Force(
        gate,
        value,
        None if every_step else inspection.step,
        None if every_unit else inspection.unit,
    )
    ignore = {v.symbol: IGNORE[v.role] for v in about.shown if v.role in IGNORE}
    here = [Force(name, held, inspection.step) for name, held in ignore.items()]
    written = ", ".join(f"{name} = {held}" for name, held in ignore.items())
    return bar(
        button(_("Force {gates} here", gates=written), _adding(inspection, here)) if here else None,
        select(_("Or force"), "gate", gate, {name: name for name in about.forceable}),
        slider("=", "value", value, low, 1, 0.05),
        select("", "every_step", every_step, {False: _("at this step"), True: _("at every step")}),
        several
        and select(
            "", "every_unit", every_unit, {False: _("in this unit"), True: _("in every unit")}
        ),
        button(_("Force"), _adding(inspection, [force])),
        "forces" in scene.view and button(_("Release all"), {"forces": None}),
        chosen_forces(scene, len(inspection.tokens))[1][:1],
    )


def before_and_after(scene: Scene, inspection: Inspection, free: Reading) -> Html | None:
    if not inspection.forces:
        return None
    label = int(free.answers[-1].argmax())
    change = _(
        "Final P({label}): {before:.2f} → {after:.2f}",
        label=label_name(scene, label),
        before=free.answers[-1, label],
        after=inspection.reading.answers[-1, label],
    )
    releases = [
        button(
            f"{forces_text([force])} ✕",
            {
                "forces": forces_text([other for other in inspection.forces if other is not force])
                or None
            },
            "small",
            _("Release this gate."),
        )
        for force in inspection.forces
    ]
    return join(tag("b", change), tag("span", releases, cls="control"))


def forces_text(forces: Sequence[Force]) -> str:
    return ",".join(
        f"{force.gate}={force.value:g}"
        + f"@{force.step}" * bool(force.step)
        + f":{force.unit}" * bool(force.unit)
        for force in forces
    )


def _adding(inspection: Inspection, new: Sequence[Force]) -> dict[str, str]:
    by_place = {(f.gate, f.step, f.unit): f for f in (*inspection.forces, *new)}
    return {"forces": forces_text(list(by_place.values()))}
