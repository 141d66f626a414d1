"""What a lesson can measure on word vectors."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from gatelab.engine.messages import listing
from gatelab.engine.word2vec.vectors import Match, unit
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.word_axes import ends_of
from gatelab.ui.panels.word_counts import WholeText, whole_text
from gatelab.ui.panels.word_explore import analogy_words
from gatelab.ui.panels.word_state import on_the_map, picked_word, vectors_of


def _neighbours(scene: Scene) -> list[Match]:
    vectors = vectors_of(scene)
    return vectors.most_similar(picked_word(scene), topn=len(vectors))


def _analogy(scene: Scene) -> list[Match]:
    vectors = vectors_of(scene)
    a, b, c = analogy_words(scene)
    return vectors.analogy(a, b, c, len(vectors))


def _rank(matches: Sequence[Match], scene: Scene) -> int:
    return [match.word for match in matches].index(scene.text("target")) + 1


def _row(values: Callable[..., Any], scene: Scene) -> list[str]:
    """The picked word's neighbours in the table, the highest first."""
    row = values(whole_text(scene, scene.remember), [on_the_map(scene).index(picked_word(scene))])
    return [scene.task.words[k] for k in np.argsort(-row[0], kind="stable")]


def _rank_in_row(values: Callable[..., Any], scene: Scene) -> int:
    return _row(values, scene).index(scene.text("target")) + 1


def _place(key: str, scene: Scene) -> float:
    vectors = vectors_of(scene)
    return vectors.along(*ends_of(scene, "across"))[vectors.index(scene.text(key))]


def _given_rank(scene: Scene) -> int:
    """Of `b`, among all the words, for b − a + c."""
    vectors = vectors_of(scene)
    a, b, c = map(vectors.index, analogy_words(scene))
    similarities = vectors.unit @ unit(vectors.unit[b] - vectors.unit[a] + vectors.unit[c])
    return int(np.sum(similarities > similarities[b])) + 1


NUMBERS: dict[str, Callable[[Scene], Any]] = {
    "vocabulary": lambda scene: len(scene.task.counts),
    "commonest_share": lambda scene: scene.task.counts[0] / scene.task.counts.sum(),
    "commonest_drawn": lambda scene: scene.learner.sampler.probabilities[0],
    "target_drawn": lambda scene: scene.learner.sampler.probabilities[
        scene.task.words.index(scene.text("target"))
    ],
    "neighbour_rank": lambda scene: _rank(_neighbours(scene), scene),
    "analogy_rank": lambda scene: _rank(_analogy(scene), scene),
    "count_rank": partial(_rank_in_row, WholeText.counted),
    "ppmi_rank": partial(_rank_in_row, WholeText.weighed),
    "rival_score": lambda scene: scene.history_of(scene.runs[1])[-1].score,
    "word_place": partial(_place, "word"),
    "target_place": partial(_place, "target"),
    "place_gap": lambda scene: _place("word", scene) - _place("target", scene),
    "given_rank": _given_rank,
}
WORDS: dict[str, Callable[[Scene], Any]] = {
    "commonest": lambda scene: scene.task.words[0],
    "neighbours": lambda scene: listing(match.word for match in _neighbours(scene)[:3]),
    "analogy": lambda scene: listing(match.word for match in _analogy(scene)[:3]),
    "most_counted": lambda scene: listing(_row(WholeText.counted, scene)[:3]),
    "highest_ppmi": lambda scene: listing(_row(WholeText.weighed, scene)[:3]),
}
