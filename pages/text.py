"""Train on real text and series, shipped or the user's own."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from gatelab.engine.messages import N_, _
from gatelab.ui.choice import Choice
from gatelab.ui.live.controls import Panel, tabs
from gatelab.ui.live.html import Html, join
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.attention import with_attention_tabs
from gatelab.ui.panels.characters import perplexity_remark, writing, written_belt
from gatelab.ui.panels.classification import mistakes, starts, word_by_word
from gatelab.ui.panels.files import what_was_read
from gatelab.ui.panels.forecast import forecast, forecast_belt
from gatelab.ui.panels.heading import heading
from gatelab.ui.panels.next_word import next_words
from gatelab.ui.panels.pairs import held_out_pairs
from gatelab.ui.panels.progress import progress
from gatelab.ui.panels.shapes import gates_and_belt, overview
from gatelab.ui.preview import OF_A_FILE, file_preview
from gatelab.ui.sidebar import TRAINING, Sidebar
from gatelab.ui.widgets import keep_in_step

RIVAL = "2.embeddings"  # among the changes while a second run is compared
BELT = N_("Gates and belt")
WRITING = {"samples": (N_("Samples"), writing), "belt": (BELT, written_belt)}
VIEWS: dict[str, Mapping[str, tuple[str, Panel]]] = {  # the tabs of each preset
    "sentiment": {
        "belt": (N_("Word by word"), word_by_word),
        "mistakes": (N_("Mistakes"), mistakes),
        "embeddings": (N_("Random or word2vec"), starts),
    },
    "names": WRITING,
    "shakespeare": WRITING,
    "next-word": {"next": (N_("The next word"), next_words), "belt": (BELT, written_belt)},
    "pairs": {
        "try": (N_("Try it"), overview),
        "mistakes": (N_("Held-out pairs"), held_out_pairs),
        "belt": (BELT, gates_and_belt),
    },
    "forecast": {"forecast": (N_("Forecast"), forecast), "belt": (BELT, forecast_belt)},
}


def board(scene: Scene) -> Html:
    views = {key: (_(title), panel) for key, (title, panel) in VIEWS[scene.run.preset.name].items()}
    caveats = scene.task.accounts[0].notes({"generated"})
    views["data"] = (_("Data"), what_was_read)
    curves = progress(scene, perplexity_remark(scene), *caveats)
    return join(heading(scene), curves, tabs(scene, with_attention_tabs(scene, views)))


def both_starts(choice: Choice) -> tuple[list[Any], list[Any]]:
    settings = choice.settings()
    other = "word2vec" if settings.embeddings == "random" else "random"
    return [settings, settings.changed({"embeddings": other})], []


def compare_switch() -> None:
    def switched() -> None:
        changes = dict(sidebar.state.choice.changes)
        changes.pop(RIVAL, None)
        if st.session_state["text.compare"]:
            changes[RIVAL] = "word2vec"
            sidebar.state.actions.append({"tab": "embeddings"})
        sidebar.state.choice = replace(sidebar.state.choice, changes=changes)

    keep_in_step("text.compare", RIVAL in sidebar.state.choice.changes)
    st.sidebar.toggle(
        _("Compare with word2vec"),
        key="text.compare",
        help=_("Trains twice: once from random embeddings, and once from word2vec's."),
        on_change=switched,
    )


sidebar = Sidebar("text")
before = sidebar.state.choice
predicts_next = sidebar.preset.task.shape == "next"  # type: ignore[attr-defined]
sidebar.files(test=True, paste=predicts_next)
if sidebar.state.choice is not before:  # a new file: show how it was read
    sidebar.state.actions.append({"tab": "data"})
sidebar.settings(*OF_A_FILE if sidebar.state.choice.has_own_data else ("corpus", "language"))
file_preview(sidebar.state)
compares = sidebar.preset.uses("embeddings")
is_comparing = compares and RIVAL in sidebar.state.choice.changes
sidebar.settings("attention", "cell", "hidden", "truncate", *["embeddings"] * (not is_comparing))
if compares and sidebar.session.shows("embeddings"):
    compare_switch()
sidebar.settings(
    *("lr", "tokens", "length", "layers", "embedding_size", "dropout"),
    *["bidirectional"] * (not predicts_next),
    *TRAINING,
    fold=_("More settings"),
)
sidebar.show(board, both_starts if is_comparing else None)
