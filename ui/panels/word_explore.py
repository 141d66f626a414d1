"""Questions for the vectors: neighbours and analogies. Both use the full vectors."""

from gatelab.engine.messages import GatelabError, _
from gatelab.engine.word2vec.projection import plane
from gatelab.engine.word2vec.vectors import Vectors, unit
from gatelab.ui.charts.style import GOLD, PINK
from gatelab.ui.charts.word_maps import parallelogram
from gatelab.ui.live.controls import guarded, text_box
from gatelab.ui.live.html import Html, bar, join, note, row, say, strip, warning
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.word_state import (
    MAP_AND_SIDE,
    examples,
    map_chart,
    partial_note,
    picked_word,
    ranked,
    vectors_of,
    word_box,
)


def neighbours_card(scene: Scene, vectors: Vectors, by_outputs: bool = False) -> Html:
    word = picked_word(scene)

    def listed(_scene: Scene) -> Html:
        if by_outputs:
            return ranked(_("Nearest output vectors"), vectors.likely_neighbours(word))
        return ranked(_("Nearest words"), vectors.most_similar(word))

    return join(bar(word_box(scene)), guarded(listed, scene), partial_note(scene, vectors))


def picked_colours(scene: Scene, vectors: Vectors) -> dict[int, str]:
    """The picked word and its neighbours."""
    if (word := picked_word(scene)) not in vectors:
        return {}
    near = {vectors.index(match.word): GOLD for match in vectors.most_similar(word)}
    return {vectors.index(word): PINK} | near


def analogy_words(scene: Scene) -> list[str]:
    return [scene.text(key, word) for key, word in zip("abc", examples(scene))]


def analogy_boxes(scene: Scene) -> Html:
    labels = _("From"), _("to"), _("Now from")
    return join(*map(text_box, labels, "abc", analogy_words(scene)))


def analogy(scene: Scene) -> Html:
    vectors, (a, b, c), boxes = vectors_of(scene), analogy_words(scene), bar(analogy_boxes(scene))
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
    return join(
        boxes, row(map_chart(scene, "analogy", chart, _("Analogy")), side, widths=MAP_AND_SIDE)
    )


def words_to_draw(
    vectors: Vectors, count: int, colours: dict[int, str]
) -> tuple[list[int], list[str], dict[int, str]]:
    """The commonest words and the coloured ones: their ids, their text, and colours by place."""
    ids = sorted({*range(min(count, len(vectors))), *colours})
    return ids, [vectors.words[k] for k in ids], {ids.index(k): c for k, c in colours.items()}


def among_commonest(count: int, colours: dict[int, str]) -> dict[int, str]:
    return {k: colour for k, colour in colours.items() if k < count}
