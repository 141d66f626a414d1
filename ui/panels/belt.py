"""The belt's three views: forward, backward, and all the numbers behind it."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from gatelab.engine.messages import _
from gatelab.engine.recurrent.reading import Reading, read
from gatelab.ui.charts.belt import belt_chart
from gatelab.ui.charts.lettering import Beside
from gatelab.ui.charts.loads import flow_of
from gatelab.ui.live.controls import Panel, button, tabs
from gatelab.ui.live.html import Html, join, say, strip, tag
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.answer import answer_box, answers_row
from gatelab.ui.panels.backward import backward_belt
from gatelab.ui.panels.cell import opened_cell
from gatelab.ui.panels.forces import dial_turns, force_controls, forced_dials, forces_in_effect
from gatelab.ui.panels.inspection import Inspection
from gatelab.ui.panels.numbers import all_the_numbers
from gatelab.ui.panels.sentences import forward_sentence


def belt(scene: Scene, inspection: Inspection) -> Html:
    """For a page that has the belt in one of its own tabs."""
    return tabs(scene, belt_tabs(inspection), key="belt")


def belt_tabs(
    inspection: Inspection, signal: Beside | None = None, *more: Any
) -> dict[str, tuple[str, Panel]]:
    """`signal` is what the task knows, to compare the load with. `more` follows the sentence."""
    return {
        "belt": (_("Forward"), partial(_forward, inspection, signal, more)),
        "backward": (_("Backward"), partial(backward_belt, inspection=inspection)),
        "numbers": (_("All the numbers"), partial(_numbers, inspection, signal)),
    }


def _picture(scene: Scene, inspection: Inspection, beside: Beside | None) -> Html:
    chart = belt_chart(
        inspection.layer,
        inspection.tokens,
        inspection.unit,
        inspection.step,
        inspection.upto,
        ending=answer_box(scene, inspection),
        beside=beside,
        forced=forced_dials(inspection),
        turns=dial_turns(inspection),
        summary=forward_sentence(inspection).striptags(),
    )
    return scene.chart("belt", chart, chart["layout"]["height"], _("The conveyor belt"))


def _forward(
    inspection: Inspection, signal: Beside | None, more: Sequence[Any], scene: Scene
) -> Html:
    free, unforced = _without_forces(scene, inspection)
    is_open = scene.flag("open") and not scene.in_report
    toggle = button(
        _("Close the cell") if is_open else _("Open the cell"),
        {"open": None if is_open else True},
        "small",
        _("Its diagram, its equations and the engine's lines."),
        aria_expanded=str(is_open).lower(),
    )
    beside = unforced or (signal if signal and signal.texts else answers_row(scene, inspection))
    return join(
        _picture(scene, inspection, beside),
        strip(tag("div", say(forward_sentence(inspection)), *more, toggle, cls="told")),
        forces_in_effect(scene, inspection, free),
        is_open and join(opened_cell(scene, inspection), force_controls(scene, inspection)),
    )


def _numbers(inspection: Inspection, signal: Beside | None, scene: Scene) -> Html:
    free, unforced = _without_forces(scene, inspection)
    return join(
        all_the_numbers(scene, inspection, [each for each in (unforced, signal) if each]),
        forces_in_effect(scene, inspection, free),
        force_controls(scene, inspection),
    )


def _without_forces(scene: Scene, inspection: Inspection) -> tuple[Reading | None, Beside | None]:
    if not inspection.forces:
        return None, None
    free = read(scene.task, scene.network, inspection.reading.x)
    loads = flow_of((free.layers + free.decoder)[inspection.place], inspection.unit).after
    # Unforced, a decoder may write something of another length.
    return free, Beside(_("unforced"), loads) if len(loads) == len(inspection.tokens) else None
