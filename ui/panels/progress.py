"""The top of every page: the curves, and a sentence on what happened."""

from typing import Any

from gatelab.engine.messages import _
from gatelab.engine.verdict import format_score, judge
from gatelab.ui.charts.curves import loss_chart, score_chart
from gatelab.ui.live.html import Html, card, row, say, tag
from gatelab.ui.live.scene import Scene

HEIGHT = 104


def progress(scene: Scene, *remarks: Any) -> Html:
    """Loss, score and verdict. `remarks` follow the verdict."""
    return row(
        loss_card(scene), score_card(scene), verdict_card(scene, *remarks), widths=(1, 1, 1.1)
    )


def loss_card(scene: Scene, height: int = HEIGHT) -> Html:
    chart = loss_chart(scene.run, scene.history, scene.last_run)
    return card(_("Loss"), scene.chart("loss", chart, height, _("Loss")))


def score_card(scene: Scene, height: int = HEIGHT) -> Html:
    chart, title = score_chart(scene.run, scene.history, scene.last_run), score_title(scene)
    return card(title, scene.chart("score", chart, height, title))


def verdict_card(scene: Scene, *remarks: Any) -> Html:
    score = tag("span", format_score(scene.task, scene.history[-1].score), cls="big")
    verdict = judge(scene.run, scene.place_in(scene.run))
    sentences = say(verdict.sentence, [(" ", remark) for remark in remarks if remark])
    return card(_("What happened"), say(score, _(scene.task.score_name)), sentences)


def score_title(scene: Scene) -> str:
    name = _(scene.task.score_name)
    if scene.task.is_for_memorising:
        return _("On the training data: {score}", score=name)
    return _("Held out: {score}", score=name)
