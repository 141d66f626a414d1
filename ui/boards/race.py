"""The board of the page “Memory race”."""

from gatelab.engine.messages import N_, _
from gatelab.ui.live.controls import tabs
from gatelab.ui.live.html import Html, join
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.gradients import exploding, vanishing
from gatelab.ui.panels.heading import heading
from gatelab.ui.panels.race import by_distance, standings

QUESTION = N_("Which cell can remember across {length} timesteps?")


def board(scene: Scene) -> Html:
    views = {
        "race": (_("The race"), standings),
        "vanishing": (_("Vanishing gradients"), vanishing),
        "exploding": (_("Exploding gradients and clipping"), exploding),
        "distance": (_("Score against distance"), by_distance),
    }
    return join(heading(scene, QUESTION), tabs(scene, views))
