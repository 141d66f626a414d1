"""word2vec in training: the loss, the speed, the moving map, and how the text was read."""

import numpy as np

from gatelab.engine.messages import GatelabError, _, listing
from gatelab.engine.verdict import judge
from gatelab.engine.word2vec.projection import Atlas
from gatelab.engine.word2vec.toy import ANALOGY
from gatelab.engine.word2vec.vectors import Vectors
from gatelab.ui.charts.curves import loss_chart
from gatelab.ui.charts.style import GREY, SERIES, faded, line
from gatelab.ui.charts.word_maps import path, word_map
from gatelab.ui.live.controls import text_box
from gatelab.ui.live.html import Html, bar, card, join, note, row, say, shaded, table, tag, warning
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.word_explore import neighbours_card, picked_colours
from gatelab.ui.panels.word_state import examples, map_chart, typed_words, vectors_of

MAX_TRAILS = 20
TRAIL = 25  # snapshots, on a projected map: the first ones jump about
FOLLOWED = (("king", "queen", "red", "yellow", "feel", "think"), *ANALOGY.values())


def word_progress(scene: Scene) -> Html:
    return row(_loss_card(scene), _speed_card(scene), _verdict_card(scene), widths=(1.4, 1, 1.6))


def moving_map(scene: Scene) -> Html:
    run, learner = scene.run, scene.learner
    atlas = scene.remember(
        "atlas", lambda: Atlas(lambda place: learner.vectors(run.snapshots[place]).inputs)
    )
    maps, kept = atlas.up_to(scene.place_in(run))
    on_map = scene.learner.vectors(scene.snapshot)
    typed = scene.text("follow", " ".join(examples(scene, *FOLLOWED)))
    followed, problems = _followed(scene, on_map, typed_words(typed))
    vectors, is_flat = vectors_of(scene), scene.settings.dim == 2
    maps = maps if is_flat else maps[-TRAIL:]
    trails = [
        path(np.stack([points[k] for points in maps]), faded(colour, 0.6))
        for k, colour in followed.items()
    ]
    colours = picked_colours(scene, vectors) if "word" in scene.view else {}
    colours = {k: colour for k, colour in colours.items() if k < len(on_map)} | followed
    chart = word_map(maps[-1], on_map.words, colours, trails, ruled=is_flat)
    if is_flat:
        about = _("Each word's two numbers, as they are.")
    else:
        about = _(
            "{count:,} words by PCA: {kept:.0%} of the variance.", count=len(on_map), kept=kept
        )
    controls = bar(text_box(_("Trails for"), "follow", typed), note(about), problems)
    picture = join(controls, map_chart(scene, "map", chart, _("The map of the words")))
    return row(picture, neighbours_card(scene, vectors), widths=(2.6, 1))


def how_it_was_read(scene: Scene) -> Html:
    task = scene.task
    known = set(task.words)
    lines = [
        (text, [(shaded(token, -0.3) if token in known else tag("s", token), " ") for token in cut])
        for text, cut in task.report.first_lines
    ]
    commonest = [f"{word} ({count:,})" for word, count in zip(task.words[:15], task.counts)]
    return join(
        [say(sentence) for sentence in task.notes()],
        say(_("The commonest words: {words}.", words=listing(commonest))),
        table([_("The first lines"), _("Their words, with dropped ones struck out")], lines),
    )


def _followed(scene: Scene, on_map: Vectors, words: list[str]) -> tuple[dict[int, str], list[Html]]:
    """The colour of each word that leaves a trail, and why any of the others cannot."""
    if len(words) > MAX_TRAILS:
        return {}, [warning(_("Name at most {count} words.", count=MAX_TRAILS))]
    colours, problems = {}, []
    for number, word in enumerate(words):
        try:
            colours[on_map.index(word)] = SERIES[number % (len(SERIES) - 1)]
        except GatelabError as error:
            too_rare = _("“{word}” is too rare to be on the map.", word=word)
            problems.append(warning(too_rare if word.lower() in scene.task.words else error))
    return colours, problems[:1]


def _loss_card(scene: Scene) -> Html:
    task, chart = scene.task, loss_chart(scene.run, scene.history, scene.last_run)
    ends = [0, scene.run.steps], [task.baseline] * 2
    chart["data"].insert(0, line(*ends, _(task.baseline_name), GREY, 1.5, "dot", showlegend=False))
    chart["layout"]["yaxis"]["rangemode"] = "normal"  # most of the loss can never be learnt away
    chart["layout"]["yaxis"]["autorangeoptions"] = {
        "include": [task.baseline * 0.9, task.baseline * 1.1]
    }
    title = _("Loss for each pair")
    return card(title, scene.chart("loss", chart, 88, title))


def _speed_card(scene: Scene) -> Html:
    now, learner, report = scene.history[-1], scene.learner, scene.task.report
    epochs = now.step / learner.steps_an_epoch
    size = _("{words:,} words, {size:,} different.", words=report.words, size=len(scene.task.words))
    if not now.seconds:
        return card(_("Speed"), say(tag("span", "–", cls="big"), _("words/s")), say(size))
    speed = epochs * (report.words - report.held_out) / now.seconds
    left = _(
        "Epoch {epoch:.1f} of {epochs:,}, {seconds:,.1f} s left.",
        epoch=epochs,
        epochs=scene.settings.epochs,
        seconds=now.seconds * (learner.steps / now.step - 1),
    )
    return card(_("Speed"), say(tag("span", f"{speed:,.0f}", cls="big"), _("words/s")), say(left))


def _verdict_card(scene: Scene) -> Html:
    task, score = scene.task, scene.history[-1].score
    verdict = judge(scene.run, scene.place_in(scene.run))
    if verdict.outcome in ("untrained", "diverged"):
        sentence = verdict.sentence
    elif score < task.baseline:
        sentence = _(
            "Below the {baseline:.3f} (dotted) that word counts alone would give: "
            "it has learnt which words go together.",
            baseline=task.baseline,
        )
    else:
        sentence = _(
            "No better than the {baseline:.3f} (dotted) that word counts alone would give.",
            baseline=task.baseline,
        )
        if scene.at_end:
            sentence += " " + _("Try a longer text, or another number of epochs.")
    name = _(task.score_name) if task.report.held_out else _("loss on the training text")
    return card(
        _("What happened"), say(tag("span", f"{score:.3f}", cls="big"), name), say(sentence)
    )
