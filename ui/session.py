"""What one browser tab remembers from one run of the script to the next."""

import re
import secrets
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from gatelab.engine.messages import LANGUAGES
from gatelab.engine.run import Run
from gatelab.ui.choice import Choice
from gatelab.ui.link import SESSION_OPTIONS
from gatelab.ui.server.gateway import COOKIE
from gatelab.ui.server.registry import REGISTRY
from gatelab.ui.server.viewers import Browser, Viewer


@dataclass
class PageState:
    choice: Choice
    token: str = ""  # of its viewer. Only the registry holds viewers, so that it can free them.
    actions: list[dict[str, Any]] = field(default_factory=list)  # for that viewer, once
    loaded: Run | None = None  # to give a viewer, once

    @property
    def viewer(self) -> Viewer | None:
        return REGISTRY.viewers.get(self.token)

    def change(self, changes: dict[str, Any]) -> None:
        self.choice = replace(self.choice, changes=self.choice.changes | changes)


@dataclass
class Session:
    name: str
    query: dict[str, str]  # of the link that it was opened with, until a page has read it
    pages: dict[str, PageState] = field(default_factory=dict)
    options: dict[str, str] = field(default_factory=dict)

    @property
    def browser(self) -> Browser:
        return REGISTRY.browser(self.name)

    @property
    def language(self) -> str:
        """As switched, or else the browser's."""
        wanted = self.browser.language or (st.context.locale or "en")[:2].lower()
        return wanted if wanted in LANGUAGES else "en"

    def shows(self, control: str) -> bool:
        return control not in self.options.get("hide", "").split(",")


def session() -> Session:
    if "session" not in st.session_state:
        cookie = st.context.cookies.get(COOKIE)
        name = cookie if isinstance(cookie, str) and cookie else secrets.token_urlsafe(24)
        query = st.query_params.to_dict()
        options = {key: query[key] for key in SESSION_OPTIONS if query.get(key)}
        st.session_state.session = opened = Session(name, query, options=options)
        opened.browser.language = query.get("lang", opened.browser.language)
    return st.session_state.session


def no_markdown(text: object) -> str:
    """Streamlit reads labels and messages as Markdown; this makes any text stay text."""
    # An unseen word joiner keeps addresses from becoming links, and :names: from becoming icons.
    apart = re.sub(
        r"(?i)(www(?=\.)|:(?=[/a-z+-])|@)", "\\1\N{WORD JOINER}", " ".join(str(text).split())
    )
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", apart)
