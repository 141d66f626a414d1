"""Negative sampling slowed down: one update on one pair, and the sampler that feeds it."""

from typing import NamedTuple

import numpy as np

from gatelab.engine.learning import Array
from gatelab.engine.messages import _, shorten
from gatelab.engine.word2vec.exam import nearness
from gatelab.engine.word2vec.sampler import UnigramSampler
from gatelab.engine.word2vec.update import Moment, one_update
from gatelab.ui.charts.style import GREY, faded
from gatelab.ui.charts.word_maps import INPUT
from gatelab.ui.charts.word_update import HEIGHT, PULL, PUSH, sampler_chart, update_chart
from gatelab.ui.live.controls import button, play_button, slider
from gatelab.ui.live.html import (
    Html,
    bar,
    coloured,
    join,
    note,
    row,
    say,
    strip,
    table,
    tag,
    warning,
)
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.word_state import partial_note, vectors_of
from gatelab.ui.panels.word_window import counter, frames_after, in_window, outline

DRAWS = 1_000_000
BARS = 24


class Pair(NamedTuple):
    """Places in a sentence."""

    centre: int
    askers: list[int]
    true: int


def single_update(scene: Scene) -> Html:
    vectors, settings = vectors_of(scene), scene.settings
    number, draw = counter(scene, "sentence"), counter(scene, "draw")
    ids = scene.task.sentence(number, len(vectors))
    if len(ids) < 2:
        return warning(_("No sentence is made of the commonest words. Train to the end first."))
    pairs = _pairs(len(ids), settings.window, settings.model)
    rate = scene.real("rate", 0.05, 1, 0.3 if vectors.inputs.shape[1] > 2 else 0.6)
    words = [vectors.words[k] for k in ids]
    chooser = UnigramSampler(vectors.counts, settings.power)

    def update(at: int) -> tuple[Array, Moment, Moment]:
        true, inputs = ids[pairs[at].true], ids[pairs[at].askers]
        negatives = chooser.draw(settings.negatives, np.random.default_rng([number, at, draw]))
        return np.append(true, negatives), *one_update(vectors, inputs, true, negatives, rate)

    # It opens on a pair where pull and push both win, if there is one. While playing, it stays put.
    order = [*range(len(pairs) // 2, len(pairs)), *range(len(pairs) // 2)]
    tried = [] if scene.playing or "pair" in scene.view else order[:30]
    usual = next((k for k in tried if not _outweighed(*update(k)[1:]).any()), order[0])
    at = scene.number("pair", 0, len(pairs) - 1, usual)
    asked, before, after = update(at)
    asker, question = _question(settings.model, words[pairs[at].centre])
    names = [asker, *(vectors.words[k] for k in asked)]

    frames = frames_after("pair", at, len(pairs))
    controls = bar(
        play_button(_("Slide the window"), frames, 1.2),
        button(_("Next pair"), frames[0]),
        button(_("Another sentence"), {"sentence": number + 1, "pair": None}),
        button(_("Draw again"), {"draw": draw + 1}),
        slider(_("Learning rate for this picture"), "rate", rate, 0.05, 1, 0.05),
    )
    chart = scene.chart("update", update_chart(before, after, names), HEIGHT, _("One update"))
    legend = _(
        "Each arrow shows where the update moves a vector. The run is not changed, and its own "
        "learning rate is {lr:g}.",
        lr=settings.lr,
    )
    return join(
        controls,
        _sentence(words, pairs, at, settings.window),
        row(
            join(chart, note(legend)),
            join(say(coloured(question, INPUT)), _answers(before, after, names), _work(scene)),
            widths=(1, 1.25),
        ),
        partial_note(scene, vectors),
    )


def sampler(scene: Scene) -> Html:
    counts, draw = scene.task.counts, counter(scene, "draw")
    low, high = scene.settings.bounds("power")
    power = scene.real("power", low, high, scene.settings.power)
    chooser = UnigramSampler(counts, power)
    drawn = scene.remember(
        ("draws", power, draw),
        lambda: np.bincount(chooser.draw(DRAWS, draw), minlength=len(counts)) / DRAWS,
    )
    shares, ranks = counts / counts.sum(), _spread_ranks(len(counts))
    words = [shorten(scene.task.words[k], 16) for k in ranks]
    chart = sampler_chart(words, shares[ranks], chooser.probabilities[ranks], drawn[ranks], power)
    half = len(counts) // 2
    summary = _(
        "“{word}” is {share:.1%} of the text and {drawn:.1%} of {draws:,} draws. The rarer half "
        "of the vocabulary is {rare_share:.1%} of the text and {rare_drawn:.1%} of the draws.",
        word=words[0],
        share=shares[0],
        drawn=drawn[0],
        draws=DRAWS,
        rare_share=shares[half:].sum(),
        rare_drawn=drawn[half:].sum(),
    )
    controls = bar(
        slider(_("Power"), "power", power, low, high, 0.05),
        button(_("Draw again"), {"draw": draw + 1}),
        note(_("The run trains with the power {power:g}.", power=scene.settings.power)),
    )
    return join(controls, scene.chart("sampler", chart, 390, _("The sampler")), strip(say(summary)))


def _question(model: str, centre: str) -> tuple[str, str]:
    """Who asks, and what."""
    if model == "skipgram":
        return centre, _("“{word}” asks each word: are you my neighbour?", word=centre)
    return _("mean"), _("The mean of the neighbours asks each word: are you the one between us?")


def _pairs(length: int, window: int, model: str) -> list[Pair]:
    pairs = []
    for centre in range(length):
        near = in_window(centre, length, window)
        if model == "skipgram":
            pairs += [Pair(centre, [centre], k) for k in near]
        else:
            pairs.append(Pair(centre, near, centre))
    return pairs


def _sentence(words: list[str], pairs: list[Pair], at: int, window: int) -> Html:
    """The window is shaded by nearness. A click on a word makes it the centre."""
    pair, firsts = pairs[at], {pair.centre: k for k, pair in reversed(list(enumerate(pairs)))}
    buttons = []
    for k, word in enumerate(words):
        colour = PULL if k == pair.true else INPUT if k in pair.askers else None
        weight = 1 if k == pair.centre else float(nearness(np.array(k - pair.centre), window))
        edge = outline(colour) if colour else f"border-color:{faded(GREY, 0.15)}"
        style = f"background:rgba(240,200,60,{0.3 * weight:.2f});{edge}"
        buttons.append(button(shorten(word, 20), {"pair": firsts[k]}, style=style))
    return bar(buttons)


def _outweighed(before: Moment, after: Moment) -> Array:
    """For each word that is asked about, whether the update made its answer worse."""
    return after.losses > before.losses


def _answers(before: Moment, after: Moment, names: list[str]) -> Html:
    def change(old: float, new: float, sign: str = "") -> str:
        return f"{old:{sign}.2f} → {new:{sign}.2f}"

    outweighed = _outweighed(before, after)
    why = _(
        "The asking vector takes every pull and push at once, so a strong one can outweigh a weak "
        "one. A large learning rate can also overshoot."
    )
    rows = []
    for k, word in enumerate(names[1:]):
        if k == 0:
            role = _("true, but outweighed") if outweighed[k] else _("true: pull")
        elif word == names[1]:
            role = _("the true word: skipped")
        else:
            role = _("negative, but outweighed") if outweighed[k] else _("negative: push")
        colour = PULL if k == 0 else GREY if word == names[1] else PUSH
        rows.append(
            [
                coloured(shorten(word, 16), colour),
                role,
                change(before.scores[k], after.scores[k], "+"),
                change(before.probabilities[k], after.probabilities[k]),
                change(before.losses[k], after.losses[k]),
            ]
        )
    rows.append([_("Total"), "", "", "", change(before.losses.sum(), after.losses.sum())])
    header = [_("Output"), "", _("dot product"), _("sigmoid σ"), _("loss")]
    return join(
        table(header, rows),
        strip(say(why)) if outweighed.any() else None,
        note(_("The loss is −log σ for the true word, and −log (1 − σ) for a negative.")),
    )


def _work(scene: Scene) -> Html:
    V, asked = len(scene.task.words), scene.settings.negatives + 1
    sentence = _(
        "This took {asked} dot products. A full softmax would take {size:,}, one for each word "
        "of the vocabulary: {ratio:,.1f} times the work.",
        asked=asked,
        size=V,
        ratio=V / asked,
    )
    bars = [
        tag(
            "div",
            style=f"width:max(2px,{share:.2%});height:0.4rem;margin:3px 0;background:{colour}",
        )
        for share, colour in ((asked / max(V, asked), INPUT), (V / max(V, asked), GREY))
    ]
    return strip(say(sentence), bars)


def _spread_ranks(size: int) -> Array:
    """The commonest words, then ever larger strides down to the rarest."""
    count = min(size, BARS)
    return np.maximum(np.geomspace(1, size, count).round().astype(int) - 1, np.arange(count))
