"""Word vectors from word2vec, from counting or from a file, and what they know."""

from typing import Any

import streamlit as st

from gatelab.engine.messages import _
from gatelab.ui import uploads
from gatelab.ui.boards.word2vec import board
from gatelab.ui.choice import Choice
from gatelab.ui.preview import OF_A_FILE, file_preview
from gatelab.ui.sidebar import Sidebar

RIVAL = "2.model"


def both_ways(choice: Choice) -> tuple[list[Any], list[Any]]:
    settings = choice.settings()
    other = "skipgram" if settings.model == "counts" else "counts"
    return [settings, settings.changed({"model": other})], []


def settings() -> None:
    shipped = ["language" if is_toy else "corpus"]
    sidebar.settings(*OF_A_FILE if state.choice.has_own_data else shipped)
    trains = sidebar.value("model") != "counts" or RIVAL in state.choice.changes
    sidebar.settings("model", "dim", *["negatives"] * trains)
    if sidebar.session.shows("model"):
        about = _("Makes vectors from the same text in both ways, and shows them side by side.")
        sidebar.rival_switch(_("Counting against word2vec"), about, RIVAL, "counts", tab="both")
    of_training = ["epochs", "lr", "decay", "subsample"] * trains
    more = ("window", *of_training, "power", "min_count", "tokens", "seed")
    sidebar.settings(*more, fold=_("More settings"))


sidebar = Sidebar("word2vec")
state, is_toy = sidebar.state, sidebar.preset.name == "word2vec-toy"
sidebar.files(paste=True)
if sidebar.session.shows("files"):
    uploads.load_vectors(sidebar.complain)
if is_toy and state.choice.data:  # two dimensions suit the toy text, and no real one
    state.choice = Choice("word2vec", data=state.choice.data)
    st.rerun()
file_preview(state)
if not state.choice.saved or state.choice.saved.task.is_trainable:
    settings()
sidebar.show(board, both_ways if RIVAL in state.choice.changes else None)
