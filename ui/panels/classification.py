"""A text classifier: its verdict word by word, its mistakes, and two ways to start it."""

from dataclasses import replace

import numpy as np

from gatelab.engine.activations import softmax
from gatelab.engine.learning import Array
from gatelab.engine.messages import _, shorten
from gatelab.engine.networks.network import Network
from gatelab.engine.recurrent.reading import Reading
from gatelab.engine.tasks.vocabulary import UNKNOWN, visible
from gatelab.engine.verdict import format_score
from gatelab.ui.charts.text import confusion_chart, starts_chart
from gatelab.ui.live.controls import button
from gatelab.ui.live.html import Html, bar, card, join, note, row, say, shaded, table, tag
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.answer import shown_label
from gatelab.ui.panels.belt import belt
from gatelab.ui.panels.inspection import (
    Inspection,
    belt_controls,
    input_box,
    try_input,
    typed_input,
)
from gatelab.ui.panels.progress import score_title

ROWS_WHILE_PLAYING = 300
WORST = 8
HEIGHT = 330


def word_by_word(scene: Scene) -> Html:
    text, problem = typed_input(scene)
    inspection = try_input(scene, text)
    box, verdict = input_box(scene, _("Your sentence")), _verdict(inspection.reading)
    # The belt shows the words as typed, although the model may know only their stems.
    typed = [visible(token) for token in scene.task.split(text)]
    unknown = inspection.reading.x == UNKNOWN
    tokens = [f"⟨{token}⟩" if is_new else token for token, is_new in zip(typed, unknown)]
    inspection = replace(inspection, tokens=tokens)
    return join(
        bar(box, verdict, belt_controls(inspection)),
        problem,
        belt(scene, inspection),
        not inspection.reading.warning and _leanings(scene, inspection),
        bool(unknown.any()) and note(_("The model does not know the tokens in ⟨brackets⟩.")),
    )


def mistakes(scene: Scene) -> Html:
    task = scene.task
    rows = scene.learner.sample_rows(ROWS_WHILE_PLAYING if scene.playing else len(task.scored))
    key, network = (
        ("chances", scene.place, len(rows)),
        scene.run.learner.network_at(scene.snapshot),
    )
    keep = scene.remember if scene.playing else scene.later
    chances = keep(key, lambda: _chances(scene, network, rows))
    if chances is None:
        return note(_("Reading the held-out rows…"))
    true, answered = task.scored.y[rows], chances.argmax(axis=1)
    counts = np.zeros((len(task.labels),) * 2, int)
    np.add.at(counts, (true, answered), 1)
    title = _("Confusion matrix of {count:,} held-out rows", count=len(rows))
    matrix = scene.chart("confusion", confusion_chart(counts, task.labels), HEIGHT, title)
    wrong = np.flatnonzero(true != answered)
    worst = wrong[np.argsort(chances[wrong, true[wrong]], kind="stable")[:WORST]]
    listed = table(
        [_("Text"), _("True label"), _("Answer"), ""],
        [_mistake(scene, rows[k], true[k], chances[k]) for k in worst],
    )
    return row(
        card(title, matrix),
        card(
            _("The worst mistakes: wrong, and sure of it"),
            listed if len(worst) else say(_("It gets all of these rows right.")),
        ),
        widths=(1, 2),
    )


def starts(scene: Scene) -> Html:
    why = note(
        _(
            "word2vec first learns a vector for each word from the training texts alone, without "
            "their labels. The two runs differ in nothing else."
        )
    )
    if len(scene.runs) < 2:
        return join(
            say(_("Turn on “Compare with word2vec” in the sidebar, then press Train.")), why
        )
    by_start = {run.settings.embeddings: scene.history_of(run) for run in scene.runs}
    histories = {_("random"): by_start["random"], "word2vec": by_start["word2vec"]}
    charts = [
        card(
            title,
            scene.chart(f"starts-{value}", starts_chart(scene.run, histories, value), 280, title),
        )
        for value, title in (("score", score_title(scene)), ("loss", _("Training loss")))
    ]
    standing = _(
        "So far: {random} from random vectors, and {word2vec} from word2vec.",
        **{name: format_score(scene.task, history[-1].score) for name, history in by_start.items()},
    )
    return join(row(*charts), say(standing), why)


def _verdict(reading: Reading) -> Html:
    if reading.warning:
        return tag("b", f"→ {reading.warning}")
    assert isinstance(reading.output, dict)
    label = max(reading.output, key=reading.output.__getitem__)
    return tag("b", f"→ {shorten(label, 24)} {reading.output[label]:.0%}", data_verdict=label)


def _leanings(scene: Scene, inspection: Inspection) -> Html:
    """Each token, tinted by the verdict if the text had ended there."""
    if inspection.answers_so_far is None:
        return note(_("A model that reads both ways has no verdict so far for a text like this."))
    tokens, label = inspection.tokens, shown_label(scene, inspection)
    chances = np.nan_to_num(inspection.answers_so_far[: inspection.upto, label])
    tinted = [shaded(token, 1 - 2 * p, f"{p:.0%}") for token, p in zip(tokens, chances.tolist())]
    legend = _(
        "The verdict so far: blue for “{label}”, orange against.",
        label=shorten(scene.task.labels[label], 24),
    )
    return bar(tag("div", tinted, cls="words"), note(legend))


def _chances(scene: Scene, network: Network, rows: Array) -> Array:
    """Each row's probability for each label."""
    chances = np.zeros((len(scene.task.scored), len(scene.task.labels)), np.float32)
    for chunk, done in scene.learner.passes(network, rows):
        chances[chunk] = softmax(done.outputs).T
    return chances[rows]


def _mistake(scene: Scene, place: int, true: int, chances: Array) -> list[str]:
    text, labels = scene.task.facts["texts"][place], scene.task.labels
    look = {"tab": "belt", "input": text, "step": None, "upto": None}
    answer = f"{shorten(labels[chances.argmax()], 24)}\N{NO-BREAK SPACE}{chances.max():.0%}"
    return [shorten(text, 110), shorten(labels[true], 24), answer, button(_("Look"), look)]
