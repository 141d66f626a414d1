"""The foot of the sidebar: saving, loading, exporting, sharing and projector mode."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from gatelab.engine.messages import _
from gatelab.engine.recurrent.learner import RecurrentLearner
from gatelab.ui import uploads
from gatelab.ui.hand_in import ask_for_writing, cover, file_name
from gatelab.ui.lessons.steps import errors_shown, notebook
from gatelab.ui.report import report
from gatelab.ui.server import downloads
from gatelab.ui.server.exports import export, saved_run
from gatelab.ui.server.viewers import Viewer
from gatelab.ui.session import PageState, session
from gatelab.ui.share import share_button
from gatelab.ui.widgets import keep_in_step


def sidebar_foot(state: PageState, viewer: Viewer, complain: Callable[[object], None]) -> None:
    with st.sidebar:
        # No link hides the report, since homework is handed in with it.
        with st.expander(_("Report")), errors_shown():
            name = file_name(ask_for_writing(), viewer.choice.preset)
            if st.button(_("Report (HTML)"), width="stretch"):
                downloads.start(viewer, name, partial(report, cover(notebook())))
        if session().shows("save"):
            with st.expander(_("Save and load")):
                _downloads(state, viewer)
                uploads.load_run(complain)
        share_button(viewer.token)
        projector_switch()


def projector_switch() -> None:
    keep_in_step("projector", "projector" in session().options)
    about = _("Large type. The keys T, P and S train, pause and step.")
    st.toggle(_("Projector mode"), key="projector", help=about, on_change=_switch_projector)


def download(label: str, state: PageState, name: str, make: downloads.Make) -> None:
    """At the click, a helper process calls `make` with a copy of the viewer."""
    if st.button(label, width="stretch") and state.viewer:
        downloads.start(state.viewer, name, make)


def _downloads(state: PageState, viewer: Viewer) -> None:
    name = viewer.choice.preset
    if viewer.page == "race":  # its runs are many; the Architectures page trains one of them
        return
    download(_("Download the run"), state, f"{name}.safetensors", saved_run)
    st.caption(_("The run is saved as far as it has trained, also when it is rewound."))
    if viewer.choice.has_own_data:
        st.caption(_("A saved run holds the data that it was trained on."))
    if isinstance(viewer.jobs[0].run.learner, RecurrentLearner):
        download(
            _("Export for PyTorch"),
            state,
            f"{name}-pytorch.safetensors",
            partial(export, "pytorch"),
        )
    else:
        download(_("Export for gensim"), state, f"{name}.txt", partial(export, "word2vec"))
        download(
            _("Export for the Embedding Projector"),
            state,
            f"{name}.zip",
            partial(export, "projector"),
        )


def _switch_projector() -> None:
    options = session().options
    if options.pop("projector", None) is None:
        options["projector"] = "1"
