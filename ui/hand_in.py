"""Handing work in: the learner's name and written answer, and the report that carries them."""

import re
import unicodedata
from contextlib import suppress
from datetime import date

import streamlit as st

from gatelab.engine.messages import GatelabError, _
from gatelab.ui.lessons import views
from gatelab.ui.lessons.files import Place, lesson_files, places_of, said
from gatelab.ui.lessons.notebook import MAX_ANSWER, MAX_NAME, Entry, Notebook, Writing
from gatelab.ui.lessons.steps import errors_shown, notebook
from gatelab.ui.live.html import Html, join, tag
from gatelab.ui.report import Cover
from gatelab.ui.widgets import keep_in_step

NAME_IN_FILE = 50  # characters. Even of four bytes each, they fit any file system.


def ask_for_writing() -> Writing:
    @errors_shown()
    def keep() -> None:
        notebook().write(Writing(st.session_state.report_name, st.session_state.report_answer))

    kept = notebook().writing()
    keep_in_step("report_name", kept.name)
    keep_in_step("report_answer", kept.answer)
    st.text_input(_("Your name"), max_chars=MAX_NAME, key="report_name", on_change=keep)
    st.text_area(_("What did you find?"), max_chars=MAX_ANSWER, key="report_answer", on_change=keep)
    return kept


def file_name(writing: Writing, subject: str) -> str:
    """Named after the learner, without the signs that some file system refuses."""
    name = unicodedata.normalize("NFC", writing.name)
    kept = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in name)
    return re.sub(r"\s+", "-", f"{kept[:NAME_IN_FILE]} {subject}".strip()) + ".html"


def cover(book: Notebook) -> Cover:
    name, answer = book.writing()
    places = []
    for lesson in lesson_files():
        with suppress(GatelabError):  # the Lessons page shows a file's fault
            places += places_of(lesson)
    answered = [_answered(*pair) for pair in book.entries(places)]
    content = join(
        tag("p", date.today().isoformat()),
        answered and [tag("h2", _("Predictions and results")), answered],
        answer.strip() and [tag("h2", _("What did you find?")), tag("p", answer, cls="written")],
    )
    title = _("gatelab report by {name}", name=name) if name.strip() else _("gatelab report")
    return Cover(title, content)


def _answered(place: Place, entry: Entry) -> Html:
    result = entry.result and views.outcome(place, entry.guess, entry.result)
    return tag(
        "section",
        tag("p", views.where(place), cls="where"),
        tag("p", said(place.step.question)),
        tag("p", views.prediction(place, entry.guess)),
        result or tag("p", _("The run was not finished.")),
        cls="lesson-text answered-question",
    )
