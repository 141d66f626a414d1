"""Train word2vec, slow one update down, and explore the vectors."""

import streamlit as st

from gatelab.engine.messages import _
from gatelab.ui.choice import Choice
from gatelab.ui.desk import Desk
from gatelab.ui.live.controls import tabs
from gatelab.ui.live.html import Html, join
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.word_explore import analogy, axes, explore
from gatelab.ui.panels.word_training import how_it_was_read, moving_map, word_progress
from gatelab.ui.panels.word_update import sampler, single_update


def board(scene: Scene) -> Html:
    views = {
        "map": (_("Map"), moving_map),
        "update": (_("One update"), single_update),
        "sampler": (_("Sampler"), sampler),
        "explore": (_("Explore"), explore),
        "analogy": (_("Analogy"), analogy),
        "axes": (_("Axes"), axes),
        "text": (_("Text"), how_it_was_read),
    }
    return join(word_progress(scene), tabs(scene, views))


desk = Desk("word2vec")
is_toy = desk.preset.name == "word2vec-toy"
desk.settings("language" if is_toy else "corpus", "model", "dim", "negatives")
more = ("window", "epochs", "lr", "decay", "power", "min_count", "subsample", "tokens", "seed")
desk.settings(*more, fold=_("More settings"))
desk.files(paste=True)
if is_toy and desk.state.choice.data:  # two dimensions suit the toy text, and no real one
    desk.state.choice = Choice("word2vec", data=desk.state.choice.data)
    st.rerun()
desk.show(board)
