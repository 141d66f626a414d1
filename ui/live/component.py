"""Puts the live panel on a Streamlit page."""

import streamlit as st

from gatelab.engine.messages import _
from gatelab.ui.live.assets import panel_script, panel_style, static
from gatelab.ui.live.labels import chart_labels


def has_lost_its_session(key: str) -> bool:
    """Mounts what reloads the page when it finds itself talking to another session."""
    keeper = st.components.v2.component("gatelab-session", js=static("session.js"))
    had = keeper(key="keeper", data=key, on_had_change=lambda: None).had
    return had not in (None, key)


def mount(token: str, language: str, options: dict[str, str], awaited: str | None) -> str | None:
    """Returns what a button in the panel asked of the page, if one did."""
    js, css = panel_script(), panel_style()
    component = st.components.v2.component("gatelab", js=js, css=css, isolate_styles=False)
    data = {
        "routes": "_gatelab/",  # relative, since a proxy may add to the path
        "token": token,
        "language": language,
        "changes": [options, awaited],  # a change in this data makes the panel ask for a frame
        "labels": chart_labels() | {"offline": _("The server does not answer. Trying again…")},
    }
    return component(key="live", data=data, on_asked_change=lambda: None).asked
