"""A page's sidebar, and the viewer that its choices lead to."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple

import streamlit as st

from gatelab.engine.messages import GatelabError, _
from gatelab.engine.presets import PRESETS, Preset
from gatelab.engine.settings import SettingError
from gatelab.ui import sharing, uploads
from gatelab.ui.choice import Choice
from gatelab.ui.lessons.banner import lesson_strip, with_lesson
from gatelab.ui.live.component import mount
from gatelab.ui.live.controls import Panel
from gatelab.ui.navigation import PAGES
from gatelab.ui.opening import opening_state, plain_choice
from gatelab.ui.own_cells import follow_own_cells
from gatelab.ui.server import downloads
from gatelab.ui.server.registry import REGISTRY
from gatelab.ui.server.viewers import Viewer
from gatelab.ui.session import no_markdown, patience, session
from gatelab.ui.widgets import keep_in_step, setting_widget

TRAINING = (
    "optimizer",
    "batch",
    "steps",
    "decay",
    "clip",
    "clip_by",
    "forget_bias",
    "init",
    "seed",
)
Plan = Callable[[Choice], tuple[Sequence[Any], Sequence[Any]]]  # the settings of jobs and extras


class File(NamedTuple):
    label: str  # of its button
    name: str
    make: Callable[[Any], bytes]  # from the run


class Sidebar:
    def __init__(self, page: str) -> None:
        self.page, self.session = page, session()
        self.messages = st.container()
        self._wanted: File | None = None
        self.session.offered.clear()
        if page not in self.session.pages:
            self.session.pages[page] = opening_state(self.session, page, self.complain)
        self.state = self.session.pages[page]
        follow_own_cells(self.state)
        with st.sidebar:
            self._preset_widget()

    @property
    def preset(self) -> Preset:
        return PRESETS[self.state.choice.preset]

    def settings(self, *names: str, fold: str = "") -> None:
        """Widgets for those of the settings that the preset uses, under a heading that folds."""
        if shown := self._shown(names):
            with st.sidebar.expander(fold) if fold else st.sidebar:
                for name in shown:
                    self.widget(name)

    def form(self, button: str, *names: str, tab: str, file: File) -> None:
        """Settings that take effect together and open a tab, and a file of the run that they give.

        The download submits them too, so that the file never lags behind what is typed.
        """

        def submit() -> None:
            self._read_widgets(*shown)
            self.state.actions.append({"tab": tab})

        shown = self._shown(names)
        with st.form(self._key("form"), border=False):
            for name in shown:
                setting_widget(self.preset, name, self.value(name), self._key(name), None)
            if shown:
                st.form_submit_button(button, on_click=submit, width="stretch")
            if st.form_submit_button(file.label, on_click=submit, width="stretch"):
                self._wanted = file

    def widget(self, key: str, usual: Any = None) -> None:
        """One setting. A key like "2.cell" is the second contestant's, and is `usual` at first."""
        name = key.rpartition(".")[2]
        on_change = partial(self._read_widgets, key)
        setting_widget(self.preset, name, self.value(key, usual), self._key(key), on_change)

    def value(self, key: str, usual: Any = None) -> Any:
        changes, name = self.state.choice.changes, key.rpartition(".")[2]
        usual = getattr(_usual_settings(self.preset.name), name) if usual is None else usual
        return changes.get(key, changes.get(name, usual))

    def rival_switch(self, label: str, about: str, key: str, value: str, tab: str) -> None:
        """Adds a second run, whose setting `key` has that value, and opens a tab on the two."""

        def switched() -> None:
            changes = {name: old for name, old in self.state.choice.changes.items() if name != key}
            if st.session_state[switch]:
                changes[key] = value
                self.state.actions.append({"tab": tab})
            self.state.choice = replace(self.state.choice, changes=changes)

        switch = f"{self.page}.compare"
        keep_in_step(switch, key in self.state.choice.changes)
        st.sidebar.toggle(label, key=switch, help=about, on_change=switched)

    def files(self, test: bool = False, paste: bool = False) -> None:
        """Lets the user bring their own data, where the preset can read it."""
        if self.preset.task.takes_files and self.session.shows("files"):
            uploads.own_data(self.state, test, paste)

    def show(self, board: Panel, plan: Plan | None = None) -> None:
        """The live panel. Where the choice is refused, the run in hand stays."""
        try:
            self._open_viewer(board, plan)
        except GatelabError as error:
            self.complain(error.by_title if isinstance(error, SettingError) else error)
            if in_hand := self.state.viewer:
                undo = partial(setattr, self.state, "choice", in_hand.choice)
                self.messages.button(_("Undo, and go on with the run in hand"), on_click=undo)
            elif self.state.choice != Choice(self.preset.name):  # as after a link that asks much
                self.state.choice = Choice(self.preset.name)
                self.show(board, plan)
                return
        if viewer := self.state.viewer:
            if (file := self._wanted) and viewer.choice == self.state.choice:  # not if refused
                downloads.start(viewer, file.name, lambda alone: file.make(alone.jobs[0].run))
            sharing.sidebar_foot(self.state, viewer, self.complain)
            language, options = self.session.language, dict(self.session.options)
            actions, self.state.actions = self.state.actions, []
            board = with_lesson(board)
            REGISTRY.update(viewer, actions, board=board, language=language, options=options)
            if lesson_strip(viewer):
                mount(viewer.token, language, options, viewer.download and viewer.download.key)

    def complain(self, message: object) -> None:
        self.messages.error(no_markdown(message))

    def _open_viewer(self, board: Panel, plan: Plan | None) -> None:
        state, choice, old = self.state, self.state.choice, self.state.viewer
        if old and old.choice == choice:
            return
        if state.token and not old:
            self.messages.info(_("You were away, so your run was freed. Train gives it again."))
        viewer = Viewer(self.session.browser, self.page, choice, with_lesson(board))
        with self.messages, patience() as waiting:
            REGISTRY.open(viewer, plan(choice) if plan else ([choice.settings()], []), old, waiting)
            state.token = viewer.token

    def _preset_widget(self) -> None:
        def choose() -> None:
            """A preset that was used before comes back with its settings and its file."""
            name = st.session_state[key]
            used = (choice for choice in self.session.browser.choices if choice.preset == name)
            self.state.choice = next(used, plain_choice(name, self.session.language))

        def reset() -> None:
            self.state.choice = replace(self.state.choice, changes=plain.changes)

        key = self._key("preset")
        if self.session.shows("preset"):
            keep_in_step(key, self.preset.name)
            titles = {name: _(PRESETS[name].title) for name in PAGES[self.page].presets}
            about = _("A task, with settings that suit it.")
            st.selectbox(
                _("Preset"),
                titles,
                format_func=titles.__getitem__,
                key=key,
                help=about,
                on_change=choose,
            )
        st.caption(_(self.preset.about))
        plain = plain_choice(self.preset.name, self.session.language)
        place = st.empty()  # always there, or the folds below would move and close
        if self.state.choice.changes != plain.changes and "hide" not in self.session.options:
            place.button(_("Back to the preset's settings"), type="tertiary", on_click=reset)

    def _shown(self, names: Sequence[str]) -> list[str]:
        return [name for name in names if self.preset.uses(name) and self.session.shows(name)]

    def _key(self, key: str) -> str:
        return f"{self.page}.{self.session.language}.{key}"

    def _read_widgets(self, *keys: str) -> None:
        self.state.change({key: st.session_state[self._key(key)] for key in keys})


@cache
def _usual_settings(preset: str) -> Any:
    return PRESETS[preset].settings()
