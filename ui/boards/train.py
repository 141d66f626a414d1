"""The board of the page “Training”."""

from gatelab.engine.messages import _
from gatelab.ui.live.controls import tabs
from gatelab.ui.live.html import Html, join
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.heading import heading
from gatelab.ui.panels.probes import unit_ranking
from gatelab.ui.panels.progress import progress
from gatelab.ui.panels.sum_threshold import belt_remark, dataset, sample_tabs


def board(scene: Scene) -> Html:
    views = {
        **sample_tabs(scene),
        "data": (_("Dataset"), dataset),
        "units": (_("Find the unit"), unit_ranking),
    }
    parts = [tabs(scene, views), progress(scene, belt_remark(scene), folds=False)]
    return join(heading(scene), parts[::-1] if scene.flag("curves") else parts)
