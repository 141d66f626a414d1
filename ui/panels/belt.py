"""The belt, the gates of every unit beside it, and the picked step's equations."""

from collections.abc import Sequence
from typing import Any

from gatelab.engine.learning import Array
from gatelab.engine.messages import _, shorten
from gatelab.ui.charts.belt import LEFT, WINDOW, Row, belt_chart
from gatelab.ui.charts.gates import gates_caption, gates_chart
from gatelab.ui.charts.style import GREY, plain
from gatelab.ui.live.html import Html, join, note, row
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.equations import equations
from gatelab.ui.panels.inspection import Inspection

HEIGHT = 352
YES_SORTED_FIRST = ("above", "긍정")  # "positive", "yes", "true" and "1" all sort last


def belt(
    scene: Scene, inspection: Inspection, beside: Sequence[tuple[str, Array]] = (), *more: Any
) -> Html:
    """`beside` lays named curves over the belt; `more` joins the equations."""
    layer, tokens = inspection.layer, inspection.tokens
    chart = belt_chart(
        layer,
        tokens,
        inspection.unit,
        inspection.step,
        inspection.upto,
        _answer(scene, inspection),
        beside,
    )
    width = LEFT + max(36 * min(len(tokens), WINDOW), min(64 * len(tokens), 520))
    main = scene.chart("belt", chart, HEIGHT, _("The conveyor belt"), width)
    every_unit = gates(scene, inspection) if layer.h.shape[1] > 1 else None
    widths = (max(2.2, width / 250), 1)
    return join(row(main, every_unit, widths=widths), equations(scene, inspection, *more))


def gates(scene: Scene, inspection: Inspection, height: int = HEIGHT - 24) -> Html:
    chart = gates_chart(inspection.layer, inspection.tokens, inspection.unit, inspection.step)
    drawn = scene.chart("gates", chart, height, _("Gates and states of every unit"))
    return join(drawn, note(gates_caption(inspection.layer)))


def shown_label(scene: Scene, inspection: Inspection) -> int:
    """The class whose probability the charts follow: of two the "yes", else the winner."""
    if len(scene.task.labels) > 2:
        return int(inspection.reading.answers[-1].argmax())
    return 0 if scene.task.labels[0].startswith(YES_SORTED_FIRST) else len(scene.task.labels) - 1


def label_name(scene: Scene, label: int) -> str:
    name = scene.task.labels[label]
    return name if scene.task.takes_files else _(name)  # a user's own labels are never translated


def _answer(scene: Scene, inspection: Inspection) -> Row | None:
    network, task = scene.network, scene.task
    if network.plan.writes or task.shape == "next" or not task.labels:
        return None
    if inspection.forces and scene.settings.bidirectional:
        return None
    label = shown_label(scene, inspection)
    values = inspection.answers_so_far[:, label]
    return Row(_("answer"), f"P({plain(shorten(label_name(scene, label), 16))})", GREY, values)
