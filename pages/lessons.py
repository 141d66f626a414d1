"""The lessons, and the question of the one that is under way."""

from pathlib import Path

import streamlit as st

from gatelab.engine.messages import GatelabError, _
from gatelab.ui.lessons.files import Lesson, Place, find_place, lesson_files, read_lesson, said
from gatelab.ui.lessons.steps import open_step
from gatelab.ui.session import as_plain, session
from gatelab.ui.sharing import projector_switch

options = session().options


def go_to(place: Place) -> None:
    options["lesson"] = str(place)


def question(place: Place) -> None:
    count = _("question {number} of {count}", number=place.number, count=len(place.lesson.steps))
    st.caption(as_plain(f"{said(place.lesson.title)} · {count}"))
    st.subheader(as_plain(said(place.step.question)), anchor=False)
    st.write(_("Predict first. The real page then opens, and your own run gives the answer."))
    for guess, answer in enumerate(place.step.answers, 1):
        if st.button(as_plain(said(answer.text)), key=f"answer{guess}", width=640):
            open_step(place._replace(guess=guess))
    st.button(_("All lessons"), type="tertiary", on_click=options.pop, args=("lesson", None))


def contents() -> None:
    st.subheader(_("Predict, train, and see who was right"), anchor=False)
    files = list(lesson_files().items())
    for first in range(0, len(files), 4):
        for column, (name, path) in zip(st.columns(4), files[first : first + 4]):
            with column.container(border=True, height="stretch"):
                lesson_card(name, path)


def lesson_card(name: str, path: Path) -> None:
    try:
        lesson: Lesson = read_lesson(path)
    except GatelabError as error:
        st.error(as_plain(error))
        return
    st.markdown(f"**{as_plain(said(lesson.title))}**")
    st.markdown(as_plain(said(lesson.about)))
    st.space("stretch")
    label = _("Start ({minutes} min)", minutes=lesson.minutes)
    st.button(label, key=f"start.{name}", on_click=go_to, args=(Place(name, lesson, 1),))


with st.sidebar:
    projector_switch()
session().query = {}
try:
    under_way = find_place(options.get("lesson", ""))
    if "lesson" in options and not under_way:
        raise GatelabError(_("The link names a lesson or a question that does not exist."))
except GatelabError as error:
    st.error(as_plain(error))
    under_way = None
    del options["lesson"]
st.query_params.from_dict(options)
if under_way:
    question(under_way)
else:
    contents()
