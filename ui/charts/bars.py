"""A plain bar for each of a few things."""

from collections.abc import Sequence

from gatelab.engine.messages import _
from gatelab.ui.charts.style import BLUE, RED, Figure, figure, ticks, titled


def signed_bars(names: Sequence[str], values: Sequence[float], title: str) -> Figure:
    bars = {
        "type": "bar",
        "x": list(range(1, len(names) + 1)),
        "y": list(values),
        "marker": {"color": [RED if value > 0 else BLUE for value in values]},
        "hovertemplate": "%{y:+.3f}<extra></extra>",
    }
    xaxis = ticks(names) | {"automargin": "bottom"} if len(names) <= 40 else {}
    axes = (_("input"), title)
    return figure([bars], (56, 8, 8, 28), axes, xaxis=xaxis, yaxis=titled(title))
