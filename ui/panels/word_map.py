"""The map of the words, and three other ways to flatten their vectors into a picture."""

from functools import partial

import numpy as np

from gatelab.engine.learning import Array
from gatelab.engine.messages import GatelabError, _
from gatelab.engine.word2vec.model import SNAPSHOT_WORDS
from gatelab.engine.word2vec.projection import Atlas, pca, tsne
from gatelab.engine.word2vec.toy import ANALOGY
from gatelab.engine.word2vec.vectors import unit
from gatelab.ui.charts.style import SERIES, Figure, faded
from gatelab.ui.charts.word_maps import both_sides, path, space, word_map
from gatelab.ui.live.controls import select, text_box
from gatelab.ui.live.html import Html, bar, join, note, row, warning
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.word_explore import (
    among_commonest,
    neighbours_card,
    picked_colours,
    words_to_draw,
)
from gatelab.ui.panels.word_state import (
    MAP_AND_SIDE,
    examples,
    map_chart,
    on_the_map,
    typed_words,
    vectors_of,
)

MAX_TRAILS = 20
TRAIL = 25  # snapshots, on a projected map: the first ones jump about
TSNE_WORDS = 600
FOLLOWED = (("king", "queen", "red", "yellow", "feel", "think"), *ANALOGY.values())


def map_tab(scene: Scene) -> Html:
    names = {
        "map": _("Map with trails"),
        "3d": _("PCA in 3D"),
        "tsne": "t-SNE",
        "sides": _("Input against output vectors"),
    }
    if not scene.task.is_trainable:  # a file holds only the input vectors
        del names["sides"]
    kind = scene.choice("picture", list(names))
    controls = [select(_("Picture"), "picture", kind, names)]
    if kind == "map":
        controls += [text_box(_("Trails for"), "follow", _typed(scene)), *_followed(scene)[1][:1]]
        drawn = _map_with_trails(scene)
    else:
        chart, about = _tsne(scene) if kind == "tsne" else _pca(scene, kind)
        drawn = join(chart and map_chart(scene, f"map-{kind}", chart, names[kind]), note(about))
    nearest = neighbours_card(scene, vectors_of(scene), by_outputs=kind == "sides")
    return row(join(bar(controls), drawn), nearest, widths=MAP_AND_SIDE)


def _map_with_trails(scene: Scene) -> Html:
    """The map alone, with a trail behind each word that is followed."""
    run, learner, is_flat = scene.run, scene.learner, scene.learner.settings.dim == 2
    atlas = scene.remember(
        "atlas", lambda: Atlas(lambda place: learner.vectors(run.snapshots[place]).inputs)
    )
    maps, kept = atlas.up_to(scene.place_in(run))
    maps, words = maps if is_flat else maps[-TRAIL:], scene.task.words[: len(maps[-1])]
    followed = _followed(scene)[0]
    trails = [
        path(np.stack([points[k] for points in maps]), faded(colour, 0.6))
        for k, colour in followed.items()
    ]
    picked = picked_colours(scene, vectors_of(scene)) if "word" in scene.view else {}
    chart = word_map(
        maps[-1], words, among_commonest(len(words), picked) | followed, trails, ruled=is_flat
    )
    if is_flat:
        about = _("Each word's two numbers. Similar words lie in the same direction from 0.")
    else:
        about = _(
            "The {count:,} commonest words, flattened by PCA. It keeps {kept:.0%} of the variance.",
            count=len(words),
            kept=kept,
        )
    return join(map_chart(scene, "map", chart, _("The map of the words")), note(about))


def _typed(scene: Scene) -> str:
    return scene.text("follow", " ".join(examples(scene, *FOLLOWED)))


def _followed(scene: Scene) -> tuple[dict[int, str], list[Html]]:
    """The colour of each word that leaves a trail, and why any of the others cannot."""
    words = typed_words(_typed(scene))
    if len(words) > MAX_TRAILS:
        return {}, [warning(_("Name at most {count} words.", count=MAX_TRAILS))]
    on_map = on_the_map(scene)
    colours, problems = {}, []
    for number, word in enumerate(words):
        try:
            colours[on_map.index(word)] = SERIES[number % (len(SERIES) - 1)]
        except GatelabError as error:
            too_rare = _("“{word}” is too rare to be on the map.", word=word)
            problems.append(warning(too_rare if word.lower() in scene.task.words else error))
    return colours, problems


def _pca(scene: Scene, kind: str) -> tuple[Figure | None, str]:
    vectors = vectors_of(scene)
    ids, words, colours = words_to_draw(vectors, SNAPSHOT_WORDS, picked_colours(scene, vectors))
    sides = [vectors.inputs, vectors.outputs] if kind == "sides" else [vectors.inputs]
    # The axes come from the commonest words alone, so that picking a word moves nothing.
    common = np.concatenate([_directions(side[:SNAPSHOT_WORDS]) for side in sides])
    projection = pca(common, 3 if kind == "3d" else 2)
    points = [projection(_directions(side[ids])) for side in sides]
    about = _("It keeps {kept:.0%} of the variance.", kept=projection.variance_kept)
    if kind == "sides":
        return both_sides(points[0], points[1], words, next(iter(colours), 0)), about
    return space(points[0], words, colours), about


def _tsne(scene: Scene) -> tuple[Figure | None, str]:
    if scene.playing:
        return None, _("t-SNE is slow, so it is drawn when training pauses.")
    vectors = vectors_of(scene)
    common = _directions(vectors.inputs[:TSNE_WORDS])
    points = scene.later(("tsne", scene.place, scene.at_end), partial(tsne, common))
    if points is None:
        return None, _("Working out the t-SNE picture…")
    colours = among_commonest(len(points), picked_colours(scene, vectors))
    about = _("{count} words. Only short distances mean anything.", count=len(points))
    return word_map(points, vectors.words[: len(points)], colours), about


def _directions(vectors: Array) -> Array:
    """Similarity ignores length, but in two dimensions that would leave only a circle."""
    return unit(vectors) if vectors.shape[1] > 2 else vectors
