"""The curves of a run."""

from collections.abc import Sequence
from typing import Any

from gatelab.engine.messages import _
from gatelab.engine.run import Record, Run
from gatelab.ui.charts.style import BLUE, CLEAR, GREY, LEGEND, Figure, faded, figure, labels, line

MARGIN = (42, 12, 8, 22)


def loss_chart(run: Run, history: Sequence[Record] = (), last_run: Sequence[Record] = ()) -> Figure:
    """Training and held-out loss. `history` is the part to show; by default all of it."""
    history = history or run.history
    curves = [curve(history, "loss", _("training"), None)]
    if not run.task.is_for_memorising:
        curves.append(curve(history, "held_out_loss", _("held out"), BLUE))
    # A loss that ends high, as in overfitting, would run through the legend.
    room = {"include": 1.6 * max(history[-1].held_out_loss, history[-1].loss)}
    return figure(
        _last_run(last_run, "loss") + curves,
        MARGIN,
        xaxis=step_axis(run.steps, last_run),
        yaxis={"rangemode": "tozero", "nticks": 4, "autorangeoptions": room},
        legend=LEGEND
        | {"yanchor": "top", "x": 0.92, "y": 1.12, "bgcolor": CLEAR, "traceorder": "reversed"},
        hovermode="x",
    )


def score_chart(
    run: Run, history: Sequence[Record] = (), last_run: Sequence[Record] = ()
) -> Figure:
    """The held-out score against the baseline."""
    task = run.task
    baseline = line([0, run.steps], [task.baseline] * 2, _(task.baseline_name), GREY, 1.5, "dot")
    side = "top left" if task.higher_is_better else "bottom left"
    named = labels([run.steps], [task.baseline], [_("baseline")], GREY, side)
    score = curve(history or run.history, "score", _(task.score_name), BLUE)
    percent = {"tickformat": ".0%", "hoverformat": ".1%", "autorangeoptions": {"include": 1.02}}
    return figure(
        [*_last_run(last_run, "score"), baseline, named, score],
        MARGIN,
        xaxis=step_axis(run.steps, last_run),
        yaxis={"nticks": 4, "zeroline": False} | (percent if task.is_share else {}),
        hovermode="x",
    )


def curve(history: Sequence[Record], value: str, name: str, colour: str | None) -> dict[str, Any]:
    steps, values = [r.step for r in history], [getattr(r, value) for r in history]
    return line(steps, values, name, colour, mode="lines" if len(history) > 1 else "markers")


def step_axis(steps: int, last_run: Sequence[Record] = ()) -> dict[str, Any]:
    last = max(steps, last_run[-1].step if last_run else 0)
    return {"range": [-0.015 * last, last], "showgrid": False, "zeroline": False, "nticks": 5}


def _last_run(last_run: Sequence[Record], value: str) -> list[dict[str, Any]]:
    before = curve(last_run, value, _("last run"), faded(GREY, 0.45))
    return [before] if last_run else []
