"""Train on real text and series, shipped or the user's own."""

from typing import Any

from gatelab.engine.messages import _
from gatelab.ui.boards.text import board
from gatelab.ui.choice import Choice
from gatelab.ui.preview import OF_A_FILE, file_preview
from gatelab.ui.sidebar import TRAINING, Sidebar

RIVAL = "2.embeddings"  # among the changes while a second run is compared


def both_starts(choice: Choice) -> tuple[list[Any], list[Any]]:
    settings = choice.settings()
    other = "word2vec" if settings.embeddings == "random" else "random"
    return [settings, settings.changed({"embeddings": other})], []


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
    about = _("Trains twice: once from random embeddings, and once from word2vec's.")
    sidebar.rival_switch(_("Compare with word2vec"), about, RIVAL, "word2vec", tab="embeddings")
sidebar.settings(
    *("lr", "tokens", "length", "layers", "embedding_size", "dropout"),
    *["bidirectional"] * (not predicts_next),
    *TRAINING,
    fold=_("More settings"),
)
sidebar.show(board, both_starts if is_comparing else None)
