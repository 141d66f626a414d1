"""The board of the page “Inside a cell”."""

from functools import partial

from gatelab.engine.messages import _
from gatelab.ui.live.controls import Panel, tabs
from gatelab.ui.live.html import Html, bar, join
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.cell import cell_diagram
from gatelab.ui.panels.heading import heading
from gatelab.ui.panels.inspection import belt_controls, input_box, typed_input
from gatelab.ui.panels.probes import gradient_check, input_influence, unit_ranking
from gatelab.ui.panels.progress import progress
from gatelab.ui.panels.story import gate_remark, sentence_inspection, sentence_tabs


def board(scene: Scene) -> Html:
    text, problem = typed_input(scene)
    inspection = sentence_inspection(scene, text)
    views: dict[str, tuple[str, Panel]] = {
        **sentence_tabs(scene, inspection),
        "cell": (_("Stage by stage"), partial(cell_diagram, inspection=inspection)),
        "influence": (_("Influence"), partial(input_influence, inspection=inspection)),
        "units": (_("Find the unit"), unit_ranking),
        "check": (_("Gradient check"), gradient_check),
    }
    return join(
        heading(scene),
        bar(input_box(scene, _("Your sentence")), belt_controls(inspection), problem),
        tabs(scene, views),
        progress(scene, gate_remark(scene, inspection), folds=False),
    )
