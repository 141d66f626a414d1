"""Attention: where the decoder looks for each output, how that is worked out, and what it gains."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from gatelab.engine.cells.forces import ATTENTION, Force
from gatelab.engine.messages import _
from gatelab.engine.recurrent.by_length import score_by_length
from gatelab.engine.recurrent.reading import Reading, read
from gatelab.engine.run import Run
from gatelab.engine.tasks.vocabulary import visible
from gatelab.ui.charts.attention import ATTENTION_COLOUR, alignment_chart, with_and_without_chart
from gatelab.ui.charts.style import signed
from gatelab.ui.charts.wiring import Gaze
from gatelab.ui.live.controls import select
from gatelab.ui.live.html import Html, bar, card, coloured, join, note, row, say, strip, table, tag
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.inspection import input_box, typed_input
from gatelab.ui.panels.shapes import ROWS_AT_REST, length_scores, wiring

MOST_TERMS = 4  # inputs whose numbers are shown; the others are added up
LINE_HEIGHT = 15  # of the map, for each input


class Looking(NamedTuple):
    free: Reading
    reading: Reading  # with any force
    output: int  # the picked one, from 1
    place: int  # the input that it is made to look at, or 0


def looking(scene: Scene, text: str) -> Looking:
    free = read(scene.task, scene.network, text)
    output = scene.number("output", 1, len(free.written))
    place = scene.number("look", 0, len(free.tokens))
    forces = [Force(ATTENTION, place, output)]
    reading = read(scene.task, scene.network, text, forces) if place else free
    return Looking(free, reading, output, place)


def where_it_looks(scene: Scene) -> Html:
    text, problem = typed_input(scene)
    free, reading, output, place = looking(scene, text)
    assert reading.attention is not None
    chart = alignment_chart(reading.attention, reading.tokens, reading.written, output)
    height = min(max(70 + LINE_HEIGHT * len(reading.tokens), 230), 420)
    title = _("Where it looks for each output. Click a column. ∎ ends the answer.")
    controls = bar(
        input_box(scene, _("Your input")),
        select(_("Output"), "output", output, _numbered(free.written)),
        select(
            _("Make it look at"), "look", place, {0: _("what it likes")} | _numbered(free.tokens)
        ),
        problem,
    )
    return join(
        controls,
        strip(say(tag("span", _sentence(free, reading, output, place)))),
        row(
            card(title, scene.chart("alignment", chart, height, _("Alignment map"))),
            _working(reading, output),
        ),
        wiring(scene, reading, Gaze(output, reading.attention[output - 1])),
    )


def with_and_without(scene: Scene) -> Html:
    """The other model is trained on the same batches, and shown after as many updates."""
    has = scene.settings.attention
    scores = {has: length_scores(scene)}
    said = _("Once this run has ended, the other model is trained too.")
    if scene.at_end and scene.run.status == "finished":
        settings = scene.settings.changed({"attention": not has})
        other = scene.later("other", partial(_trained, scene.run.preset, settings, scene.task))
        said = _("Training the other model on the same data…")
        if other is not None:
            scores[not has], longest = other, max(other)
            said = _(
                "At length {length}, {has:.0%} of the answers are exact with attention, and "
                "{lacks:.0%} without it.",
                length=longest,
                has=scores[True].get(longest, 0),
                lacks=scores[False].get(longest, 0),
            )
    title = _("Exact answers against the length of the input")
    chart = scene.chart("with-and-without", with_and_without_chart(scores), 260, title)
    return card(title, chart, say(said))


def _trained(preset: Any, settings: Any, task: Any) -> dict[int, float]:
    learner = Run(preset, settings, task).advance().learner
    return score_by_length(learner, learner.network, ROWS_AT_REST)


def _numbered(tokens: list[str]) -> dict[int, str]:
    return {place: _named(place, token) for place, token in enumerate(tokens, 1)}


def _named(place: int, token: str) -> str:
    return _("no. {place}, “{token}”", place=place, token=visible(token))


def _sentence(free: Reading, reading: Reading, output: int, place: int) -> str:
    if place:
        return _(
            "Output {output} is made to look at “{token}” alone. The answer was “{before}”, and "
            "is now “{after}”.",
            output=output,
            token=free.tokens[place - 1],
            before=free.output,
            after=reading.output,
        )
    assert free.attention is not None
    weights = free.attention[output - 1]
    return _(
        "It answers “{answer}”. To write “{symbol}”, it gives the most attention, {share:.0%}, to "
        "input {place}, “{token}”.",
        answer=free.output,
        symbol=free.written[output - 1],
        share=weights.max(),
        place=weights.argmax() + 1,
        token=free.tokens[weights.argmax()],
    )


def _working(reading: Reading, output: int) -> Html:
    """One output's scores, softmax and weighted sum, the last for the unit where it is largest."""
    assert reading.looks
    _queries, keys, *each = (part[0] for part in reading.looks)
    scores, weights, context = (part[:, output - 1] for part in each)
    unit = int(np.abs(context).argmax())
    terms = weights * keys[unit]
    shown = np.sort(np.argsort(-weights, kind="stable")[:MOST_TERMS])
    rows: list[list[Any]] = [
        [
            _named(k + 1, reading.tokens[k]),
            signed(scores[k]),
            coloured(f"{weights[k]:.0%}", ATTENTION_COLOUR),
            f"{weights[k]:.2f} × ({signed(keys[unit, k])}) = {signed(terms[k])}",
        ]
        for k in shown
    ]
    if len(rest := np.delete(np.arange(len(weights)), shown)):
        others = _("the other {count}", count=len(rest))
        rows.append([others, "", f"{weights[rest].sum():.0%}", signed(terms[rest].sum())])
    total = tag("b", signed(context[unit]))
    rows.append([_("Sum"), "", f"{weights.sum():.0%}", total])
    header = [_("Input"), _("Score"), _("Weight"), _("Weight × its h, unit {unit}", unit=unit + 1)]
    how = _(
        "A score is the dot product of the decoder's h with that input's h. The softmax turns the "
        "scores into weights. The weighted sum, made for every unit, is this output's own context "
        "vector, which the head reads beside the decoder's h."
    )
    return card(_("How output {output} gets there", output=output), table(header, rows), note(how))


def with_attention_tabs(scene: Scene, views: dict[str, Any]) -> dict[str, Any]:
    """A page's tabs, and those that an encoder-decoder has before them and after them."""
    first = {"attention": (_("Attention"), where_it_looks)} if scene.settings.attention else {}
    compares = scene.task.shape == "translate" and scene.task.is_trainable
    last = {"lengths": (_("With and without attention"), with_and_without)} if compares else {}
    return first | views | last
