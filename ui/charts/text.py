"""What a model makes of text: its confusions, its next character, and how it started."""

from collections.abc import Mapping, Sequence

import numpy as np

from gatelab.engine.learning import Array
from gatelab.engine.messages import _, format_number, shorten
from gatelab.engine.run import Record, Run
from gatelab.ui.charts.curves import curve, step_axis
from gatelab.ui.charts.style import (
    BLUE,
    FIXED,
    GREEN,
    LEGEND,
    PERCENT,
    RED,
    Figure,
    faded,
    figure,
    labels,
    plain,
    ticks,
    titled,
)

NUMBERED = 12  # with more classes than this, the counts would collide
NEXT_SHOWN = 10


def confusion_chart(counts: Array, names: Sequence[str]) -> Figure:
    """Rows are true labels and columns the model's answers. Colour is the share of the row."""
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    heat = {
        "type": "heatmap",
        "z": np.where(np.eye(len(names)), shares, -shares).round(3),
        "customdata": counts,
        "hovertemplate": "%{customdata:,}<extra></extra>",
        "colorscale": [[0, faded(RED, 0.9)], [0.5, faded(RED, 0.04)], [1, faded(BLUE, 0.6)]],
        "zmin": -1,
        "zmax": 1,
        "xgap": 2,
        "ygap": 2,
        "showscale": False,
    }
    data = [heat]
    if len(names) <= NUMBERED:
        true, answered = np.indices(counts.shape).reshape(2, -1)
        data.append(labels(answered, true, [f"{count:,}" for count in counts.ravel()]))
    axis = FIXED | {"automargin": True}
    axis |= ticks([shorten(name, 14) for name in names], 0)
    span = [-0.5, len(names) - 0.5]
    return figure(
        data,
        (8, 8, 8, 4),
        xaxis=axis | {"side": "top", "range": span, "title": {"text": _("the model's answer")}},
        yaxis=axis | {"range": span[::-1], "title": {"text": _("true label"), "standoff": 8}},
    )


def next_chart(chances: Array, names: Sequence[str]) -> Figure:
    """The likeliest next symbols."""
    likeliest = np.argsort(-chances, kind="stable")[:NEXT_SHOWN]
    shown = np.nan_to_num(chances[likeliest]).tolist()
    places = list(range(1, len(shown) + 1))
    bars = {"type": "bar", "x": places, "y": shown, "marker": {"color": GREEN}}
    texts = [f"{p:.0%}" if p >= 0.01 else plain("<1%") for p in shown]
    return figure(
        [bars, labels(places, shown, texts, None, "top center")],
        (4, 4, 18, 24),
        axes=(_("token"), _("probability")),
        xaxis=ticks([names[k] for k in likeliest]) | {"automargin": True, "fixedrange": True},
        yaxis={"range": [0, max(*shown, 0.2)], "visible": False, "fixedrange": True},
        hovermode=False,
    )


def surprise_chart(words: Sequence[str], chances: Array) -> Figure:
    """Surprise is −log of the probability that the model gave a word: its loss on that word."""
    surprises = (-np.log(np.maximum(np.nan_to_num(chances), 1e-30))).tolist()
    places = list(range(1, len(words) + 1))
    odds = [f"1/{format_number(np.exp(each), 2)}" for each in surprises]
    bars = {"type": "bar", "x": places, "y": surprises, "marker": {"color": RED}}
    return figure(
        [bars, labels(places, surprises, odds, None, "top center")],
        (40, 4, 18, 24),
        xaxis=ticks(words) | {"fixedrange": True, "automargin": True},
        yaxis={"range": [0, max(*surprises, 8)], "nticks": 3, "fixedrange": True}
        | titled(_("surprise")),
        axes=(_("word"), _("surprise")),
        hovermode=False,
    )


def starts_chart(run: Run, histories: Mapping[str, Sequence[Record]], value: str) -> Figure:
    """One value of the records, for runs that began from different embeddings."""
    curves = [
        curve(history, value, name, colour)
        for (name, history), colour in zip(histories.items(), (BLUE, RED))
    ]
    return figure(
        curves,
        (46, 12, 24, 40),
        axes=(_("updates"), _(run.task.score_name) if value == "score" else _("loss")),
        xaxis=step_axis(run.steps),
        yaxis=PERCENT if value == "score" else {},
        legend=LEGEND,
        hovermode="x",
    )
