"""What one browser tab remembers from one run of the script to the next."""

import re
import secrets
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import streamlit as st

from gatelab.engine.messages import LANGUAGES, _
from gatelab.ui.choice import Choice
from gatelab.ui.link import SESSION_OPTIONS
from gatelab.ui.recipes import call_on_files
from gatelab.ui.server.gateway import COOKIE
from gatelab.ui.server.helpers import Waiting
from gatelab.ui.server.notices import in_line
from gatelab.ui.server.registry import REGISTRY
from gatelab.ui.server.viewers import Browser, Viewer


@dataclass
class PageState:
    choice: Choice
    token: str = ""  # of its viewer. Only the registry holds viewers, so that it can free them.
    actions: list[dict[str, Any]] = field(default_factory=list)  # for that viewer, once
    awaiting_file: list[dict[str, Any]] = field(default_factory=list)  # once a lost file is back

    @property
    def viewer(self) -> Viewer | None:
        return REGISTRY.viewers.get(self.token)

    def change(self, changes: dict[str, Any]) -> None:
        """A setting for all, such as "lr", takes the place of a contestant's own "2.lr"."""
        old = self.choice.changes
        kept = {key: old[key] for key in old if key.partition(".")[2] not in changes}
        self.choice = replace(self.choice, changes=kept | changes)


@dataclass
class Session:
    name: str
    query: dict[str, str]  # of the link that it was opened with, until a page has read it
    pages: dict[str, PageState] = field(default_factory=dict)
    options: dict[str, str] = field(default_factory=dict)
    offered: dict[str, str] = field(default_factory=dict)  # the page's controls, and their titles
    key: str = field(default_factory=secrets.token_hex)  # by which the page tells a new session

    @property
    def browser(self) -> Browser:
        return REGISTRY.browser(self.name)

    @property
    def language(self) -> str:
        """As switched, or else the browser's."""
        wanted = self.options.get("lang") or (st.context.locale or "en")[:2].lower()
        return wanted if wanted in LANGUAGES else "en"

    def shows(self, control: str, title: str = "") -> bool:
        self.offered[control] = title or self.offered.get(control, "")
        return control not in self.options.get("hide", "").split(",")

    def offload(self, function: Callable[..., Any], *arguments: Any, key: Hashable = None) -> Any:
        """The result of a call in a helper process, where an Upload arrives as a Source.

        With a key, a call that a click has interrupted is taken up again by the next run.
        """
        with patience() as waiting:
            call = partial(call_on_files, function, *arguments)
            return REGISTRY.offload(self.browser, waiting, key or object(), call)


def session() -> Session:
    if "session" not in st.session_state:
        cookie = st.context.cookies.get(COOKIE)
        name = cookie if isinstance(cookie, str) and cookie else secrets.token_urlsafe(24)
        query = st.query_params.to_dict()
        options = {key: query[key] for key in SESSION_OPTIONS if query.get(key)}
        st.session_state.session = opened = Session(name, query, options=options)
        opened.browser.language = options.get("lang", opened.browser.language)
        if opened.browser.language:
            options["lang"] = opened.browser.language
    return st.session_state.session


@contextmanager
def patience() -> Iterator[Waiting]:
    """Says why the script waits. Each word from it also lets a click interrupt the wait."""
    box = st.empty()

    def waiting(place: int) -> None:
        box.info(in_line(place) if place else _("Preparing the data…"))

    try:
        yield waiting
    finally:
        box.empty()


def no_markdown(text: object) -> str:
    """Streamlit reads labels and messages as Markdown; this makes any text stay text."""
    # An unseen word joiner keeps addresses from becoming links, and :names: from becoming icons.
    apart = re.sub(
        r"(?i)(www(?=\.)|:(?=[/a-z+-])|@)", "\\1\N{WORD JOINER}", " ".join(str(text).split())
    )
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", apart)
