"""What the teacher of a class shows the room: how to join, the question, and the votes."""

import time
from urllib.parse import urljoin

import streamlit as st

from gatelab.engine.messages import _, reader_language
from gatelab.engine.spreadsheets import csv_file
from gatelab.ui.handing_out import page_address, qr_code
from gatelab.ui.lessons import views
from gatelab.ui.lessons.classes import Class, Round, Stage, count_votes
from gatelab.ui.lessons.files import said
from gatelab.ui.lessons.steps import open_run, teacher, write
from gatelab.ui.live.html import tag

COUNT_SECONDS = 0.25


def invitation(led: Class, wide: bool = False) -> None:
    join_page = urljoin(page_address(), "join")
    picture, words = (
        st.columns([1, 2], vertical_alignment="center") if wide else [st.container()] * 2
    )
    with picture:
        qr_code(f"{join_page}?code={led.code}")
    with words:
        write(
            tag("p", _("Scan the code, or open {address} and type:", address=join_page)),
            tag("p", f"{led.code[:3]} {led.code[3:]}", cls="class-code"),
        )


def ask_the_class(led: Class, asked: Round) -> None:
    place = asked.place
    left, right = st.container(key="question").columns([3, 1], gap="medium")
    with left:
        answers = [tag("li", said(answer.text)) for answer in place.step.answers]
        is_open = asked.stage == Stage.VOTING
        below = tag("ul", answers) if is_open else views.tally(place, asked.tally)
        write(views.introduction(place), views.question(place), below)
    with right:
        invitation(led)
    with left, st.container(horizontal=True, vertical_alignment="center"):
        if is_open:
            if st.button(_("Show the tally"), type="primary"):
                teacher().advance(asked, Stage.TALLY)
                st.rerun()
            _answered(asked, reader_language.get())
        elif st.button(_("Go to the run"), type="primary"):
            teacher().advance(asked, Stage.RUN)
            open_run(place, from_start=asked.stage == Stage.TALLY)


def tallies_button(led: Class, label: str) -> None:
    language = reader_language.get()

    def make() -> bytes:
        reader_language.set(language)  # Streamlit calls this from a thread of its own
        return tallies(led)

    name = f"class-{day_of(led)}-{led.code}.csv"
    st.download_button(label, make, name, "text/csv", key=name, on_click="ignore")


def day_of(led: Class) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(led.started))


def tallies(led: Class) -> bytes:
    """A row for each answer to each question that was asked."""
    rows = []
    for k, asked in enumerate(led.rounds(), 1):
        place, result = asked.place, asked.result if asked.stage == Stage.REVEALED else None
        about = k, said(place.title), place.number, said(place.step.question)
        for number, votes in enumerate(asked.tally or count_votes(asked), 1):
            right = int(number == result.right) if result else None
            rows.append((*about, place.answer(number), votes, right))
    return csv_file(["round", "lesson", "number", "question", "answer", "votes", "right"], rows)


@st.fragment(run_every=COUNT_SECONDS)
def _answered(asked: Round, language: str) -> None:
    reader_language.set(language)  # a fragment reruns without the main script
    count = _("Answered: {count:,}", count=sum(count_votes(asked)))
    write(tag("p", count, cls="answered"))
