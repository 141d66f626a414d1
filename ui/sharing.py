"""The foot of the sidebar: saving, loading, exporting, sharing and projector mode."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from gatelab.engine.messages import _, reader_language
from gatelab.engine.recurrent.learner import RecurrentLearner
from gatelab.ui import link, uploads
from gatelab.ui.report import report
from gatelab.ui.reproduce import command_line, python_lines
from gatelab.ui.server import downloads
from gatelab.ui.server.exports import export, saved_run
from gatelab.ui.server.registry import REGISTRY
from gatelab.ui.server.viewers import Viewer
from gatelab.ui.session import PageState, session
from gatelab.ui.widgets import keep_in_step

QR_CHARACTERS = 1000  # a denser code cannot be read from the back of a room


def sidebar_foot(state: PageState, viewer: Viewer, complain: Callable[[object], None]) -> None:
    with st.sidebar:
        if session().shows("save"):
            with st.expander(_("Save and load")):
                _downloads(state, viewer)
                uploads.load_run(complain)
        if session().shows("share") and st.button(_("Share"), width="stretch"):
            st.dialog(_("Share"), width="large")(_share)(viewer.token, session().language)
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
    download(_("Report (HTML)"), state, f"{name}.html", report)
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


def _share(token: str, language: str) -> None:
    import segno

    reader_language.set(language)  # a dialog reruns without the main script
    if (viewer := REGISTRY.viewers.get(token)) is None:
        return
    run = viewer.jobs[0].run
    fields = run.preset.kind.model_fields
    titles = {name: _(fields[name].title or name) for name in fields if run.preset.uses(name)}
    titles |= {"preset": _("Preset"), "files": _("Your own data"), "save": _("Save and load")}
    left, right = st.columns([3, 2])
    hidden = left.multiselect(
        _("Controls to hide from those who open the link"),
        titles,
        format_func=titles.__getitem__,
        placeholder=_("None"),
    )
    options = {"hide": ",".join(hidden)} if hidden else {}
    options |= {key: value for key, value in viewer.options.items() if key == "lesson"}
    address = f"{st.context.url or ''}?{link.address(viewer.choice, viewer.view, options)}"
    left.code(address, None, wrap_lines=True)
    if viewer.choice.has_own_data:
        left.caption(_("The link does not carry your file."))
    if len(address) <= QR_CHARACTERS:
        right.image(segno.make(address).png_data_uri(scale=12), width="stretch")
    else:
        right.caption(_("This link is too long for a QR code. Shorten the input."))
    left.caption(_("The same run on the command line, and in Python:"))
    left.code(
        "\n".join(command_line(job.run, viewer.choice) for job in viewer.jobs),
        "bash",
        wrap_lines=True,
    )
    left.code(
        python_lines([job.run for job in viewer.jobs], viewer.choice), "python", wrap_lines=True
    )
