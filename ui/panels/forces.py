"""Overruling gates: on their dials or with controls, and the answer before and after."""

from collections.abc import Sequence

from gatelab.engine.cells.forces import Force
from gatelab.engine.messages import _
from gatelab.engine.recurrent.reading import Reading
from gatelab.ui.charts.belt import steps_drawn
from gatelab.ui.charts.style import name_of
from gatelab.ui.live.controls import button, select, slider
from gatelab.ui.live.html import Html, bar, note, tag, warning
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.answer import in_words, label_name
from gatelab.ui.panels.inspection import Inspection
from gatelab.ui.panels.view_forces import adding, forces_text


def dial_turns(inspection: Inspection) -> dict[str, list[str | None]]:
    """The forces after a click on each dial that is drawn: shut, then open, then free again."""
    about, forces = inspection.layer.cell.about, inspection.forces

    def turned(gate: str, step: int) -> Sequence[Force]:
        shut, opened = (inspection.force_here(gate, value, step) for value in (0, 1))
        if opened in forces:
            return [force for force in forces if force != opened]
        return adding(forces, [opened if shut in forces else shut])

    steps = steps_drawn(inspection.step, len(inspection.tokens)).tolist()
    gates = [gate for gate in about.gates if gate in about.forceable and inspection.can_force]
    return {gate: [forces_text(turned(gate, step)) for step in steps] for gate in gates}


def forced_dials(inspection: Inspection) -> set[tuple[str, int]]:
    steps = steps_drawn(inspection.step, len(inspection.tokens)).tolist()
    gates = {force.gate for force in inspection.forces}
    return {(gate, t) for gate in gates for t in steps if inspection.is_forced(gate, t)}


def force_button(label: str, inspection: Inspection, new: Sequence[Force]) -> Html:
    return button(label, {"forces": forces_text(adding(inspection.forces, new))}, "small")


def force_controls(scene: Scene, inspection: Inspection) -> Html | None:
    """Any gate to any value, also at every timestep or in every unit."""
    if not inspection.can_force:
        return None
    about, several = inspection.layer.cell.about, inspection.layer.h.shape[1] > 1
    gate = scene.choice("gate", about.forceable)
    low = about.values[gate].lowest
    value = scene.real("value", low, 1, 0)
    every_step, every_unit = scene.flag("every_step"), scene.flag("every_unit")
    here = inspection.force_here(gate, value, inspection.step)
    force = Force(
        gate,
        value,
        None if every_step else here.step,
        None if every_unit else here.unit,
        here.layer,
    )
    names = {name: name_of(about.values[name]) for name in about.forceable}
    steps = {False: _("at this timestep"), True: _("at every timestep")}
    units = {False: _("in this unit"), True: _("in every unit")}
    return bar(
        select(_("Force"), "gate", gate, names),
        slider(_("Value"), "value", value, low, 1, 0.05),
        select(_("When"), "every_step", every_step, steps),
        several and select(_("Where"), "every_unit", every_unit, units),
        force_button(_("Force"), inspection, [force]),
        note(_("Or click a dial to shut it, again to open it, and once more to free it.")),
    )


def forces_in_effect(scene: Scene, inspection: Inspection, free: Reading | None) -> Html | None:
    """What they did to the answer, and a button that releases each. `free` is without them."""
    if "forces" not in scene.view:
        return None
    releases = [
        button(
            f"{_described(force)} ✕",
            {"forces": forces_text([other for other in inspection.forces if other is not force])},
            "small",
            _("Release this gate."),
        )
        for force in inspection.forces
    ]
    return bar(
        free and tag("b", _change(scene, inspection.reading, free)),
        releases,
        button(_("Release all"), {"forces": None}, "small"),
        [warning(refusal) for refusal in inspection.refusals[:1]],
    )


def _change(scene: Scene, forced: Reading, free: Reading) -> str:
    if scene.network.plan.writes or not scene.task.labels:
        return _("Without forcing, the answer is {answer}.", answer=in_words(free))
    label = int(free.answers[-1].argmax())
    return _(
        "Forcing takes the probability of “{label}” from {before:.0%} to {after:.0%}.",
        label=label_name(scene, label),
        before=free.answers[-1, label],
        after=forced.answers[-1, label],
    )


def _described(force: Force) -> str:
    places = [
        _("timestep {step}", step=force.step) if force.step else _("at every timestep"),
        _("unit {unit}", unit=force.unit) if force.unit else "",
        _("layer {layer}", layer=force.layer) if force.layer else "",
    ]
    return ", ".join([f"{force.gate} = {force.value:g}", *filter(None, places)])
