"""The user's own files: data to train on, and saved runs."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from gatelab.engine.data.source import Source
from gatelab.engine.messages import GatelabError, _
from gatelab.engine.saving import from_bytes
from gatelab.ui.choice import Choice, changes_of
from gatelab.ui.navigation import page_file, page_of
from gatelab.ui.session import PageState, no_markdown, session


def own_data(state: PageState, test: bool, paste: bool) -> None:
    def use(**files: Source | None) -> None:
        # Columns chosen for one file mean nothing in the next.
        kept = {
            k: v for k, v in state.choice.changes.items() if k != "columns" or "data" not in files
        }
        saved = None if "data" in files else state.choice.saved
        state.choice = replace(state.choice, changes=kept, saved=saved, **files)  # type: ignore[arg-type]

    with st.sidebar.expander(_("Your own data")):
        if source := _upload("data", _("A file to train on")):
            use(data=source)
        if test and (source := _upload("test", _("A separate held-out file (optional)"))):
            use(test=source)
        if paste:
            with st.form("paste", border=False):
                text = st.text_area(_("Or paste a text"))
                if st.form_submit_button(_("Use this text")):
                    use(data=Source("pasted.txt", text.encode(errors="replace")))
        if state.choice.has_own_data:
            for file in filter(None, (state.choice.data, state.choice.test)):
                st.caption(no_markdown(_("Chosen: {name}", name=file.name)))
            st.button(_("Back to the shipped data"), on_click=lambda: use(data=None, test=None))


def load_run(complain: Callable[[object], None]) -> None:
    """Opens a saved run on the page that it belongs to."""
    if not (source := _upload("run", _("Load a saved run"))):
        return
    try:
        run = from_bytes(source)
    except GatelabError as error:
        complain(error)
        return
    page = page_of(run.preset.name, one_run=True)
    choice = Choice(run.preset.name, changes_of(run), saved=(run.task, run.settings))
    state = session().pages.setdefault(page, PageState(choice))
    state.choice, state.loaded = choice, run
    st.switch_page(page_file(page))


def _upload(name: str, label: str) -> Source | None:
    """A file, once: on the run after its upload the box is a new, empty one."""
    count = st.session_state.get(f"uploads.{name}", 0)
    box = st.empty()
    file = box.file_uploader(label, key=f"upload.{name}.{count}")
    if file is None:
        return None
    st.session_state[f"uploads.{name}"] = count + 1
    box.file_uploader(label, key=f"upload.{name}.{count + 1}")
    if context := get_script_run_ctx():  # else Streamlit keeps its copy until the tab is closed
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
    return Source(file.name, file.getvalue())
