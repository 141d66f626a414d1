"""Race three cells on a task that needs a long memory, and see why one forgets."""

import streamlit as st

from gatelab.engine.messages import _
from gatelab.ui.boards.race import board
from gatelab.ui.panels.contestants import LINE_UP, plan
from gatelab.ui.sidebar import TRAINING, Sidebar
from gatelab.ui.widgets import keep_in_step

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
