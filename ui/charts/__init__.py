"""Arrays in, Plotly figure out. Nothing here needs Streamlit, so they work in a notebook too."""

from gatelab.ui.charts.belt import belt_chart
from gatelab.ui.charts.curves import loss_chart, score_chart
from gatelab.ui.charts.gates import gates_chart

__all__ = ["belt_chart", "gates_chart", "loss_chart", "score_chart"]
