"""The user's own files: data to train on, and saved runs."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from gatelab.engine.data.source import MAX_FILE_MB
from gatelab.engine.importing.vectors import from_vectors
from gatelab.engine.messages import GatelabError, _, shorten
from gatelab.engine.saving import MAX_RUN_MB, from_bytes
from gatelab.engine.word2vec.vector_files import MAX_WORDS
from gatelab.ui.choice import Choice, departures
from gatelab.ui.navigation import page_file, page_of
from gatelab.ui.recipes import Opener, read_run
from gatelab.ui.server.receiving import redeem
from gatelab.ui.session import PageState, no_markdown, session
from gatelab.ui.storage import Stored, Upload


def own_data(state: PageState, test: bool, paste: bool) -> None:
    def use(**files: Upload | None) -> None:
        changes = state.choice.changes
        if "data" in files and not state.awaiting_file:  # these mean nothing in the next file
            changes = {key: changes[key] for key in changes if key not in ("columns", "encoding")}
        state.actions, state.awaiting_file = state.actions + state.awaiting_file, []
        saved = None if "data" in files else state.choice.saved
        state.choice = replace(state.choice, changes=changes, saved=saved, **files)  # type: ignore[arg-type]

    if not state.choice.has_own_data:
        for upload in session().browser.uploads:
            label = no_markdown(_("Use {name}", name=shorten(upload.name, 30)))
            offer = partial(use, data=upload)
            st.sidebar.button(label, f"offer.{upload.name}", on_click=offer, width="stretch")
    with st.sidebar.expander(_("Your own data")):
        if source := _upload("data", _("A file to train on")):
            session().browser.offer(source)
            use(data=source)
        if test and (source := _upload("test", _("A separate held-out file (optional)"))):
            use(test=source)
        if paste:
            with st.form("paste", border=False):
                text = st.text_area(_("Or paste a text"))
                if st.form_submit_button(_("Use this text")):
                    use(data=redeem("pasted.txt", text.encode(errors="replace")))
        if state.choice.has_own_data:
            for file in filter(None, (state.choice.data, state.choice.test)):
                st.caption(no_markdown(_("Chosen: {name}", name=file.name)))
            if state.choice.test:
                st.button(_("Remove the held-out file"), on_click=lambda: use(test=None))
            st.button(_("Back to the shipped data"), on_click=lambda: use(data=None, test=None))


def load_run(complain: Callable[[object], None]) -> None:
    """Opens a saved run on the page that it belongs to."""
    if source := _upload("run", _("Load a saved run"), MAX_RUN_MB):
        _open(source, from_bytes, complain)


def load_vectors(complain: Callable[[object], None]) -> None:
    with st.sidebar.expander(_("Pretrained vectors")):
        source = _upload("vectors", _("A word2vec, GloVe or fastText .vec file"), MAX_RUN_MB)
        st.caption(
            _("It may be a gz or zip file. The first {count:,} words are kept.", count=MAX_WORDS)
        )
    if source:
        _open(source, from_vectors, complain)


def _open(source: Upload, opener: Opener, complain: Callable[[object], None]) -> None:
    try:
        run = session().offload(read_run, source, Stored(), Stored(), Stored(), opener)
    except GatelabError as error:
        complain(error)
        return
    page = page_of(run.preset, one_run=True)
    choice = Choice(run.preset, departures(run.preset, run.settings), saved=run)
    state = session().pages.setdefault(page, PageState(choice))
    state.choice = choice
    state.actions.append({"at": run.history[-1].step})
    st.switch_page(page_file(page))


def _upload(name: str, label: str, limit_mb: int = MAX_FILE_MB) -> Upload | None:
    """A file, once: on the run after its upload the box is a new, empty one."""
    count = st.session_state.get(f"uploads.{name}", 0)
    box = st.empty()
    file = box.file_uploader(label, key=f"upload.{name}.{count}", max_upload_size=limit_mb)
    if file is None:
        return None
    st.session_state[f"uploads.{name}"] = count + 1
    box.file_uploader(label, key=f"upload.{name}.{count + 1}", max_upload_size=limit_mb)
    return redeem(file.name, file.getvalue())
