"""The board of the page “word2vec”."""

from gatelab.engine.messages import _
from gatelab.ui.live.controls import tabs
from gatelab.ui.live.html import Html, join
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.heading import heading
from gatelab.ui.panels.word_explore import analogy, axes
from gatelab.ui.panels.word_map import map_tab
from gatelab.ui.panels.word_training import how_it_was_read, word_progress
from gatelab.ui.panels.word_update import sampler, single_update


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
