"""The numbers behind the belt: one unit as a waterfall and bars, and every unit as heat maps."""

from collections.abc import Sequence

from gatelab.engine.messages import _, shorten
from gatelab.ui.charts.gates import gates_caption, gates_chart
from gatelab.ui.charts.lettering import Beside
from gatelab.ui.charts.style import GREY, plain
from gatelab.ui.charts.waterfall import LEFT, WINDOW, Row, waterfall_chart
from gatelab.ui.live.html import Html, join, note, row
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.answer import label_name, shown_label
from gatelab.ui.panels.equations import equations
from gatelab.ui.panels.inspection import Inspection

HEIGHT = 460


def all_the_numbers(scene: Scene, inspection: Inspection, beside: Sequence[Beside]) -> Html:
    layer, tokens, unit, step = (
        inspection.layer,
        inspection.tokens,
        inspection.unit,
        inspection.step,
    )
    curves = [(each.name, each.values) for each in beside if each.values is not None]
    chart = waterfall_chart(
        layer, tokens, unit, step, inspection.upto, _answer(scene, inspection), curves
    )
    width = LEFT + max(36 * min(len(tokens), WINDOW), min(64 * len(tokens), 520))
    main = scene.chart("waterfall", chart, HEIGHT, _("One unit's state and gates"), width)
    cut = _(
        "{shown} of the {count} timesteps are in view. Move the Timestep slider to see the others.",
        shown=WINDOW,
        count=len(tokens),
    )
    heat = gates_chart(layer, tokens, unit, step)
    every_unit = scene.chart("gates", heat, HEIGHT - 24, _("Gates and states of every unit"))
    pictures = row(
        join(main, len(tokens) > WINDOW and note(cut)),
        join(every_unit, note(gates_caption(layer))) if layer.h.shape[1] > 1 else None,
        widths=(max(1.9, width / 300), 1),
    )
    return join(pictures, equations(inspection))


def _answer(scene: Scene, inspection: Inspection) -> Row | None:
    network, task = scene.network, scene.task
    if network.plan.writes or task.shape == "next" or not task.labels:
        return None
    if inspection.reading.warning or inspection.answers_so_far is None:
        return None
    label = shown_label(scene, inspection)
    values = inspection.answers_so_far[:, label]
    return Row(_("answer"), f"P({plain(shorten(label_name(scene, label), 16))})", GREY, values)
