"""Moving through a lesson: from a question to its real page, and on to the next question."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from gatelab.engine.messages import GatelabError, _
from gatelab.ui.lessons import views
from gatelab.ui.lessons.classes import Teacher
from gatelab.ui.lessons.files import Place
from gatelab.ui.lessons.notebook import Notebook
from gatelab.ui.live.assets import static
from gatelab.ui.live.html import tag
from gatelab.ui.navigation import page_file, page_of
from gatelab.ui.session import PageState, no_markdown, session


def notebook() -> Notebook:
    return Notebook(session().name)


def teacher() -> Teacher:
    return Teacher(session().name)


@contextmanager
def errors_shown() -> Iterator[None]:
    """A faulty lesson file or a full disk spoils this part of the page, and no other."""
    try:
        yield
    except GatelabError as error:
        st.error(no_markdown(error))


def add_style() -> None:
    st.html(f"<style>{static('lesson.css', 'lesson-page.css')}</style>")


def write(*content: object) -> None:
    st.html(tag("div", *content, cls="lesson-text"))


def ask_alone(place: Place) -> bool:
    """Explains and asks. True once the learner has clicked an answer."""
    with st.container(horizontal_alignment="center"), st.container(width=800, key="question"):
        write(views.introduction(place), views.question(place))
        if entry := notebook().entry(place):
            write(views.prediction(place, entry.guess))
            return st.button(_("Go to the run"), type="primary")
        for guess, _answer in enumerate(place.step.answers, 1):
            if st.button(no_markdown(place.answer(guess)), key=f"answer{guess}", width="stretch"):
                notebook().predict(place, guess)
                return True
        st.caption(_("Predict first. The real page then opens, and your own run gives the answer."))
    return False


def open_run(place: Place, from_start: bool = False) -> None:
    """The question's page. A run with the same settings is kept, trained as it is."""
    choice, view, _options = place.step.opens()
    page = page_of(choice.preset)
    state = session().pages.setdefault(page, PageState(choice))
    state.choice = choice
    rewind = {"place": 0} if from_start or not place.step.train else {}
    state.actions.append({"view": view, **rewind})
    _go_to(page, place)


def open_question(place: Place | None) -> None:
    """Or the list of lessons. Where this browser leads a class, the phones follow."""
    if place:
        teacher().ask(place)
    _go_to("lessons", place)


def _go_to(page: str, place: Place | None) -> None:
    options = session().options
    options.pop("lesson", None)
    options |= {"lesson": str(place)} if place else {}
    st.switch_page(page_file(page), query_params=options)
