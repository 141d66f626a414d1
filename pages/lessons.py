"""The lessons, and the question of the one that is under way."""

from pathlib import Path

import streamlit as st

from gatelab.engine.messages import GatelabError, _
from gatelab.ui.lessons.files import Place, find_place, lesson_files, read_lesson, said
from gatelab.ui.lessons.steps import finished, open_step
from gatelab.ui.session import no_markdown, session
from gatelab.ui.sharing import projector_switch

COLUMNS = 4
COLOURS = ("blue", "green", "orange", "violet")
STYLE = """<style>
[data-testid="stMain"] :is(p, h3) { word-break: keep-all; }
[class*="st-key-answer"] button { justify-content: start; padding: 0.8rem 1.1rem; }
[class*="st-key-answer"] button * { justify-content: start; text-align: left; font-size: 1.1rem; }
</style>"""

options = session().options


def go_to(place: Place) -> None:
    options["lesson"] = str(place)


def leave() -> None:
    options.pop("lesson", None)


def question(place: Place) -> None:
    count = len(place.lesson.steps)
    where = _("question {number} of {count}", number=place.number, count=count)
    st.space()
    st.progress(place.number / count, no_markdown(f"{said(place.lesson.title)} · {where}"))
    st.subheader(no_markdown(said(place.step.question)), anchor=False)
    st.caption(_("Predict first. The real page then opens, and your own run gives the answer."))
    for guess, answer in enumerate(place.step.answers, 1):
        if st.button(no_markdown(said(answer.text)), key=f"answer{guess}", width="stretch"):
            open_step(place._replace(guess=guess))
    st.button(_("All lessons"), type="tertiary", on_click=leave)


def contents() -> None:
    st.subheader(_("Predict, train, and see who was right"), anchor=False)
    for k, (name, path) in enumerate(lesson_files().items()):
        if k % COLUMNS == 0:
            columns = st.columns(COLUMNS)
        with columns[k % COLUMNS].container(border=True, height="stretch"):
            lesson_card(k + 1, name, path)
        if k % COLUMNS == COLUMNS - 1:
            st.space("xxsmall")


def lesson_card(number: int, name: str, path: Path) -> None:
    try:
        lesson = read_lesson(path)
    except GatelabError as error:
        st.error(no_markdown(error))
        return
    done, colour = name in finished(), COLOURS[(number - 1) % len(COLOURS)]
    heading = f":{colour}[{number}{' ✓' * done}]&ensp;{no_markdown(said(lesson.title))}"
    st.markdown(f"##### {heading}", anchors=False)
    st.markdown(no_markdown(said(lesson.about)))
    st.space("stretch")
    st.button(
        _("Start ({minutes} min)", minutes=lesson.minutes),
        key=f"start.{name}",
        type="secondary" if done else "primary",
        on_click=go_to,
        args=(Place(name, lesson, 1),),
    )


st.html(STYLE)
with st.sidebar:
    projector_switch()
session().query = {}
try:
    under_way = find_place(options.get("lesson", ""))
    if "lesson" in options and not under_way:
        raise GatelabError(_("The link names a lesson or a question that does not exist."))
except GatelabError as error:
    st.error(no_markdown(error))
    under_way = None
    del options["lesson"]
st.query_params.from_dict(options)
if under_way:
    with st.container(horizontal_alignment="center"), st.container(width=760):
        question(under_way)
else:
    contents()
