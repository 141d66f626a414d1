"""Pick a shape of network, see its wiring, train it and try it."""

from gatelab.engine.messages import _
from gatelab.ui.desk import TRAINING, Desk
from gatelab.ui.live.controls import tabs
from gatelab.ui.live.html import Html, join
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.progress import progress
from gatelab.ui.panels.shapes import gates_and_belt, overview, remark


def board(scene: Scene) -> Html:
    views = {"wiring": (_("Wiring"), overview), "belt": (_("Gates and belt"), gates_and_belt)}
    return join(progress(scene, remark(scene)), tabs(scene, views))


desk = Desk("architectures")
desk.settings("language", "cell", "hidden", "layers")
if desk.preset.task.shape != "generate":  # type: ignore[attr-defined]
    desk.settings("bidirectional")
desk.settings(
    "lr", *TRAINING, "dropout", "embedding_size", "length", "samples", fold=_("More settings")
)
desk.show(board)
