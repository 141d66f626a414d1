"""Giving an address to the room: as others can reach it, as a QR code, and to copy."""

from functools import lru_cache
from urllib.parse import urlsplit

import segno
import streamlit as st

from gatelab.engine.messages import _
from gatelab.ui.adapters import EVERYWHERE, names_of
from gatelab.ui.live.assets import static
from gatelab.ui.navigation import PAGES

QR_CHARACTERS = 1000  # a denser code cannot be read from the back of a room
THIS_MACHINE = ("localhost", "127.0.0.1", "::1", *EVERYWHERE)


def page_address() -> str:
    """This page without its query. `localhost` would lead students to their own machines."""
    page = urlsplit(st.context.url or "")
    host, port = st.get_option("server.address") or "0.0.0.0", st.get_option("server.port")
    if page.hostname in THIS_MACHINE and page.port == port:
        page = page._replace(netloc=f"{names_of(host)[0]}:{port}")
    if page.path.rpartition("/")[2] not in PAGES:  # the first page, whose slash Streamlit drops
        page = page._replace(path=f"{page.path.rstrip('/')}/")
    return page.geturl()


def qr_code(address: str) -> None:
    if len(address) <= QR_CHARACTERS:
        st.image(_picture(address), width="stretch")
    else:
        st.caption(_("This link is too long for a QR code. Shorten the input."))
    if urlsplit(address).hostname in THIS_MACHINE:
        command = "`gatelab --host 0.0.0.0`"
        st.caption(
            _("Only this computer can open it. For a class, run {command}.", command=command)
        )


def copyable(text: str, key: str) -> None:
    html = '<div class="copy"><code></code><button></button></div>'
    box = st.components.v2.component(
        "copy", html=html, css=static("copy.css"), js=static("copy.js"), isolate_styles=False
    )
    box(key=f"copy-{key}", data={"text": text, "copy": _("Copy"), "copied": _("Copied")})


@lru_cache(maxsize=16)
def _picture(address: str) -> str:
    return segno.make_qr(address).png_data_uri(scale=12)
