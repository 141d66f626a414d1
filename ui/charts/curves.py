"""The curves of a run."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from gatelab.engine.learning import Task
from gatelab.engine.messages import _
from gatelab.engine.run import Record, Run
from gatelab.ui.charts.style import (
    BLUE,
    CRIMSON,
    GREY,
    LEGEND,
    PERCENT,
    RED,
    Figure,
    faded,
    figure,
    line,
    plain,
    titled,
)

MARGIN = (44, 18, 20, 37)


def loss_chart(run: Run, history: Sequence[Record] = (), last_run: Sequence[Record] = ()) -> Figure:
    """Training and held-out loss. `history` is the part to show; by default all of it."""
    history = history or run.history
    curves = [curve(history, "loss", _("training"), None)]
    if not run.task.is_for_memorising:
        curves += _held_out(history, "held_out_loss", _("held out"))
    return _over_updates(run, _last_run(last_run, "loss"), curves, _("loss"), [0])


def score_chart(
    run: Run, history: Sequence[Record] = (), last_run: Sequence[Record] = ()
) -> Figure:
    """The held-out score against the baseline."""
    task, history = run.task, history or run.history
    baseline = line(
        [0, run.steps], [_to_beat(task, history[-1])] * 2, _("baseline"), GREY, 1.5, "dot"
    )
    curves = [*_held_out(history, "score", _("model")), baseline]
    name, ends = _(task.score_name), [1] * task.is_share
    chart = _over_updates(run, _last_run(last_run, "score"), curves, name, ends)
    return _as_shares(chart) if task.is_share else chart


def compared_chart(
    run: Run, value: str, name: str, histories: Mapping[str, Sequence[Record]]
) -> Figure:
    """One of a record's values for a pinned run and then the present one, under their names."""
    (old_name, old), (new_name, new) = histories.items()
    pinned, present = (
        curve(old, value, plain(old_name), RED),
        curve(new, value, plain(new_name), BLUE),
    )
    pinned["line"]["dash"] = "dash"
    blew_up = old[-1].loss > 10 * old[0].loss  # then it would flatten the other
    traces = ([pinned], [present]) if blew_up else ([], [pinned, present])
    chart = _over_updates(run, *traces, name, [])
    chart["layout"]["xaxis"] = step_axis(max(run.steps, old[-1].step))
    return _as_shares(chart) if value == "score" and run.task.is_share else chart


def curve(history: Sequence[Record], value: str, name: str, colour: str | None) -> dict[str, Any]:
    steps, values = [r.step for r in history], [getattr(r, value) for r in history]
    return line(steps, values, name, colour, mode="lines" if len(history) > 1 else "markers")


def step_axis(steps: int) -> dict[str, Any]:
    ticks = {"nticks": 2, "tickformat": ",d", "showgrid": False, "zeroline": False}
    return {"range": [-0.015 * steps, steps], **ticks, **titled(_("updates"), standoff=3)}


def _held_out(history: Sequence[Record], value: str, name: str) -> list[dict[str, Any]]:
    """A run that went back to earlier weights has its last figure marked where they were."""
    last = history[-1]
    if last.kept_step in (None, last.step):
        return [curve(history, value, name, BLUE)]
    style = {"mode": "markers", "marker": {"symbol": "diamond", "size": 10}, "cliponaxis": False}
    kept = line([last.kept_step], [getattr(last, value)], _("weights kept"), CRIMSON) | style
    return [curve(history[:-1], value, name, BLUE), kept]


def _to_beat(task: Task, now: Record) -> float:
    """The best naive baseline, which need not be the task's first."""
    others = [each.baseline for each in now.comparisons[1:] if not each.is_loss]
    return (max if task.higher_is_better else min)([task.baseline, *others])


def _over_updates(
    run: Run,
    behind: list[dict[str, Any]],
    curves: list[dict[str, Any]],
    name: str,
    ends: Sequence[float],
) -> Figure:
    """The axes fit `curves` and `ends`. What is `behind` may be on another scale altogether."""
    values = [y for trace in curves for y in trace["y"] if math.isfinite(y)] + list(ends)
    low, high = min(values, default=0), max(values, default=1)
    room = 0.06 * (high - low or abs(high) or 1)
    return figure(
        behind + curves,
        MARGIN,
        axes=(_("updates"), name),
        xaxis=step_axis(run.steps),
        yaxis={"range": [low - room, high + room], "nticks": 3, "zeroline": False},
        legend=LEGEND,
        hovermode="x",
    )


def _as_shares(chart: Figure) -> Figure:
    chart["layout"]["yaxis"] |= PERCENT
    return chart


def _last_run(last_run: Sequence[Record], value: str) -> list[dict[str, Any]]:
    before = curve(last_run, value, _("last run"), faded(GREY, 0.45)) | {"legendrank": 2000}
    return [before] if last_run else []
