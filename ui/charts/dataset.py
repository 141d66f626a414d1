"""The sum-threshold dataset."""

import numpy as np

from gatelab.engine.learning import Array
from gatelab.engine.messages import _
from gatelab.ui.charts.style import BLUE, GREY, LEGEND, RED, Figure, faded, figure, labels, line


def totals_chart(totals: Array, threshold: float, picked: float | None = None) -> Figure:
    """A histogram of the totals. The threshold is an edge, so no bar holds both classes."""
    width = max(np.ptp(np.append(totals, threshold)), 1) / 50
    bins, counts = np.unique(np.ceil((totals - threshold) / width), return_counts=True)
    centres, top = threshold + (bins - 0.5) * width, int(counts.max()) * 1.08
    bars = [
        {"type": "bar", "x": centres[side], "y": counts[side], "width": width * 0.9, "name": name}
        | {"marker": {"color": colour}}
        for name, colour, side in ((_("below"), BLUE, bins <= 0), (_("above"), RED, bins > 0))
    ]
    marks = [
        line([threshold] * 2, [0, top], "", None, 1.5, "dash", showlegend=False, hoverinfo="skip"),
        labels([threshold], [top], [_("threshold {value:g}", value=threshold)], None, "top center"),
    ]
    if picked is not None:
        marks.append(line([picked] * 2, [0, top / 2], _("the sample shown"), GREY, 3))
    return figure(
        bars + marks,
        (52, 8, 26, 42),
        xaxis={"title": {"text": _("total of the sample's numbers")}, "zeroline": False},
        yaxis={"title": {"text": _("samples")}, "range": [0, top * 1.1]},
        legend=LEGEND,
        barmode="overlay",
    )


def sample_chart(x: Array) -> Figure:
    """One sample of T x D numbers, with time running to the right."""
    heat = {
        "type": "heatmap",
        "z": x.T.astype(float).round(4),
        "x0": 1,
        "y0": 1,
        "zmin": 0,
        "zmax": 1,
        "colorscale": [[0, faded(BLUE, 0.05)], [1, faded(BLUE, 0.8)]],
        "showscale": False,
        "texttemplate": "%{z:.2f}" if len(x) <= 12 and x.shape[1] <= 10 else "",
        "hovertemplate": "%{z}<extra></extra>",
    }
    T, D = x.shape
    return figure(
        [heat],
        (46, 8, 8, 42),
        xaxis={"title": {"text": _("timestep")}, "dtick": max(T // 10, 1), "showgrid": False},
        yaxis={
            "title": {"text": _("feature")},
            "dtick": max(D // 8, 1),
            "autorange": "reversed",
            "showgrid": False,
        },
    )
