"""The sentence that the second page follows through the cell, and what its gates did."""

import numpy as np

from gatelab.engine.messages import _
from gatelab.engine.recurrent.reading import checked_input, read
from gatelab.ui.charts.belt import flow_of
from gatelab.ui.live.html import Html, join
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.belt import belt
from gatelab.ui.panels.forces import before_and_after, chosen_forces, force_controls
from gatelab.ui.panels.inspection import Inspection, try_input


def sentence_inspection(scene: Scene, text: str) -> Inspection:
    """It opens on the step that the task's story is about."""
    x = checked_input(scene.task, text)
    key = scene.task.key_step(x)
    return try_input(
        scene, x, chosen_forces(scene, len(x))[0], step=None if key is None else key + 1
    )


def forced_belt(scene: Scene, inspection: Inspection) -> Html:
    """With gates forced, the belt as it would have been lies dotted beneath."""
    if not inspection.forces:
        return join(belt(scene, inspection), force_controls(scene, inspection))
    free = read(scene.task, scene.network, inspection.reading.x)
    unforced = flow_of(free.layers[inspection.place], inspection.unit).after
    pictures = belt(
        scene,
        inspection,
        [(_("before forcing"), unforced)],
        before_and_after(scene, inspection, free),
    )
    return join(pictures, force_controls(scene, inspection))


def gate_remark(scene: Scene, inspection: Inspection) -> str | None:
    """What the picked unit's gates do at the story's step, set against the other steps."""
    layer, key = inspection.layer, scene.task.key_step(inspection.reading.x)
    if scene.place == 0 or key is None or len(inspection.tokens) < 3 or inspection.forces:
        return None
    if not scene.task.seldom:
        return _following_remark(scene, inspection)
    about_showing = "show" in scene.task.seldom and layer.cell.about.with_role("show")
    roles = ("show",) if about_showing else ("keep", "write")
    gates = [value.symbol for value in layer.cell.about.shown if value.role in roles]
    if not gates:
        return None
    values = {gate: getattr(layer, gate)[:, inspection.unit - 1] for gate in gates}
    return _(
        "At “{word}”: {there}. At a typical other word: {elsewhere}.",
        word=inspection.tokens[key],
        there=", ".join(f"{gate} = {v[key]:.2f}" for gate, v in values.items()),
        elsewhere=", ".join(f"{g} = {np.median(np.delete(v, key)):.2f}" for g, v in values.items()),
    )


def _following_remark(scene: Scene, inspection: Inspection) -> str | None:
    signal = scene.task.signal(inspection.reading.x[..., None])[:, 0]
    correlation = np.corrcoef(signal, flow_of(inspection.layer, inspection.unit).after)[0, 1]
    if not np.isfinite(correlation):
        return None
    return _(
        "Here {state} follows {signal} with r = {r:+.2f}.",
        state=inspection.layer.cell.about.belt,
        signal=_(scene.task.signal_name),
        r=correlation,
    )
