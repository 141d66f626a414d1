"""Puts the live panel on a Streamlit page."""

import streamlit as st

from gatelab.engine.messages import _
from gatelab.ui.live.assets import static


def mount(token: str, language: str, options: dict[str, str]) -> str | None:
    """Returns what a button in the panel asked of the page, if one did."""
    js, css = static("charts.js", "morph.js", "controls.js", "live.js"), static("live.css")
    component = st.components.v2.component("gatelab", js=js, css=css, isolate_styles=False)
    base = st.get_option("server.baseUrlPath").strip("/")
    data = {
        "routes": f"/{base}/_gatelab/" if base else "/_gatelab/",
        "token": token,
        "language": language,
        "options": options,  # a change in this data makes the panel ask for a frame
        "labels": {
            "save": _("Save as a picture"),
            "offline": _("The server does not answer. Trying again…"),
        },
    }
    return component(key="live", data=data, on_asked_change=lambda: None).asked
