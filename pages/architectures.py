"""Pick a shape of network, see its wiring, train it and try it."""

import math
from typing import Any

from gatelab.engine.messages import _
from gatelab.ui.live.controls import tabs
from gatelab.ui.live.html import Html, join
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.attention import with_attention_tabs
from gatelab.ui.panels.heading import heading
from gatelab.ui.panels.progress import progress
from gatelab.ui.panels.shapes import gates_and_belt, overview, remark
from gatelab.ui.sidebar import TRAINING, Sidebar

OWN = "arrays"


def board(scene: Scene) -> Html:
    views = {"wiring": (_("Wiring"), overview), "belt": (_("Gates and belt"), gates_and_belt)}
    if scene.run.preset.name == OWN:  # whoever brings a model knows its wiring
        views = dict(reversed(views.items()))
    curves = scene.task.is_trainable and progress(scene, remark(scene))
    return join(heading(scene), curves, tabs(scene, with_attention_tabs(scene, views)))


sidebar = Sidebar("architectures")
task: Any = sidebar.preset.task
loaded = sidebar.state.choice.saved
is_imported = loaded and math.isnan(loaded.history[0].loss)  # it came with no data to train on
if not is_imported:
    is_own = sidebar.preset.name == OWN
    sidebar.settings("language", *["attention"] * (not is_own), "cell", "hidden", "layers")
    sidebar.settings(*["bidirectional"] * (task.shape != "generate"), "truncate")
    sizes = () if is_own else ("embedding_size", "length", "samples")
    sidebar.settings("lr", *TRAINING, "dropout", *sizes, fold=_("More settings"))
sidebar.show(board)
