"""word2vec in training: the loss, the verdict, and how the text was read."""

from collections.abc import Iterator

from gatelab.engine.messages import _, listing
from gatelab.engine.verdict import judge
from gatelab.ui.charts.curves import loss_chart
from gatelab.ui.charts.style import GREY, line, titled
from gatelab.ui.live.html import Html, card, join, row, say, shaded, table, tag
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.progress import folding, loss_card, verdict_card


def word_progress(scene: Scene) -> Html:
    verdict = judge(scene.run, scene.place_in(scene.run)).sentence
    remarks = [remark for remark in _remarks(scene) if remark not in verdict]

    def curves() -> Html:
        loss = loss_card(scene) if scene.pinned else _loss_card(scene)
        return row(loss, verdict_card(scene, *remarks))

    return folding(scene, curves, lambda: say(" ".join([verdict, *remarks])))


def counting_progress(scene: Scene) -> Html:
    """Counting is done in one go, so it has no curve."""
    now = scene.history[-1]
    if not now.step:
        return say(_("Nothing is counted yet, so the vectors are random. Press Train."))
    sentence = _(
        "Counted in {seconds:.1f} s. Asked which words are neighbours, as word2vec is, the vectors "
        "have a loss of {loss:.3f}. Knowing only how common each word is gives {baseline:.3f}.",
        seconds=now.seconds,
        loss=now.score,
        baseline=now.comparisons[0].baseline,
    )
    return say(sentence, " ", scene.task.obstacle())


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
        scene.settings.model != "counts"
        and say(
            _(
                "Training reads the text {epochs:,} times, with a minimum count of {min_count:,} "
                "and a subsampling threshold of {subsample:g}.",
                **scene.learner.settings.model_dump(),
            )
        ),
        say(_("The commonest words: {words}.", words=listing(commonest))),
        table([_("The first lines"), _("Their words, with dropped ones struck out")], lines),
    )


def _remarks(scene: Scene) -> Iterator[str]:
    if obstacle := scene.task.obstacle():
        yield obstacle
    if scene.learner.settings.dim == 2 and scene.settings.negatives > 1:
        yield _(
            "With several negatives most answers are no, and saying so takes up one of the two "
            "dimensions. Use one negative, or more dimensions."
        )


def _loss_card(scene: Scene) -> Html:
    task, chart = scene.task, loss_chart(scene.run, scene.history, scene.last_run)
    baseline = scene.remember("baseline", lambda: scene.learner.evaluate().baselines[0].tally.mean)
    ends = [0, scene.run.steps], [baseline] * 2
    chart["data"].append(line(*ends, _(task.baseline_name), GREY, 1.5, "dot"))
    for curve in chart["data"]:  # one of its steps holds thousands of updates
        curve["x"] = [step / scene.learner.steps_an_epoch for step in curve["x"]]
    epochs = scene.learner.settings.epochs
    chart["layout"]["xaxis"] |= {"range": [-0.015 * epochs, epochs], "hoverformat": ".2f"}
    chart["layout"]["xaxis"] |= titled(_("epochs"), standoff=0)
    chart["layout"]["meta"]["axes"] = _("epochs"), _("loss")
    losses = [baseline, *(x for r in scene.history for x in (r.loss, r.held_out_loss))]
    # Not from 0: most of the loss can never be learnt away.
    chart["layout"]["yaxis"]["range"] = [0.95 * min(losses), 1.05 * max(losses)]
    title = _("Loss for each pair of words")
    return card(title, scene.chart("loss", chart, 100, title))
