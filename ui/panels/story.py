"""The sentence that the second page follows through the cell, and what its gates did."""

from dataclasses import replace

import numpy as np

from gatelab.engine.cells.forces import Force
from gatelab.engine.cells.values import Role
from gatelab.engine.messages import _
from gatelab.engine.recurrent.analysis import rank_units
from gatelab.engine.recurrent.reading import checked_input
from gatelab.engine.tasks.generated import latest_turn
from gatelab.ui.charts.lettering import Beside
from gatelab.ui.charts.loads import flow_of
from gatelab.ui.live.controls import Panel
from gatelab.ui.live.html import Html
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.belt import belt_tabs
from gatelab.ui.panels.forces import force_button
from gatelab.ui.panels.inspection import Inspection, try_input

# The forces that make a cell ignore a word and keep what it has, and that make it show nothing.
IGNORE: dict[Role, int] = {"keep": 1, "write": 0}
HIDE: dict[Role, int] = {"show": 0}


def sentence_inspection(scene: Scene, text: str) -> Inspection:
    """It opens on the timestep that the task's story is about."""
    x = checked_input(scene.task, text)
    key, sign = scene.task.key_step(x), _signal(scene, x)[-1]
    is_asked = sign != 0 and ("show" not in scene.task.seldom or key == len(x) - 1)
    inspection = try_input(scene, x, step=None if key is None else key + 1)
    return replace(inspection, truth=int(sign > 0) if is_asked else None)


def sentence_tabs(scene: Scene, inspection: Inspection) -> dict[str, tuple[str, Panel]]:
    return belt_tabs(inspection, _count(scene, inspection), _ready_force(scene, inspection))


def _signal(scene: Scene, x: np.ndarray) -> np.ndarray:
    return scene.task.signal(x[..., None])[:, 0]


def _count(scene: Scene, inspection: Inspection) -> Beside | None:
    """Where the task is to count: the true count, on the scale that fits this unit best."""
    if scene.task.seldom or inspection.place:
        return None
    fit = next(f for f in rank_units(scene.learner, scene.network) if f.unit == inspection.unit)
    counts = _signal(scene, inspection.reading.x)
    texts = [f"{count:.0f}".replace("-", "−") for count in counts.tolist()]
    return Beside(_(scene.task.signal_name), fit.slope * counts + fit.offset, texts)


def _ready_force(scene: Scene, inspection: Inspection) -> Html | None:
    """A force that matters at the picked word. One that only asks has nothing to be ignored."""
    about, x, step = inspection.layer.cell.about, inspection.reading.x, inspection.step
    held = IGNORE
    if "show" in scene.task.seldom and scene.task.key_step(x) == step - 1:
        if about.with_role("show"):
            held = HIDE
        elif (turn := latest_turn(_signal(scene, x))) is not None:
            step = turn + 1
    gates = [v for v in about.shown if v.role in held and v.symbol in about.forceable]
    forces = [Force(gate.symbol, held[gate.role], step) for gate in gates]
    label = _(
        "Force {gates} at “{word}”",
        gates=", ".join(f"{force.gate} = {force.value}" for force in forces),
        word=inspection.tokens[step - 1],
    )
    return force_button(label, inspection, forces) if forces else None


def gate_remark(scene: Scene, inspection: Inspection) -> str | None:
    """What the picked unit's gates do at the story's timestep, set against the others."""
    layer, key = inspection.layer, scene.task.key_step(inspection.reading.x)
    if scene.place == 0 or key is None or len(inspection.tokens) < 3 or inspection.forces:
        return None
    if not scene.task.seldom:
        return _following_remark(scene, inspection)
    about = layer.cell.about
    symbol = about.with_role("show") if "show" in scene.task.seldom else None
    gate = about.values.get(symbol or about.with_role("keep") or "")
    if not gate:
        return None
    openings = getattr(layer, gate.symbol)[:, inspection.unit - 1]
    return _(
        "The {gate} is {there:.0%} open at “{word}”, and {elsewhere:.0%} at a typical other word.",
        gate=_(gate.name),
        word=inspection.tokens[key],
        there=openings[key],
        elsewhere=np.median(np.delete(openings, key)),
    )


def _following_remark(scene: Scene, inspection: Inspection) -> str | None:
    signal = _signal(scene, inspection.reading.x)
    correlation = np.corrcoef(signal, flow_of(inspection.layer, inspection.unit).after)[0, 1]
    if not np.isfinite(correlation):
        return None
    return _(
        "Here {state} follows {signal} with a correlation of {r:+.2f}.",
        state=inspection.layer.cell.about.belt,
        signal=_(scene.task.signal_name),
        r=correlation,
    )
