"""The board of the page “Architectures”."""

from gatelab.engine.messages import _
from gatelab.ui.live.controls import tabs
from gatelab.ui.live.html import Html, join
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.attention import with_attention_tabs
from gatelab.ui.panels.heading import heading
from gatelab.ui.panels.progress import progress
from gatelab.ui.panels.shapes import gates_and_belt, overview, remark

OWN = "arrays"


def board(scene: Scene) -> Html:
    views = {"wiring": (_("Wiring"), overview), "belt": (_("Gates and belt"), gates_and_belt)}
    if scene.run.preset.name == OWN:  # whoever brings a model knows its wiring
        views = dict(reversed(views.items()))
    curves = scene.task.is_trainable and progress(scene, remark(scene))
    return join(heading(scene), curves, tabs(scene, with_attention_tabs(scene, views)))
