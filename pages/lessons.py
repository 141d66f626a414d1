"""The lessons, the question of the one that is under way, and the teacher's class."""

from pathlib import Path

import streamlit as st

from gatelab.engine.messages import GatelabError, _
from gatelab.ui.hand_in import ask_for_writing, cover, file_name
from gatelab.ui.lessons.classes import Class
from gatelab.ui.lessons.files import find_place, lesson_files, places_of, read_lesson, said
from gatelab.ui.lessons.projector import ask_the_class, day_of, invitation, tallies_button
from gatelab.ui.lessons.steps import (
    add_style,
    ask_alone,
    errors_shown,
    notebook,
    open_question,
    open_run,
    teacher,
)
from gatelab.ui.report import report
from gatelab.ui.session import no_markdown, session
from gatelab.ui.share import share_button
from gatelab.ui.sharing import projector_switch

COLUMNS = 4
COLOURS = ("blue", "green", "orange", "violet")

options = session().options


def question(named: str, led: Class | None) -> None:
    if not (place := find_place(named)):
        raise GatelabError(_("The link names a lesson or a question that does not exist."))
    options["lesson"] = str(place)
    if led and led.round and str(led.round.place) == str(place):
        ask_the_class(led, led.round)
    elif led and st.button(_("Ask the class this question"), type="primary"):
        open_question(place)
    elif ask_alone(place):
        open_run(place)
    if st.container(horizontal_alignment="center").button(_("All lessons"), type="tertiary"):
        open_question(None)


def contents(led: Class | None) -> None:
    if led:
        class_card(led)
    else:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader(_("Predict, train, and see who was right"), anchor=False)
            about = _("Students join on their phones and vote on each question.")
            if st.button(_("Start a class"), help=about):
                teacher().start()
                st.rerun()
    for k, (name, path) in enumerate(lesson_files().items()):
        if k % COLUMNS == 0:
            columns = st.columns(COLUMNS)
        with columns[k % COLUMNS].container(border=True, height="stretch"), errors_shown():
            lesson_card(k + 1, name, path, led)
        if k % COLUMNS == COLUMNS - 1:
            st.space("xxsmall")


def class_card(led: Class) -> None:
    with st.container(border=True, key="question"):
        invitation(led, wide=True)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(_("Start a lesson below, and the phones will follow."), width="stretch")
            if led.round and st.button(_("Back to the class's question")):
                st.query_params["lesson"] = str(led.round.place)
                st.rerun()
            if st.button(_("End the class")):
                teacher().end()
                st.rerun()


def lesson_card(number: int, name: str, path: Path, led: Class | None) -> None:
    lesson, places = read_lesson(path), places_of(name)
    entries = notebook().entries(places)
    seen = [place for place, entry in entries if entry.result]
    done = places[-1] in seen or name in options.get("done", "").split(",")  # as older links say
    colour = COLOURS[(number - 1) % len(COLOURS)]
    heading = f":{colour}[{number}{' ✓' * done}]&ensp;{no_markdown(said(lesson.title))}"
    st.markdown(f"##### {heading}", anchors=False)
    st.markdown(no_markdown(said(lesson.about)))
    st.space("stretch")
    is_begun = bool(entries) and not led
    with st.container(horizontal=True):
        if is_begun and not done and st.button(_("Continue"), f"continue.{name}", type="primary"):
            open_question(next(place for place in places if place not in seen))
        label = _("Start again") if is_begun else _("Start ({minutes} min)", minutes=lesson.minutes)
        if st.button(label, f"start.{name}", type="secondary" if done or is_begun else "primary"):
            if is_begun:
                notebook().start_again(name)
            open_question(places[0])


def sidebar(classes: list[Class]) -> None:
    if classes:
        st.caption(_("Download the tallies (CSV)"))
    for led in classes:
        tallies_button(led, _("Class {code}, {day}", code=led.code, day=day_of(led)))
    with st.expander(_("Report")):
        name = file_name(ask_for_writing(), "lessons")
        if st.button(_("Make the report"), width="stretch"):
            made = report(cover(notebook()))
            st.download_button(no_markdown(name), made, name, type="primary", on_click="ignore")
    share_button()
    projector_switch()
    with st.popover(_("Clear my answers"), type="tertiary"):
        st.caption(_("This deletes this browser's predictions, name and written answer."))
        st.button(_("Delete them"), on_click=notebook().clear)


add_style()
session().query = {}
options.pop("lesson", None)  # here the address decides, so that the browser's Back works
if "lesson" in st.query_params:
    with errors_shown():
        question(st.query_params["lesson"], teacher().open_class())
if "lesson" not in options:
    with errors_shown():
        contents(teacher().open_class())
if st.query_params.to_dict() != options:
    st.query_params.from_dict(options)
with st.sidebar, errors_shown():
    sidebar(teacher().classes())
