"""The cells of `gatelab --cells FOLDER`: a page follows their files as they are edited."""

import os

import streamlit as st

from gatelab.engine.cells.own import FOLDER_VARIABLE, offered
from gatelab.ui.session import PageState

LOOK_EVERY_SECONDS = 1


def follow_own_cells(state: PageState) -> None:
    """A file with a mistake is named, and the run in hand keeps the cell as it last worked."""
    if not os.environ.get(FOLDER_VARIABLE):
        return
    offer = offered()
    chosen = {key: str(name) for key, name in state.choice.changes.items() if key.endswith("cell")}
    state.change({key: offer.cells[name] for key, name in chosen.items() if name in offer.cells})
    for problem in offer.problems:
        st.code(problem, language=None, wrap_lines=True)

    @st.fragment(run_every=LOOK_EVERY_SECONDS)
    def watch() -> None:
        if offered() != offer:
            st.rerun()

    with st.sidebar:
        watch()
