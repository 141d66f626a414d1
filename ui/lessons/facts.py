"""What a lesson can measure on the learner's run, by name."""

from collections.abc import Callable
from copy import copy
from typing import Any

from gatelab.engine.messages import GatelabError, _
from gatelab.ui.live.scene import Scene
from gatelab.ui.server.seats import View

FACTS: dict[str, Callable[[Scene], Any]] = {
    "score": lambda scene: scene.history[-1].score,
}


class Facts(dict[str, Any]):
    """Measured when first asked for, on the learner's run but with the step's own view."""

    def __init__(self, scene: Scene, view: View) -> None:
        self.scene = copy(scene)
        self.scene.view = view

    def __missing__(self, name: str) -> Any:
        try:
            self[name] = FACTS[name](self.scene)
        except (AttributeError, LookupError, TypeError):
            raise GatelabError(
                _("This run has no “{name}” to measure. Use the lesson's settings.", name=name)
            ) from None
        return self[name]
