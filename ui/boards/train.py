"""The board of the page “Training”."""

from functools import partial

from gatelab.engine.messages import _
from gatelab.ui.live.controls import tabs
from gatelab.ui.live.html import Html, join
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.heading import heading
from gatelab.ui.panels.probes import unit_ranking
from gatelab.ui.panels.progress import HEIGHT, progress
from gatelab.ui.panels.sum_threshold import belt_remark, dataset, sample_tabs


def board(scene: Scene) -> Html:
    views = {
        **sample_tabs(scene),
        "data": (_("Dataset"), dataset),
        "units": (_("Find the unit"), unit_ranking),
    }
    curves = partial(progress, scene, belt_remark(scene), folds=False)
    if scene.flag("curves"):  # for a lesson that is about them
        return join(heading(scene), curves(height=2 * HEIGHT), tabs(scene, views))
    return join(heading(scene), tabs(scene, views), curves())
