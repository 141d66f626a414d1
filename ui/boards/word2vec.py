"""The board of the page “word2vec”."""

from gatelab.engine.messages import N_, _
from gatelab.ui.live.controls import Panel, tabs
from gatelab.ui.live.html import Html, join, tag
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.heading import heading
from gatelab.ui.panels.word_axes import axes
from gatelab.ui.panels.word_counts import counting_tab
from gatelab.ui.panels.word_explore import analogy
from gatelab.ui.panels.word_map import map_tab
from gatelab.ui.panels.word_rivals import side_by_side
from gatelab.ui.panels.word_training import counting_progress, how_it_was_read, word_progress
from gatelab.ui.panels.word_update import sampler, single_update

Views = dict[str, tuple[str, Panel]]
COUNTING = (
    N_("Can counting alone find related words?"),
    N_(
        "Nothing is trained here. A table counts each word's neighbours, and each row is weighed "
        "and then shortened to an embedding."
    ),
)
PRETRAINED = (
    N_("What do these vectors know?"),
    N_("They were trained elsewhere. Look up a word, try an analogy, or lay words along an axis."),
)


def board(scene: Scene) -> Html:
    views: Views = {"map": (_("Map"), map_tab)}
    questions: Views = {"analogy": (_("Analogy"), analogy), "axes": (_("Axes"), axes)}
    if not scene.task.is_trainable:
        read = tag("p", " ".join(scene.task.notes()))
        return join(heading(scene, *PRETRAINED), read, tabs(scene, views | questions))
    if scene.settings.model == "counts":
        top = heading(scene, *COUNTING), counting_progress(scene)
        views["counting"] = _("Counting"), counting_tab
    else:
        top = heading(scene), word_progress(scene)
        views |= {"update": (_("One update"), single_update), "sampler": (_("Sampler"), sampler)}
    if len(scene.runs) > 1:
        questions["both"] = _("Side by side"), side_by_side
    return join(top, tabs(scene, views | questions | {"text": (_("Text"), how_it_was_read)}))
