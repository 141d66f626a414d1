"""The lesson's strip above a real page: the prediction, and then what the run did."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from gatelab.engine.messages import GatelabError, _
from gatelab.ui.lessons import views
from gatelab.ui.lessons.classes import Round, Stage
from gatelab.ui.lessons.files import Place, find_place, said
from gatelab.ui.lessons.notebook import Entry
from gatelab.ui.lessons.projector import ask_the_class
from gatelab.ui.lessons.results import Result, is_asked_about, measure
from gatelab.ui.lessons.steps import (
    add_style,
    ask_alone,
    errors_shown,
    notebook,
    open_question,
    open_run,
    teacher,
    write,
)
from gatelab.ui.live.assets import static
from gatelab.ui.live.controls import Panel
from gatelab.ui.live.html import join, tag
from gatelab.ui.navigation import page_of
from gatelab.ui.server.registry import REGISTRY
from gatelab.ui.server.viewers import Viewer
from gatelab.ui.session import patience, session


def with_lesson(board: Panel) -> Panel:
    """Marks the end of the run, for run-watcher.js."""
    return lambda scene: join(board(scene), scene.at_end and tag("i", data_run_ended=True))


def lesson_strip(viewer: Viewer) -> bool:
    """Returns whether the run may be shown: it would give away a question that is still open."""
    options = session().options
    if "lesson" in st.query_params:  # as after the browser's Back
        options["lesson"] = st.query_params["lesson"]
    with errors_shown():
        if place := find_place(options.get("lesson", "")):
            options["lesson"] = str(place)
            with st.container():
                add_style()
                return _lesson(place, viewer)
    return True


def _lesson(place: Place, viewer: Viewer) -> bool:
    led = teacher().open_class()
    if led and led.round and str(led.round.place) == str(place):
        if led.round.stage < Stage.RUN:
            ask_the_class(led, led.round)
            return False
        with _strip():
            _for_the_class(led.round, viewer)
            _leave_button()
    elif entry := notebook().entry(place) or _ask(place):
        with _strip():
            if entry.result:
                write(views.outcome(place, entry.guess, entry.result))
                _onward(place)
            else:
                guess = views.prediction(place, entry.guess)
                _await_result(place, viewer, guess, partial(notebook().record, place))
            _leave_button()
    else:
        _leave_button()
        return False
    return True


def _ask(place: Place) -> Entry | None:
    """An answer takes the question away at once. A rerun would cost a full hall dearly."""
    question = st.empty()
    with question.container():
        if not ask_alone(place):
            return None
    question.empty()
    return notebook().entry(place)


def _for_the_class(asked: Round, viewer: Viewer) -> None:
    place, result = asked.place, asked.result
    if not result:
        _await_result(place, viewer, "", partial(teacher().record, asked))
    elif asked.stage == Stage.RUN:
        write(tag("p", said(place.step.question)), views.tally(place, asked.tally))
        if st.button(_("Show who was right"), type="primary"):
            teacher().advance(asked, Stage.REVEALED)
            st.rerun()
    else:
        right = asked.tally[result.right - 1] if result.right else 0
        score = _("{right:,} of {count:,} were right.", right=right, count=sum(asked.tally))
        sentences = tag("p", tag("b", score), " ", views.reasons(place.step, result))
        write(sentences, views.tally(place, asked.tally, result.right))
        _onward(place)


def _await_result(place: Place, viewer: Viewer, guess: str, keep: Callable[[Result], None]) -> None:
    step, question = place.step, f"{said(place.step.question)} {guess} "
    if viewer.page != page_of(viewer.choice.preset) or not is_asked_about(viewer.choice, step):
        write(tag("p", question, tag("b", _("The question is about other settings than these."))))
        if st.button(_("Use the question's settings"), type="primary"):
            open_run(place)
    elif step.train and not viewer.at_end:
        write(tag("p", question, tag("b", _("Press Train, and let the run finish."))))
        watcher = st.components.v2.component("run-watcher", js=static("run-watcher.js"))
        watcher(key="run-watcher", on_ended_change=lambda: None)
    else:
        try:
            with patience() as waiting:
                keep(REGISTRY.read_scene(viewer, str(place), partial(measure, step=step), waiting))
            st.rerun()
        except GatelabError as error:  # a teacher's own lesson may ask what its run cannot tell
            write(tag("p", str(error)))
            _onward(place)


def _strip() -> st.delta_generator.DeltaGenerator:
    return st.container(key="lesson", horizontal=True, vertical_alignment="center")


def _onward(place: Place) -> None:
    if st.button(_("Finish the lesson") if place.is_last else _("Next question"), type="primary"):
        open_question(place.following())


def _leave_button() -> None:
    def leave() -> None:
        session().options.pop("lesson", None)
        st.query_params.pop("lesson", None)

    st.button(_("Leave the lesson"), type="tertiary", on_click=leave)
