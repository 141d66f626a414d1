"""Train on real text and series, shipped or the user's own."""

from dataclasses import replace
from typing import Any

import streamlit as st

from gatelab.engine.messages import _
from gatelab.engine.tasks.characters import CharacterModel
from gatelab.engine.tasks.classification import Classification
from gatelab.engine.tasks.pairs import Pairs
from gatelab.ui.choice import Choice
from gatelab.ui.live.controls import Panel, tabs
from gatelab.ui.live.html import Html, join
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.characters import writing, written_belt
from gatelab.ui.panels.classification import mistakes, starts, word_by_word
from gatelab.ui.panels.files import what_was_read
from gatelab.ui.panels.forecast import forecast, forecast_belt
from gatelab.ui.panels.pairs import held_out_pairs
from gatelab.ui.panels.progress import progress
from gatelab.ui.panels.shapes import gates_and_belt, overview
from gatelab.ui.sidebar import TRAINING, Sidebar
from gatelab.ui.widgets import keep_in_step

RIVAL = "2.embeddings"  # among the changes while a second run is compared


def board(scene: Scene) -> Html:
    belt = _("Gates and belt")
    views: dict[str, tuple[str, Panel]]
    if isinstance(scene.task, Classification):
        views = {
            "belt": (_("Word by word"), word_by_word),
            "mistakes": (_("Mistakes"), mistakes),
            "embeddings": (_("Random or word2vec"), starts),
        }
    elif isinstance(scene.task, CharacterModel):
        views = {"samples": (_("Samples"), writing), "belt": (belt, written_belt)}
    elif isinstance(scene.task, Pairs):
        views = {
            "try": (_("Try it"), overview),
            "mistakes": (_("Held-out pairs"), held_out_pairs),
            "belt": (belt, gates_and_belt),
        }
    else:
        views = {"forecast": (_("Forecast"), forecast), "belt": (belt, forecast_belt)}
    caveats = scene.task.accounts[0].notes({"generated"})
    return join(
        progress(scene, *caveats), tabs(scene, views | {"data": (_("Data"), what_was_read)})
    )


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
sidebar.files(test=True, paste=sidebar.preset.name in ("names", "shakespeare"))
if sidebar.state.choice is not before:  # a new file: show how it was read
    sidebar.state.actions.append({"tab": "data"})
sidebar.settings(*["columns"] if sidebar.state.choice.has_own_data else ["corpus", "language"])
sidebar.settings("cell", "hidden", "embeddings")
compares = sidebar.preset.uses("embeddings")
if compares and sidebar.session.shows("embeddings"):
    compare_switch()
reads_both_ways = not issubclass(sidebar.preset.task, CharacterModel)
sidebar.settings(
    *("lr", "tokens", "length", "layers", "embedding_size", "dropout"),
    *["bidirectional"] * reads_both_ways,
    *TRAINING,
    fold=_("More settings"),
)
sidebar.show(board, both_starts if compares and RIVAL in sidebar.state.choice.changes else None)
