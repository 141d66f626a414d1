"""Pick a shape of network, see its wiring, train it and try it."""

from gatelab.engine.messages import _
from gatelab.ui.live.controls import tabs
from gatelab.ui.live.html import Html, join
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.heading import heading
from gatelab.ui.panels.progress import progress
from gatelab.ui.panels.shapes import gates_and_belt, overview, remark
from gatelab.ui.sidebar import TRAINING, Sidebar


def board(scene: Scene) -> Html:
    views = {"wiring": (_("Wiring"), overview), "belt": (_("Gates and belt"), gates_and_belt)}
    return join(heading(scene), progress(scene, remark(scene)), tabs(scene, views))


sidebar = Sidebar("architectures")
sidebar.settings("language", "cell", "hidden", "layers")
if sidebar.preset.task.shape != "generate":  # type: ignore[attr-defined]
    sidebar.settings("bidirectional")
sidebar.settings(
    "lr", *TRAINING, "dropout", "embedding_size", "length", "samples", fold=_("More settings")
)
sidebar.show(board)
