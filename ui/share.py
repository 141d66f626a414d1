"""Share: the page's link as text and as a QR code, and the same run as a command."""

from urllib.parse import urlencode

import streamlit as st

from gatelab.engine.messages import _, reader_language
from gatelab.ui import link
from gatelab.ui.handing_out import copyable, page_address, qr_code
from gatelab.ui.reproduce import command_line, python_lines
from gatelab.ui.server.registry import REGISTRY
from gatelab.ui.server.viewers import Viewer
from gatelab.ui.session import session

PASSED_ON = ("lesson", "hide")  # the other options are the sharer's own


def share_button(token: str = "") -> None:
    """`token` names the page's viewer, where it has one."""
    if session().shows("share") and st.button(_("Share"), width="stretch"):
        st.dialog(_("Share"), width="large")(_share)(token)


def _share(token: str) -> None:
    reader_language.set(session().language)  # a dialog reruns without the main script
    viewer = REGISTRY.viewers.get(token)
    options = {key: value for key, value in session().options.items() if key in PASSED_ON}
    left, right = st.columns([3, 2])
    with left:
        if viewer and (hidden := _ask_what_to_hide(viewer)):
            options["hide"] = ",".join(filter(None, [options.get("hide"), *hidden]))
        query = link.address(viewer.choice, viewer.view, options) if viewer else urlencode(options)
        address = f"{page_address()}?{query}".removesuffix("?")
        copyable(address, "link")
        if viewer:
            _as_code(viewer)
    with right:
        qr_code(address)


def _ask_what_to_hide(viewer: Viewer) -> list[str]:
    """Offers the controls that the sidebar has just drawn, by the names that they have there."""
    fields = viewer.jobs[0].run.preset.kind.model_fields
    usual = {name: _(field.title or name) for name, field in fields.items()}
    usual |= {"preset": _("Preset"), "files": _("Your own data"), "save": _("Save and load")}
    offered = list(session().offered.items())
    titles = {
        name: title or usual[name]
        for name, title in offered
        if session().shows(name) and (title or name in usual)
    }
    return st.multiselect(
        _("Controls to hide from those who open the link"),
        titles,
        format_func=titles.__getitem__,
        placeholder=_("None"),
    )


def _as_code(viewer: Viewer) -> None:
    runs = [job.run for job in viewer.jobs]
    if viewer.choice.has_own_data:
        st.caption(_("The link does not carry your file."))
    st.caption(_("The same run on the command line, and in Python:"))
    copyable("\n".join(command_line(run, viewer.choice) for run in runs), "command")
    copyable(python_lines(runs, viewer.choice), "python")
