"""Negative sampling at work: one update's pull and push, and the sampler."""

from collections.abc import Sequence

import numpy as np

from gatelab.engine.learning import Array
from gatelab.engine.messages import _
from gatelab.engine.word2vec.projection import plane
from gatelab.engine.word2vec.update import Moment
from gatelab.ui.charts.style import (
    BLUE,
    GOLD,
    GREEN,
    GREY,
    LEGEND,
    RED,
    Figure,
    figure,
    ticks,
    titled,
)
from gatelab.ui.charts.word_labels import word_labels
from gatelab.ui.charts.word_maps import BARE, INPUT, arrow, dots, path

PULL, PUSH = GREEN, RED
HEIGHT = 350


def update_chart(before: Moment, after: Moment, words: Sequence[str]) -> Figure:
    """An arrow from each vector to where the update takes it. `words` name h, then the rows."""
    start, end = np.vstack([before.h, before.rows]), np.vstack([after.h, after.rows])
    if start.shape[1] > 2:  # h lies along x, so a row's x is in proportion to its dot product
        axes = plane(before.h, before.rows)
        start, end = start @ axes, end @ axes
    colours = [INPUT, PULL] + [PUSH if loss else GREY for loss in before.losses[1:]]
    origin = np.zeros(2)
    moves = [arrow(*move) for move in zip(start, end, colours) if (move[0] != move[1]).any()]
    everything = np.vstack([start, end, origin])
    named = word_labels(everything, words, dict(enumerate(colours)), height=HEIGHT)
    spokes = [path(np.stack([origin, start[k]]), colours[k], 1, "dot") for k in (0, 1)]
    axis = BARE | {"zeroline": True}
    return figure(
        [*spokes, *moves, dots(start, words, colours, 8), *named],
        (4, 4, 4, 4),
        axes=(_("first direction"), _("second direction")),
        xaxis=axis,
        yaxis=axis | {"scaleanchor": "x"},
    )


def sampler_chart(
    words: Sequence[str], shares: Array, expected: Array, drawn: Array, power: float
) -> Figure:
    """Each word's share of the text, of count ** power, and of the draws."""
    series = {
        _("share of the text"): (shares, GREY),
        _("count to the power {power:g}", power=power): (expected, BLUE),
        _("draws made"): (drawn, GOLD),
    }
    x = list(range(1, len(words) + 1))
    bars = [
        {"type": "bar", "x": x, "y": values, "name": name, "marker": {"color": colour}}
        for name, (values, colour) in series.items()
    ]
    yaxis = {"tickformat": ".2~p", "hoverformat": ".3~p"}
    if shares.max() > 100 * shares.min():
        yaxis |= {"type": "log", "dtick": "1"}
    return figure(
        bars,
        (64, 8, 26, 30),
        xaxis=ticks(words) | {"automargin": "bottom", "autotickangles": [-40, -90]},
        yaxis=yaxis | titled(_("share")),
        axes=(_("word"), _("share")),
        legend=LEGEND,
        hovermode="x unified",
    )
