"""A chart away from its page: it gets the title, size and colours that the page would give it."""

import plotly.graph_objects as go

from gatelab.ui.charts.style import GREY, INK, PAPER, Figure, faded, plain

LEAST_HEIGHT = 260  # a page squeezes some charts, to fit a projector
TITLE_HEIGHT = 34
AXIS = {"gridcolor": faded(GREY, 0.15), "zerolinecolor": faded(GREY, 0.5), "automargin": True}
TEMPLATE = {"font": {"color": INK, "size": 13}, "colorway": [INK], "xaxis": AXIS, "yaxis": AXIS}


def standalone(chart: Figure, title: str, height: int = LEAST_HEIGHT) -> go.Figure:
    """On white, so that it can be read in a dark notebook too."""
    layout = chart["layout"]
    shown = [trace for trace in chart["data"] if trace.get("visible", True)]
    figure = go.Figure(shown, layout | {"template": {"layout": TEMPLATE}})
    for axis, name in zip(("xaxis", "yaxis"), layout.get("meta", {}).get("axes", ())):
        figure.layout[axis].title = {"text": name, "standoff": 8}
    return figure.update_layout(
        title={
            "text": plain(title),
            "font_size": 15,
            "x": 0.01,
            "y": 1,
            "pad_t": 10,
            "yanchor": "top",
        },
        height=layout.get("height", max(height, LEAST_HEIGHT)) + TITLE_HEIGHT,
        margin_t=layout["margin"]["t"] + TITLE_HEIGHT,
        paper_bgcolor=PAPER,
    )
