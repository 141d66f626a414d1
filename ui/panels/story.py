"""The sentence that the second page follows through the cell, and what its gates did."""

import numpy as np

from gatelab.engine.messages import _
from gatelab.engine.recurrent.reading import checked_input, read
from gatelab.ui.charts.belt import flow_of, state_of
from gatelab.ui.live.html import Html, join
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.belt import belt
from gatelab.ui.panels.forces import before_and_after, chosen_forces, force_controls
from gatelab.ui.panels.trial import Trial, try_input


def sentence_trial(scene: Scene, text: str) -> Trial:
    """It opens on the step that the task's story is about."""
    x = checked_input(scene.task, text)
    key = scene.task.key_step(x)
    return try_input(
        scene, x, chosen_forces(scene, len(x))[0], step=None if key is None else key + 1
    )


def forced_belt(scene: Scene, trial: Trial) -> Html:
    """With gates forced, the belt as it would have been lies dotted beneath."""
    if not trial.forces:
        return join(belt(scene, trial), force_controls(scene, trial))
    free = read(scene.task, scene.network, trial.reading.x)
    unforced = flow_of(free.layers[trial.place], trial.unit).after
    pictures = belt(
        scene, trial, [(_("before forcing"), unforced)], before_and_after(scene, trial, free)
    )
    return join(pictures, force_controls(scene, trial))


def gate_remark(scene: Scene, trial: Trial) -> str | None:
    """What the picked unit's gates do at the story's step, set against the other steps."""
    layer, key = trial.layer, scene.task.key_step(trial.reading.x)
    if scene.place == 0 or key is None or len(trial.tokens) < 3 or trial.forces:
        return None
    if not scene.task.penalised:
        return _following_remark(scene, trial)
    of_the_story = "o" if "o" in scene.task.penalised else "fi"
    gates = [gate for gate in (*of_the_story, "z") if gate in layer.names]  # z is a GRU's
    if not gates:
        return None
    values = {gate: getattr(layer, gate)[:, trial.unit - 1] for gate in gates}
    return _(
        "At “{word}”: {there}. At a typical other word: {elsewhere}.",
        word=trial.tokens[key],
        there=", ".join(f"{gate} = {v[key]:.2f}" for gate, v in values.items()),
        elsewhere=", ".join(f"{g} = {np.median(np.delete(v, key)):.2f}" for g, v in values.items()),
    )


def _following_remark(scene: Scene, trial: Trial) -> str | None:
    signal = scene.task.signal(trial.reading.x[..., None])[:, 0]
    correlation = np.corrcoef(signal, flow_of(trial.layer, trial.unit).after)[0, 1]
    if not np.isfinite(correlation):
        return None
    return _(
        "Here {state} follows {signal} with r = {r:+.2f}.",
        state=state_of(trial.layer),
        signal=_(scene.task.signal_name),
        r=correlation,
    )
