"""The script that Streamlit runs at every click: the frame around the pages."""

import streamlit as st

from gatelab.engine.messages import LANGUAGES, _, reader_language
from gatelab.ui.live.assets import STATIC, static
from gatelab.ui.live.component import has_lost_its_session
from gatelab.ui.navigation import PAGES, page_file
from gatelab.ui.server.line import script_turn
from gatelab.ui.session import session


def switch_language() -> None:
    session().browser.language = session().options["lang"] = st.session_state.language


def show_page() -> None:
    st.set_page_config("gatelab", "🧠", "wide", initial_sidebar_state=250)
    if has_lost_its_session(session().key):
        st.stop()  # the page is about to reload, and Streamlit's copy of its address is out of date
    st.logo(str(STATIC / "logo.svg"))
    styles = ["app.css", "projector.css"] if "projector" in session().options else ["app.css"]
    st.html(f"<style>{static(*styles)}</style>")

    st.session_state.language = session().language
    reader_language.set(session().language)
    pages = [
        st.Page(page_file(name), title=_(page.title), url_path=name, default=name == "train")
        for name, page in PAGES.items()
    ]
    chosen = st.navigation(pages, position="top")
    st.sidebar.segmented_control(
        _("Language"),
        list(LANGUAGES),
        format_func=LANGUAGES.__getitem__,
        key="language",
        required=True,
        on_change=switch_language,
        label_visibility="collapsed",
        width="stretch",
    )
    chosen.run()


with script_turn():
    show_page()
