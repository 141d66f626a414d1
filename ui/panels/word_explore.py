"""Questions for the vectors: neighbours, analogies and axes. All use the full vectors."""

import numpy as np

from gatelab.engine.learning import Array
from gatelab.engine.messages import GatelabError, _
from gatelab.engine.word2vec.model import SNAPSHOT_WORDS
from gatelab.engine.word2vec.projection import pca, plane, tsne
from gatelab.engine.word2vec.vectors import Vectors, unit
from gatelab.ui.charts.style import GOLD, PINK, Figure
from gatelab.ui.charts.word_maps import both_sides, parallelogram, space, word_axes, word_map
from gatelab.ui.live.controls import guarded, select, text_box
from gatelab.ui.live.html import Html, bar, join, note, row, say, strip, warning
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.word_state import (
    examples,
    map_chart,
    partial_note,
    picked_word,
    ranked,
    typed_words,
    vectors_of,
)

TSNE_WORDS = AXES_WORDS = 600
AXES = (
    ("he", "she", "young", "old"),
    ("he", "she", "poor", "rich"),
    ("그가", "그녀가", "가난한", "부유한"),
)


def neighbours_card(scene: Scene, vectors: Vectors, by_outputs: bool = False) -> Html:
    word = picked_word(scene)

    def listed(_scene: Scene) -> Html:
        if by_outputs:
            return ranked(_("Nearest output vectors"), vectors.likely_neighbours(word))
        return ranked(_("Nearest words"), vectors.most_similar(word))

    box = text_box(_("Find or click a word"), "word", scene.text("word", word))
    return join(bar(box), guarded(listed, scene), partial_note(scene, vectors))


def picked_colours(scene: Scene, vectors: Vectors) -> dict[int, str]:
    """The picked word and its neighbours."""
    if (word := picked_word(scene)) not in vectors:
        return {}
    near = {vectors.index(match.word): GOLD for match in vectors.most_similar(word)}
    return {vectors.index(word): PINK} | near


def explore(scene: Scene) -> Html:
    names = {
        "pca": _("PCA in 2D"),
        "3d": _("PCA in 3D"),
        "tsne": "t-SNE",
        "sides": _("Input against output vectors"),
    }
    vectors, kind = vectors_of(scene), scene.choice("picture", list(names))
    chart, about = (_tsne if kind == "tsne" else _pca)(scene, vectors, kind)
    picture = join(
        bar(select(_("Picture"), "picture", kind, names), note(about)),
        chart and map_chart(scene, f"explore-{kind}", chart, names[kind]),
    )
    return row(picture, neighbours_card(scene, vectors, kind == "sides"), widths=(2.6, 1))


def analogy(scene: Scene) -> Html:
    vectors = vectors_of(scene)
    a, b, c = (scene.text(key, word) for key, word in zip("abc", examples(scene)))
    boxes = bar(
        text_box(_("From"), "a", a), text_box(_("to"), "b", b), text_box(_("Now from"), "c", c)
    )
    try:
        answers = vectors.analogy(a, b, c, 8)
    except GatelabError as error:
        return join(boxes, warning(error), partial_note(scene, vectors))
    if not answers:
        return join(boxes, warning(_("The vocabulary has no other word to answer with.")))
    ids = [vectors.index(word) for word in (a, b, c, *(match.word for match in answers))]
    points = vectors.inputs[ids]
    if points.shape[1] > 2:  # the plane through the three words shows the shape undistorted
        points = unit(points)
        points = points @ plane(points[2] - points[0], points[1:2] - points[0])
    chart = parallelogram(points, [vectors.words[k] for k in ids])
    side = join(
        strip(say(f"{b} − {a} + {c} ≈ {answers[0].word}")),
        ranked(_("Answers"), answers),
        note(_("The three given words are left out of the answers.")),
        partial_note(scene, vectors),
    )
    return join(boxes, row(map_chart(scene, "analogy", chart, _("Analogy")), side, widths=(2.6, 1)))


def axes(scene: Scene) -> Html:
    vectors, usual = vectors_of(scene), examples(scene, *AXES)
    across, up = scene.text("across", " ".join(usual[:2])), scene.text("up", " ".join(usual[2:]))

    def picture(_scene: Scene) -> Html:
        pairs = typed_words(across), typed_words(up)
        if any(len(pair) != 2 for pair in pairs):
            raise GatelabError(_("An axis needs two words, such as: he she."))
        ends = [*pairs[0], *pairs[1]]
        colours = picked_colours(scene, vectors) if "word" in scene.view else {}
        ids, words, colours = _shown(vectors, AXES_WORDS, colours)
        points = np.stack([vectors.along(*pair)[ids] for pair in pairs], axis=1)
        return map_chart(scene, "axes", word_axes(points, words, colours, ends), _("Axes"))

    boxes = bar(
        text_box(_("Left to right"), "across", across), text_box(_("Bottom to top"), "up", up)
    )
    return row(
        join(boxes, guarded(picture, scene)), neighbours_card(scene, vectors), widths=(2.6, 1)
    )


def _shown(
    vectors: Vectors, count: int, colours: dict[int, str]
) -> tuple[list[int], list[str], dict[int, str]]:
    """The commonest words and the coloured ones: their ids, their text, and colours by place."""
    ids = sorted({*range(min(count, len(vectors))), *colours})
    return ids, [vectors.words[k] for k in ids], {ids.index(k): c for k, c in colours.items()}


def _pca(scene: Scene, vectors: Vectors, kind: str) -> tuple[Figure | None, str]:
    ids, words, colours = _shown(vectors, SNAPSHOT_WORDS, picked_colours(scene, vectors))
    sides = [vectors.inputs, vectors.outputs] if kind == "sides" else [vectors.inputs]
    # The axes come from the commonest words alone, so that picking a word moves nothing.
    common = np.concatenate([_directions(side[:SNAPSHOT_WORDS]) for side in sides])
    projection = pca(common, 3 if kind == "3d" else 2)
    points = [projection(_directions(side[ids])) for side in sides]
    about = _("It keeps {kept:.0%} of the variance.", kept=projection.variance_kept)
    if kind == "sides":
        return both_sides(points[0], points[1], words, next(iter(colours), 0)), about
    return (space if kind == "3d" else word_map)(points[0], words, colours), about


def _tsne(scene: Scene, vectors: Vectors, _kind: str) -> tuple[Figure | None, str]:
    if scene.playing:
        return None, _("t-SNE is slow, so it is drawn when training pauses.")
    common = _directions(vectors.inputs[:TSNE_WORDS])
    points = scene.later(("tsne", scene.place, scene.at_end), lambda: tsne(common))
    if points is None:
        return None, _("Working out the t-SNE picture…")
    colours = {k: c for k, c in picked_colours(scene, vectors).items() if k < len(points)}
    about = _("{count} words. Only short distances mean anything.", count=len(points))
    return word_map(points, vectors.words[: len(points)], colours), about


def _directions(vectors: Array) -> Array:
    """Similarity ignores length, but in two dimensions that would leave only a circle."""
    return unit(vectors) if vectors.shape[1] > 2 else vectors
