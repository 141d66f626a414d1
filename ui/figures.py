"""Any chart of the app as a Plotly figure, for notebooks and scripts."""
