"""Train word2vec, slow one update down, and explore the vectors."""

import streamlit as st

from gatelab.engine.messages import _
from gatelab.ui.choice import Choice
from gatelab.ui.live.controls import tabs
from gatelab.ui.live.html import Html, join
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.heading import heading
from gatelab.ui.panels.word_explore import analogy, axes
from gatelab.ui.panels.word_map import map_tab
from gatelab.ui.panels.word_training import how_it_was_read, word_progress
from gatelab.ui.panels.word_update import sampler, single_update
from gatelab.ui.preview import OF_A_FILE, file_preview
from gatelab.ui.sidebar import Sidebar


def board(scene: Scene) -> Html:
    views = {
        "map": (_("Map"), map_tab),
        "update": (_("One update"), single_update),
        "sampler": (_("Sampler"), sampler),
        "analogy": (_("Analogy"), analogy),
        "axes": (_("Axes"), axes),
        "text": (_("Text"), how_it_was_read),
    }
    return join(heading(scene), word_progress(scene), tabs(scene, views))


sidebar = Sidebar("word2vec")
is_toy = sidebar.preset.name == "word2vec-toy"
sidebar.files(paste=True)
if is_toy and sidebar.state.choice.data:  # two dimensions suit the toy text, and no real one
    sidebar.state.choice = Choice("word2vec", data=sidebar.state.choice.data)
    st.rerun()
file_preview(sidebar.state)
shipped = ["language" if is_toy else "corpus"]
sidebar.settings(*OF_A_FILE if sidebar.state.choice.has_own_data else shipped)
sidebar.settings("model", "dim", "negatives")
more = ("window", "epochs", "lr", "decay", "power", "min_count", "subsample", "tokens", "seed")
sidebar.settings(*more, fold=_("More settings"))
sidebar.show(board)
