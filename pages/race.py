"""Race three cells on a task that needs a long memory, and see why one forgets."""

import streamlit as st

from gatelab.engine.messages import N_, _
from gatelab.ui.live.controls import tabs
from gatelab.ui.live.html import Html, join
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.contestants import LINE_UP, plan
from gatelab.ui.panels.gradients import exploding, vanishing
from gatelab.ui.panels.heading import heading
from gatelab.ui.panels.race import by_distance, standings
from gatelab.ui.sidebar import TRAINING, Sidebar
from gatelab.ui.widgets import keep_in_step

QUESTION = N_("Which cell can remember across {length} timesteps?")
NEAREST, FARTHEST = 5, 100
OWN = (
    "cell",
    "forget_bias",
    "hidden",
    "layers",
    "lr",
    "optimizer",
    "batch",
    "steps",
    "clip",
    "truncate",
)


def board(scene: Scene) -> Html:
    views = {
        "race": (_("The race"), standings),
        "vanishing": (_("Vanishing gradients"), vanishing),
        "exploding": (_("Exploding gradients and clipping"), exploding),
        "distance": (_("Score against distance"), by_distance),
    }
    return join(heading(scene, QUESTION), tabs(scene, views))


def distance_slider() -> None:
    length = sidebar.value("length")  # a link may lie outside the slider's usual range
    keep_in_step("race.distance", length)
    st.sidebar.slider(
        _("Distance"),
        min(NEAREST, length),
        max(FARTHEST, length),
        key="race.distance",
        help=_("The length of each sequence: how long the first input must be remembered."),
        on_change=lambda: sidebar.state.change({"length": st.session_state["race.distance"]}),
    )


def contestant_settings(group: str, cell: str) -> None:
    # The title holds still, or the fold would close whenever the cell is changed.
    with st.sidebar.expander(_("Contestant {number}", number=group)):
        for name in filter(sidebar.session.shows, OWN):
            sidebar.widget(f"{group}.{name}", cell if name == "cell" else None)


sidebar = Sidebar("race")
if sidebar.session.shows("length", _("Distance")):
    distance_slider()
sidebar.settings("forget_bias", "truncate")
for group, cell in LINE_UP.items():
    contestant_settings(group, cell)
sidebar.settings(
    "hidden", "lr", *(n for n in TRAINING if n != "forget_bias"), fold=_("For all three")
)
sidebar.show(board, plan)
