"""A language model on a typed beginning: what it expects next, and what surprised it."""

import numpy as np

from gatelab.engine.activations import softmax
from gatelab.engine.learning import Array
from gatelab.engine.messages import _, listing
from gatelab.engine.recurrent.reading import checked_input, single
from gatelab.engine.tasks.vocabulary import UNKNOWN, UNKNOWN_MARK
from gatelab.ui.charts.text import next_chart, surprise_chart
from gatelab.ui.live.html import Html, card, join, note, row
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.characters import HEIGHT, prompt_controls, written
from gatelab.ui.panels.inspection import typed_input

MOST_SURPRISES = 14  # the last words of the beginning


def next_words(scene: Scene) -> Html:
    text, problem = typed_input(scene)
    prompt, words = checked_input(scene.task, text), scene.task.words
    chances = softmax(scene.network.forward(single(prompt)).outputs.astype(float))[..., 0]
    likeliest = _("The likeliest next words")
    return join(
        prompt_controls(scene),
        problem,
        row(
            card(likeliest, scene.chart("next", next_chart(chances[-1], words), HEIGHT, likeliest)),
            _surprises(scene, prompt, chances),
        ),
        written(scene, prompt)[0],
        _rare_words(scene, text, prompt),
    )


def _surprises(scene: Scene, prompt: Array, chances: Array) -> Html:
    title = _("How surprised it was by each of your words")
    if len(prompt) < 2:
        return card(title, note(_("Type a second word: the first has nothing before it.")))
    given = chances[np.arange(len(prompt) - 1), prompt[1:]][-MOST_SURPRISES:]
    chart = surprise_chart(scene.task.tokens(prompt[-len(given) :]), given)
    return card(title, scene.chart("surprise", chart, HEIGHT, title))


def _rare_words(scene: Scene, text: str, prompt: Array) -> Html:
    meaning = _(
        "It knows {count:,} words and marks, and {mark} stands for any other.",
        count=len(scene.task.words) - 2,
        mark=UNKNOWN_MARK,
    )
    rare = [word for word, symbol in zip(scene.task.cut(text), prompt) if symbol == UNKNOWN]
    yours = _("Of your words, it does not know: {words}.", words=listing(rare, 8)) if rare else ""
    return note(join(f"{meaning} {yours}"))
