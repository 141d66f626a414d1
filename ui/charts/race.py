"""The race's charts. Each shows several seeds as their median, in a band from worst to best."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from gatelab.engine.learning import Array, Task
from gatelab.engine.messages import _
from gatelab.ui.charts.curves import step_axis
from gatelab.ui.charts.style import (
    GREY,
    LEGEND,
    PERCENT,
    Figure,
    faded,
    figure,
    line,
    plain,
    titled,
)

MARGIN = (50, 18, 24, 40)
SCORE_AXIS = PERCENT | {"range": [0, 1.04], "dtick": 0.25}
UNLISTED: dict[str, Any] = {"showlegend": False, "hoverinfo": "skip"}
KEY = LEGEND | {"x": 0, "xanchor": "left"}


class Series(NamedTuple):
    name: str
    colour: str
    x: Sequence[int]
    low: Array
    median: Array
    high: Array

    @classmethod
    def of(cls, name: str, colour: str, x: Sequence[int], seeds: Any) -> "Series":
        """From an array of seeds x places."""
        return cls(name, colour, x, np.min(seeds, 0), np.median(seeds, 0), np.max(seeds, 0))

    @classmethod
    def at(cls, name: str, colour: str, seeds: Mapping[int, Sequence[float]]) -> "Series":
        """From the values at each place, which may differ in number."""
        x = sorted(seeds)
        low, median, high = (np.array([f(seeds[k]) for k in x]) for f in (min, np.median, max))
        return cls(name, colour, x, low, median, high)


def race_chart(series: Sequence[Series], task: Task, goal: float, steps: int) -> Figure:
    return figure(
        [*_marks(task, goal, [0, steps]), *_spreads(series)],
        MARGIN,
        axes=(_("updates"), _(task.score_name)),
        xaxis=step_axis(steps) | {"nticks": 5},
        yaxis=SCORE_AXIS,
        legend=KEY,
        hovermode="x",
    )


def distance_chart(series: Sequence[Series], task: Task, goal: float, at: Sequence[int]) -> Figure:
    """Final scores at the distances `at`, as far as they are known."""
    ends = [min(at) / 1.1, max(at) * 1.1]
    axis = {"type": "log", "tickvals": at, "range": np.log10(ends), "showgrid": False}
    return figure(
        [*_marks(task, goal, ends), *_spreads(series, markers=True)],
        MARGIN,
        axes=(_("distance, in timesteps"), _(task.score_name)),
        xaxis=axis | titled(_("distance, in timesteps")),
        yaxis=SCORE_AXIS,
        legend=KEY,
        hovermode="x",
    )


def gradient_chart(series: Sequence[Series], beside: Sequence[Series] = ()) -> Figure:
    """Gradient against distance, on an axis that would hold the series `beside` it too."""
    distance = _("timesteps back from the last")
    return figure(
        _spreads(series),
        MARGIN,
        axes=(distance, _("size of the gradient")),
        xaxis=titled(distance) | {"showgrid": False, "zeroline": False},
        yaxis=_powers([*series, *beside]),
        legend=KEY,
        hovermode="x",
    )


def training_chart(
    series: Sequence[Series], steps: int, name: str, caps: Sequence[float] = ()
) -> Figure:
    """A loss or a gradient's norm over training, on a log scale, with any clipping limits."""
    limits = [line([0, steps], [cap] * 2, "", GREY, 1.5, "dot", **UNLISTED) for cap in caps]
    return figure(
        [*_spreads(series), *limits],
        MARGIN,
        axes=(_("updates"), name),
        xaxis=step_axis(steps),
        yaxis=_powers(series, caps or [1]),
        legend=KEY,
        hovermode="x",
    )


def _spreads(series: Sequence[Series], markers: bool = False) -> list[dict[str, Any]]:
    bands = [
        line([*s.x, *s.x[::-1]], np.append(s.low, s.high[::-1]), "", None, 0, **UNLISTED)
        | {"fill": "toself", "fillcolor": faded(s.colour, 0.15), "legendgroup": s.name}
        for s in series
    ]
    # Earlier lines are wider, so that equal scores do not hide each other.
    widths = [2 + 1.3 * k * markers for k in reversed(range(len(series)))]
    return bands + [
        _median(s, width, mode="lines+markers" if markers or len(s.x) == 1 else "lines")
        | {"marker": {"size": 6 + 4 * (width - 2)}}
        for s, width in zip(series, widths)
    ]


def _median(s: Series, width: float, **more: Any) -> dict[str, Any]:
    return line(list(s.x), s.median, plain(s.name), s.colour, width, legendgroup=s.name, **more)


def _marks(task: Task, goal: float, span: Sequence[float]) -> list[dict[str, Any]]:
    rules = ((goal, _("success"), "dash"), (task.baseline, _("baseline"), "dot"))
    return [line(span, [y] * 2, name, GREY, 1.5, dash, legendrank=2000) for y, name, dash in rules]


def _powers(series: Sequence[Series], also: Sequence[float] = (1,)) -> dict[str, Any]:
    """A log axis over whole powers of ten, which holds still while the curves move a little."""
    values = np.concatenate([also, *(s.low for s in series), *(s.high for s in series)])
    powers = np.log10(values[values > 0])
    low, high = math.floor(powers.min() - 0.01), math.ceil(powers.max() + 0.01)
    ticks = {"range": [low, high], "dtick": math.ceil((high - low) / 5)}
    return {"type": "log", "exponentformat": "power", "hoverformat": ".2g", **ticks}
