"""The board of the page “Text and series”."""

from collections.abc import Mapping

from gatelab.engine.messages import N_, _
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
