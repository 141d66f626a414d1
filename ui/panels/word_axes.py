"""Words laid along two axes, each of which runs from one word to another."""

import numpy as np

from gatelab.engine.messages import GatelabError, _, listing, shorten
from gatelab.engine.word2vec.vectors import Vectors
from gatelab.ui.charts.style import BLUE
from gatelab.ui.charts.word_maps import word_axes
from gatelab.ui.live.controls import guarded, text_box
from gatelab.ui.live.html import Html, bar, join, note, row, table, warning
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.word_explore import neighbours_card, picked_colours, words_to_draw
from gatelab.ui.panels.word_state import (
    MAP_AND_SIDE,
    examples,
    map_chart,
    partial_note,
    typed_words,
    vectors_of,
)

COMMON_WORDS, MOST_OWN_WORDS = 600, 60
AXES = (
    ("he", "she", "young", "old"),
    ("he", "she", "poor", "rich"),
    ("그가", "그녀가", "가난한", "부유한"),
)


def axes(scene: Scene) -> Html:
    labels = {"across": _("Left to right"), "up": _("Bottom to top")}
    boxes = [text_box(label, key, _typed(scene, key)) for key, label in labels.items()]
    own = text_box(_("Your own words (nurse, soldier, …)"), "words", scene.text("words"))
    picture = _own_words if typed_words(scene.text("words")) else _common_words
    return join(bar(boxes), bar(own), guarded(picture, scene))


def ends_of(scene: Scene, key: str) -> list[str]:
    """The two words of the axis "across" or "up"."""
    if len(pair := typed_words(_typed(scene, key))) != 2:
        raise GatelabError(_("An axis needs two words, such as: he she."))
    return pair


def _typed(scene: Scene, key: str) -> str:
    usual = examples(scene, *AXES)
    return scene.text(key, " ".join(usual[:2] if key == "across" else usual[2:]))


def _common_words(scene: Scene) -> Html:
    vectors = vectors_of(scene)
    colours = picked_colours(scene, vectors) if "word" in scene.view else {}
    ids, _words, colours = words_to_draw(vectors, COMMON_WORDS, colours)
    chart = guarded(lambda _scene: _chart(scene, vectors, ids, colours), scene)
    return row(chart, neighbours_card(scene, vectors), widths=MAP_AND_SIDE)


def _own_words(scene: Scene) -> Html:
    vectors, typed = vectors_of(scene), list(dict.fromkeys(typed_words(scene.text("words"))))
    if len(typed) > MOST_OWN_WORDS:
        raise GatelabError(_("Name at most {count} words.", count=MOST_OWN_WORDS))
    own = list(dict.fromkeys(vectors.index(word) for word in typed if word in vectors))
    missing = [word for word in typed if word not in vectors]
    left_out = _("Not in the vocabulary, so left out: {words}.", words=listing(missing))

    left, right = ends_of(scene, "across")
    ends = [vectors.index(word) for word in (left, right, *ends_of(scene, "up"))]
    ids, across = list(dict.fromkeys(own + ends)), vectors.along(left, right)
    chart = _chart(scene, vectors, ids, dict.fromkeys(range(len(own)), BLUE))
    ordered = sorted(own, key=across.__getitem__)
    places = table(
        [_("Word"), f"← {shorten(left, 16)} · {shorten(right, 16)} →"],
        [(shorten(vectors.words[k], 24), f"{across[k]:+.2f}") for k in ordered],
    )
    about = note(_("Each number is the cosine with the axis. 0 is equally near to both ends."))
    side = join(places, about, partial_note(scene, vectors))
    return join(warning(left_out) if missing else None, row(chart, side, widths=MAP_AND_SIDE))


def _chart(scene: Scene, vectors: Vectors, ids: list[int], colours: dict[int, str]) -> Html:
    across, up = ends_of(scene, "across"), ends_of(scene, "up")
    points = np.stack([vectors.along(*pair)[ids] for pair in (across, up)], axis=1)
    chart = word_axes(points, [vectors.words[k] for k in ids], colours, across + up)
    return map_chart(scene, "axes", chart, _("Axes"))
