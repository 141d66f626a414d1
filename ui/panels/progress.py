"""How the run is going: its curves, and a sentence on what happened."""

from collections.abc import Callable
from functools import partial
from typing import Any

from gatelab.engine.messages import _
from gatelab.engine.run import Record
from gatelab.engine.verdict import beside_classical, classical_scores, format_score, judge
from gatelab.ui.charts.curves import compared_chart, loss_chart, score_chart
from gatelab.ui.live.controls import button
from gatelab.ui.live.html import Html, bar, card, join, row, say, tag
from gatelab.ui.live.scene import Scene

HEIGHT = 119
RECORDS_AT_A_TIME = 4


def progress(scene: Scene, *remarks: Any, folds: bool = True, height: int = HEIGHT) -> Html:
    """Loss, score and verdict. `remarks` follow the verdict."""

    def curves() -> Html:
        cards = loss_card(scene, height), score_card(scene, height), verdict_card(scene, *remarks)
        return row(*cards, widths=(1, 1, 1.1))

    if not folds:
        return curves()
    return folding(scene, curves, lambda: say(_score(scene), ". ", _verdict(scene, remarks)))


def folding(scene: Scene, curves: Callable[[], Html], one_line: Callable[[], Html]) -> Html:
    """Once the run has ended, one line takes the curves' place, to leave room for what is below."""
    if not scene.at_end or scene.in_report or scene.pinned:
        shown = curves()
    elif scene.flag("curves"):
        shown = join(bar(_fold(_("Hide the curves"), None)), curves())
    else:
        shown = bar(_fold(_("Show the curves"), True), one_line())
    return tag("div", shown, cls="progress")


def loss_card(scene: Scene, height: int = HEIGHT) -> Html:
    history = _in_turn(scene, 0)
    if scene.pinned:
        chart = compared_chart(scene.run, "loss", _("training loss"), _both(scene, history))
    else:
        chart = loss_chart(scene.run, history, scene.last_run)
    title = _("Training loss") if scene.pinned else _("Loss")
    return card(title, scene.chart("loss", chart, height, title))


def score_card(scene: Scene, height: int = HEIGHT) -> Html:
    history, title = _in_turn(scene, 1), score_title(scene)
    if scene.pinned:
        chart = compared_chart(scene.run, "score", _(scene.task.score_name), _both(scene, history))
    else:
        chart = score_chart(scene.run, history, scene.last_run)
    return card(title, scene.chart("score", chart, height, title))


def verdict_card(scene: Scene, *remarks: Any) -> Html:
    return card(_("What happened"), say(_score(scene)), say(_verdict(scene, remarks)))


def score_title(scene: Scene) -> str:
    name = _(scene.task.score_name)
    if scene.task.is_for_memorising:
        return _("On the training data: {score}", score=name)
    return _("On held-out data: {score}", score=name)


def _score(scene: Scene) -> list[Any]:
    score = format_score(scene.task, scene.history[-1].score)
    name = _(scene.task.score_name)
    said = name if scene.task.higher_is_better else _("{score} (lower is better)", score=name)
    return [tag("span", score, cls="big"), said]


def _verdict(scene: Scene, remarks: tuple[Any, ...]) -> list[Any]:
    verdict = judge(scene.run, scene.place_in(scene.run))
    return [verdict.sentence, [(" ", remark) for remark in (_classical(scene), *remarks) if remark]]


def _classical(scene: Scene) -> str | None:
    """Only the last score is on all the held-out rows, so only then are these worth fitting."""
    task, last = scene.task, scene.run.history[-1]
    if not task.takes_files or scene.run.status != "finished" or scene.history[-1] is not last:
        return None
    scores = scene.later("classical baselines", partial(classical_scores, task))
    return beside_classical(task, last.score, scores or {})


def _both(scene: Scene, history: list[Record]) -> dict[str, list[Record]]:
    assert scene.pinned
    return dict(zip(scene.names, (scene.pinned.history, history)))


def _fold(label: str, opens: bool | None) -> Html:
    return button(label, {"curves": opens}, "small", aria_expanded=str(not opens).lower())


def _in_turn(scene: Scene, turn: int) -> list[Record]:
    """While a run plays, the two curves take turns to grow, since each redrawing slows a frame."""
    count = len(scene.history)
    behind = (count + turn * RECORDS_AT_A_TIME // 2) % RECORDS_AT_A_TIME if scene.playing else 0
    return scene.history[: max(count - behind, 1)]
