"""Moving through a lesson: from a question to its real page, and on to the next question."""

import streamlit as st

from gatelab.ui.lessons.files import Place, find_place
from gatelab.ui.navigation import page_file, page_of
from gatelab.ui.session import PageState, session


def open_step(place: Place) -> None:
    """The learner has predicted. A run with the same settings is kept, trained as it is."""
    choice, view, _options = place.step.opens()
    page = page_of(choice.preset)
    state = session().pages.setdefault(page, PageState(choice))
    state.choice = choice
    state.actions.append({"view": view} if place.step.train else {"view": view, "place": 0})
    session().options["lesson"] = str(place)
    st.switch_page(page_file(page))


def finished() -> set[str]:
    """The names of the lessons that were taken to their end. The address keeps them."""
    return set(filter(None, session().options.get("done", "").split(",")))


def follow(asked: str | None) -> None:
    """Obey a button of the lesson's strip."""
    if asked not in ("next", "leave"):
        return
    options = session().options
    place = find_place(options.pop("lesson", ""))
    if asked == "leave":
        st.rerun()
    if place and place.is_last:
        options["done"] = ",".join(sorted({*finished(), place.name}))
    elif place:
        options["lesson"] = str(Place(place.name, place.lesson, place.number + 1))
    st.switch_page(page_file("lessons"))
