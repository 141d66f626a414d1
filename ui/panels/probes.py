"""Questioning a model: what moved its answer, what its units follow, and its gradients."""

import numpy as np

from gatelab.engine.cells.forces import Force
from gatelab.engine.cells.values import HIDDEN
from gatelab.engine.messages import _
from gatelab.engine.networks.gradient_check import NUDGE, TOLERANCE, GradientCheck, check_gradients
from gatelab.engine.networks.shapes import Reader
from gatelab.engine.recurrent.analysis import influence, rank_units
from gatelab.engine.verdict import format_score
from gatelab.ui.charts.bars import signed_bars
from gatelab.ui.live.controls import button, select, slider
from gatelab.ui.live.html import Html, bar, join, note, say, shaded, table, tag
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.answer import label_name
from gatelab.ui.panels.forces import forces_in_effect
from gatelab.ui.panels.inspection import Inspection

MOST_RANKED = 12
MOST_SWAPPED = 30  # words on each side of the one at which the answer is asked
SCORED_ROWS = 500
CHECKED_ROWS, CHECKED_ENTRIES = 4, 10


def input_influence(scene: Scene, inspection: Inspection) -> Html:
    network, x, tokens = scene.network, inspection.reading.x, inspection.reading.tokens
    assert isinstance(network, Reader)
    step = scene.number("asked", 1, len(x), len(x))
    names = {k: label_name(scene, k) for k in range(len(scene.task.labels))}
    label = scene.choice("label", list(names), int(inspection.reading.answers[step - 1].argmax()))
    places = range(max(step - MOST_SWAPPED, 0), min(step + MOST_SWAPPED, len(x)))
    shares = influence(network, x, step - 1, label, inspection.forces, places)
    shown, largest = [tokens[place] for place in places], max(float(np.abs(shares).max()), 1e-9)
    words = [shaded(word, share / largest, f"{share:+.3f}") for word, share in zip(shown, shares)]
    chart = signed_bars(shown, shares.tolist(), _("push towards “{label}”", label=names[label]))
    method = _(
        "Each word is swapped for every other word in turn. Its bar is how much higher the "
        "log-odds of “{label}” are with this word than with the others, on average.",
        label=names[label],
    )
    cut = _("Only timesteps {first} to {last} are shown.", first=places[0] + 1, last=places[-1] + 1)
    return join(
        bar(
            select(_("Answer"), "label", label, names),
            slider(_("at timestep"), "asked", step, 1, len(x)),
        ),
        forces_in_effect(scene, inspection, None),
        tag("div", words, cls="words"),
        scene.chart("influence", chart, 220, _("Influence"), 30 * min(len(shown), 24)),
        note(method, " ", len(places) < len(x) and cut),
    )


def unit_ranking(scene: Scene) -> Html:
    learner, task = scene.learner, scene.task
    ranked = rank_units(learner, scene.network)[:MOST_RANKED]
    off = scene.number("off", 0, scene.settings.hidden)
    rows = [
        (
            following.unit,
            shaded(f" {following.correlation:+.2f} ", following.correlation),
            button(_("Show its belt"), {"unit": following.unit, "tab": None, "layer": None}),
            button(_("Switch on"), {"off": None}, "chosen")
            if following.unit == off
            else button(_("Switch off"), {"off": following.unit}),
        )
        for following in ranked
    ]
    heading = _(
        "How closely each unit's {state} follows {signal}, over held-out inputs. ±1 is perfectly.",
        state=scene.network.cell.about.belt,
        signal=_(task.signal_name),
    )
    alone = _("This model has one unit. Raise the hidden units to see how they share the work.")
    return join(
        say(heading),
        table([_("Unit"), _("Correlation"), "", ""], rows),
        say(tag("b", _without_unit(scene, off))) if off else None,
        note(alone) if scene.settings.hidden == 1 else None,
    )


def gradient_check(scene: Scene) -> Html:
    about = note(
        _(
            "Up to {count} weights of each parameter are nudged by ±{nudge:g} in float64, and the "
            "change in the loss is compared with the gradient that backpropagation gives.",
            count=CHECKED_ENTRIES,
            nudge=NUDGE,
        )
    )
    if not scene.in_report and (scene.playing or not scene.flag("check")):
        return join(about, button(_("Run the check"), {"do": "pause", "check": True}))
    results = scene.later(("gradients", scene.place), lambda: _check(scene))
    if results is None:
        return join(about, say(_("Checking…")))
    agreeing = sum(result.agrees for result in results)
    summary = _(
        "{agreeing} of {count} parameters agree to within {tolerance:g}.",
        agreeing=agreeing,
        count=len(results),
        tolerance=TOLERANCE,
    )
    header = [_("Parameter"), _("Backpropagation"), _("Central difference"), _("Largest gap"), ""]
    return join(about, say(tag("b", summary)), table(header, map(_comparison_row, results)))


def _without_unit(scene: Scene, unit: int) -> str:
    scores = [
        format_score(scene.task, scene.learner.score_with(scene.network, forces, SCORED_ROWS))
        for forces in ([], [Force(HIDDEN, 0, unit=unit, layer=1)])
    ]
    return _(
        "With unit {unit} switched off, the score on {count} held-out inputs "
        "goes from {before} to {after}.",
        unit=unit,
        count=min(SCORED_ROWS, len(scene.task.scored)),
        before=scores[0],
        after=scores[1],
    )


def _check(scene: Scene) -> list[GradientCheck]:
    network = scene.learner.network_at(scene.snapshot, np.float64)
    return check_gradients(network, scene.learner.sample(CHECKED_ROWS)[0], most=CHECKED_ENTRIES)


def _comparison_row(result: GradientCheck) -> list[str]:
    k = int(np.abs(result.measured).argmax())  # of the entries checked, the largest is shown
    values = (result.backpropagated[k], result.measured[k])
    return [
        result.name,
        *(f"{v:+.9f}" for v in values),
        f"{result.error:.1e}",
        "✓" if result.agrees else "✗",
    ]
