"""The top of every page: the question that its picture answers."""

from gatelab.engine.messages import _
from gatelab.ui.live.html import Html, say, tag
from gatelab.ui.live.scene import Scene
from gatelab.ui.live.terms import explained
from gatelab.ui.panels.questions import OPENINGS, WITH_ATTENTION, YOUR_OWN, Opening


def heading(scene: Scene, question: str = "", task: str = "") -> Html:
    """The preset's own, unless the page has another `question` or `task`."""
    preset = scene.run.preset
    opening = OPENINGS.get(preset.name, Opening(preset.title, preset.about))
    if getattr(scene.settings, "attention", False):
        opening = WITH_ATTENTION
    elif scene.task.from_file and not scene.task.takes_files:
        opening = YOUR_OWN
    values = scene.settings.model_dump()
    if "cell" in values:
        values["cell"] = _(scene.network.cell.title)
    if "threshold" in values:
        values["threshold"] = scene.task.facts["threshold"]  # the setting may be unset
    asked = explained(_(question or opening.question, **values))
    return tag("header", tag("h1", asked), say(_(task or opening.task, **values)), cls="heading")
