"""What the word2vec panels share: the vectors on show, and the words that are picked."""

from collections.abc import Sequence

from gatelab.engine.messages import _, shorten
from gatelab.engine.run import Run
from gatelab.engine.word2vec.model import SNAPSHOT_WORDS
from gatelab.engine.word2vec.toy import ANALOGY
from gatelab.engine.word2vec.vectors import Match, Vectors
from gatelab.ui.charts.style import Figure
from gatelab.ui.charts.word_labels import HEIGHT
from gatelab.ui.live.controls import button, text_box
from gatelab.ui.live.html import Html, note, table
from gatelab.ui.live.scene import Scene

MAP_AND_SIDE = (2.6, 1)  # the widths of a map and of what stands beside it


def vectors_of(scene: Scene, run: Run | None = None) -> Vectors:
    """Every word at the end of a run; before that, the words that its snapshots keep."""
    run = run or scene.run
    if scene.at_end and run.ended:
        return scene.remember(("vectors", run.settings), run.learner.vectors)
    return run.learner.vectors(run.snapshots[scene.place_in(run)])


def on_the_map(scene: Scene) -> Vectors:
    """For looking up the words that snapshots keep. Their vectors may be of any snapshot."""
    return scene.remember("on the map", lambda: scene.learner.vectors(scene.snapshot))


def partial_note(scene: Scene, vectors: Vectors) -> Html | None:
    if len(vectors) == len(scene.task.words):
        return None
    return note(
        _(
            "Only the {count:,} commonest words are here until the end of the run.",
            count=len(vectors),
        )
    )


def examples(scene: Scene, *wanted: Sequence[str]) -> list[str]:
    """The first of these lists whose words are all common, or as many words from the text."""
    common = scene.task.words[:SNAPSHOT_WORDS]
    for words in wanted or ANALOGY.values():
        if all(word in common for word in words):
            return list(words)
    first = len(common) // 20  # the very commonest words say little
    return [common[(first + k) % len(common)] for k in range(4)]


def picked_word(scene: Scene) -> str:
    word = scene.text("word")
    return word if word.strip() or word in scene.task.words else examples(scene)[1]


def word_box(scene: Scene, label: str | None = None) -> Html:
    label = label or _("Find or click a word")
    return text_box(label, "word", scene.text("word", picked_word(scene)))


def typed_words(text: str) -> list[str]:
    return text.replace(",", " ").split()


def ranked(heading: str, matches: Sequence[Match]) -> Html:
    """A click on a word picks it."""
    rows = [
        (rank, button(shorten(word, 24), {"word": word}, "small"), f"{similarity:.3f}")
        for rank, (word, similarity) in enumerate(matches, 1)
    ]
    return table(["", heading, _("cosine")], rows)


def map_chart(scene: Scene, name: str, figure: Figure, title: str) -> Html:
    return scene.chart(name, figure, HEIGHT + 8, title)
