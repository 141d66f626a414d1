"""Panels: each takes a scene and returns HTML. None imports Streamlit."""
