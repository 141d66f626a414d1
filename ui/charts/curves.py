"""The curves of a run."""

import math
from collections.abc import Sequence
from typing import Any

from gatelab.engine.messages import _
from gatelab.engine.run import Record, Run
from gatelab.ui.charts.style import BLUE, GREY, LEGEND, Figure, faded, figure, line, titled

MARGIN = (44, 18, 20, 34)


def loss_chart(run: Run, history: Sequence[Record] = (), last_run: Sequence[Record] = ()) -> Figure:
    """Training and held-out loss. `history` is the part to show; by default all of it."""
    history = history or run.history
    curves = [curve(history, "loss", _("training"), None)]
    if not run.task.is_for_memorising:
        curves.append(curve(history, "held_out_loss", _("held out"), BLUE))
    return _over_updates(run, _last_run(last_run, "loss"), curves, _("loss"), [0])


def score_chart(
    run: Run, history: Sequence[Record] = (), last_run: Sequence[Record] = ()
) -> Figure:
    """The held-out score against the baseline."""
    task = run.task
    baseline = line([0, run.steps], [task.baseline] * 2, _("baseline"), GREY, 1.5, "dot")
    curves = [curve(history or run.history, "score", _("model"), BLUE), baseline]
    name, ends = _(task.score_name), [1] * task.is_share
    chart = _over_updates(run, _last_run(last_run, "score"), curves, name, ends)
    if task.is_share:
        chart["layout"]["yaxis"] |= {"tickformat": ".0%", "hoverformat": ".1%"}
    return chart


def curve(history: Sequence[Record], value: str, name: str, colour: str | None) -> dict[str, Any]:
    steps, values = [r.step for r in history], [getattr(r, value) for r in history]
    return line(steps, values, name, colour, mode="lines" if len(history) > 1 else "markers")


def step_axis(steps: int) -> dict[str, Any]:
    ticks = {"nticks": 2, "tickformat": ",d", "showgrid": False, "zeroline": False}
    return {"range": [-0.015 * steps, steps], **ticks, **titled(_("updates"), standoff=0)}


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


def _last_run(last_run: Sequence[Record], value: str) -> list[dict[str, Any]]:
    before = curve(last_run, value, _("last run"), faded(GREY, 0.45)) | {"legendrank": 2000}
    return [before] if last_run else []
