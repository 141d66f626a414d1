"""Counting and word2vec side by side: the same text, and the same questions."""

from gatelab.engine.learning import Array
from gatelab.engine.messages import N_, _, shorten
from gatelab.engine.run import Run
from gatelab.engine.word2vec.projection import align, pca
from gatelab.engine.word2vec.vectors import Vectors, unit
from gatelab.ui.charts.word_labels import HEIGHT
from gatelab.ui.charts.word_maps import word_map
from gatelab.ui.live.controls import guarded
from gatelab.ui.live.html import Html, bar, card, join, note, row, say, strip
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.word_explore import (
    among_commonest,
    analogy_boxes,
    analogy_words,
    picked_colours,
)
from gatelab.ui.panels.word_state import partial_note, picked_word, ranked, vectors_of, word_box

MODELS = {"skipgram": N_("skip-gram"), "cbow": "CBOW", "counts": N_("counting")}
LISTED = 5


def side_by_side(scene: Scene) -> Html:
    both = [vectors_of(scene, run) for run in scene.runs]
    first = _flat(scene, scene.runs[0])
    maps = first, align(_flat(scene, scene.runs[1]), first)
    columns = [_column(scene, *each) for each in zip(scene.runs, both, maps)]
    return join(
        bar(word_box(scene)),
        bar(analogy_boxes(scene)),
        guarded(lambda _scene: strip(say(_finding(scene, both))), scene),
        row(*columns),
        note(_("Each map is PCA of the commonest words. The second is turned to match the first.")),
        partial_note(scene, both[0]),
    )


def _finding(scene: Scene, both: list[Vectors]) -> str:
    records = [scene.history_of(run)[-1] for run in scene.runs]
    if not all(record.step for record in records):
        return _("Untrained: the weights are random. Press Train.")
    word = picked_word(scene)
    first, second = ({match.word for match in vectors.most_similar(word)} for vectors in both)
    sentence = _(
        "They agree on {shared} of the {count} words nearest to “{word}”.",
        shared=len(first & second),
        count=len(first),
        word=shorten(word),
    )
    if not scene.at_end:
        return sentence
    better, worse = sorted(scene.runs, key=lambda run: run.score)
    return f"{sentence} " + _(
        "At predicting neighbours, the held-out loss is {low:.3f} for {better} and {high:.3f} for "
        "{worse}. That does not say whose similar words are better: judge those yourself.",
        better=_(MODELS[better.settings.model]),
        worse=_(MODELS[worse.settings.model]),
        low=better.score,
        high=worse.score,
    )


def _column(scene: Scene, run: Run, vectors: Vectors, points: Array) -> Html:
    a, b, c = analogy_words(scene)

    def nearest(_scene: Scene) -> Html:
        return ranked(_("Nearest words"), vectors.most_similar(picked_word(scene), topn=LISTED))

    def answers(_scene: Scene) -> Html:
        return ranked(f"{b} − {a} + {c}", vectors.analogy(a, b, c, LISTED))

    title = _(
        "{model}: {dim} dimensions, {seconds:.1f} s",
        model=_(MODELS[run.settings.model]),
        dim=run.learner.settings.dim,
        seconds=scene.history_of(run)[-1].seconds,
    )
    colours = among_commonest(len(points), picked_colours(scene, vectors))
    chart = word_map(points, vectors.words[: len(points)], colours)
    drawn = scene.chart(f"side-{run.settings.model}", chart, HEIGHT, title)
    return card(title, row(guarded(nearest, scene), guarded(answers, scene)), drawn)


def _flat(scene: Scene, run: Run) -> Array:
    directions = unit(run.learner.vectors(run.snapshots[scene.place_in(run)]).inputs)
    return pca(directions)(directions)
