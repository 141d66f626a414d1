"""A student's screen in a class: one small page, which asks every second what to show."""

from functools import cache

import streamlit as st
from cachetools import LRUCache, cached
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from gatelab.engine.messages import LANGUAGES, GatelabError, _, reader_language
from gatelab.ui.lessons import views
from gatelab.ui.lessons.classes import Round, Stage, find_class, vote, vote_of
from gatelab.ui.live.assets import static
from gatelab.ui.live.html import Html, join, tag, warning
from gatelab.ui.server.gateway import COOKIE

FRESH = {"Cache-Control": "no-store"}


class JoinPage:
    """Serves the page at /join, an address that is short enough to type."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.path = f"/{st.get_option('server.baseUrlPath').strip('/')}/join".replace("//", "/")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["path"] == self.path:
            language = _set_language(Request(scope))
            await HTMLResponse(_page(language), headers=FRESH)(scope, receive, send)
        else:
            await self.app(scope, receive, send)


async def screen(request: Request) -> Response:
    """What a phone should show now. A POST votes first, for `answer` in `round`.

    Its queries take a tenth of a millisecond, less than handing them to a thread would.
    """
    _set_language(request)
    try:
        status, content = _screen(request)
    except GatelabError as error:  # the database failed, so the phone should try again
        status, content = 503, warning(error)
    return HTMLResponse(content, status, FRESH)


def _screen(request: Request) -> tuple[int, Html]:
    given, browser = request.query_params, request.cookies.get(COOKIE)
    if not (code := given.get("code")):
        return 200, _code_form()
    if not (joined := find_class(code)):
        return 404, join(warning(_("No class has this code. Check the projector.")), _code_form())
    if joined.ended:
        return 200, join(tag("h2", _("The class has ended. Thank you!")), _code_form())
    if not browser:
        return 403, warning(_("Allow cookies for this page and reload it, so that you can vote."))
    if not (asked := joined.round):
        return 200, join(
            tag("h2", _("You have joined.")), tag("p", _("Wait for the first question."))
        )
    if request.method != "POST":
        return 200, _question(asked, vote_of(asked, browser))
    numbers = {str(k): k for k, _answer in enumerate(asked.place.step.answers, 1)}
    answer = numbers.get(given.get("answer", ""))
    if is_current := answer and given.get("round") == asked.id:
        vote(asked, browser, answer)
    mine = vote_of(asked, browser)
    if is_current and mine == answer:
        return 200, _question(asked, mine)
    refusal = _("That vote was not counted: the voting had closed, or the class is full.")
    return 409, join(warning(refusal), _question(asked, mine))


@cached(LRUCache(256), lambda asked, mine: (asked.state, mine, reader_language.get()))
def _question(asked: Round, mine: int | None) -> Html:
    """Drawn once for all who gave the same answer."""
    place = asked.place
    if asked.stage == Stage.VOTING:
        return join(views.introduction(place), views.question(place), _ballot(asked, mine))
    result = asked.result if asked.stage == Stage.REVEALED else None
    return join(
        tag("p", views.where(place), cls="where"),
        views.question(place),
        tag("p", views.prediction(place, mine) if mine else _("The voting has closed.")),
        views.tally(place, asked.tally, result.right if result else None),
        asked.stage == Stage.RUN and tag("p", tag("b", _("Watch the run on the projector."))),
        result and views.outcome(place, mine, result),
    )


def _ballot(asked: Round, mine: int | None) -> Html:
    buttons = [
        tag(
            "button",
            asked.place.answer(k),
            id=f"answer{k}",
            data_vote=f"round={asked.id}&answer={k}",
            aria_pressed=str(k == mine).lower(),
        )
        for k, _answer in enumerate(asked.place.step.answers, 1)
    ]
    counted = _("Your vote is counted. You can change it until the voting closes.")
    return join(buttons, tag("p", counted if mine else _("Votes are anonymous."), role="status"))


def _code_form() -> Html:
    box = tag("input", name="code", inputmode="numeric", autocomplete="off", required=True)
    return tag("form", tag("label", _("Class code"), box), tag("button", _("Join")))


def _set_language(request: Request) -> str:
    wanted = request.query_params.get("lang") or request.headers.get("accept-language", "")
    language = wanted[:2].lower() if wanted[:2].lower() in LANGUAGES else "en"
    reader_language.set(language)
    return language


@cache
def _page(language: str) -> str:
    switches = [tag("button", name, data_language=key, lang=key) for key, name in LANGUAGES.items()]
    offline = _("The server does not answer. Trying again…")
    page = tag(
        "html",
        Html('<meta charset="utf-8"><meta name="viewport" content="width=device-width">'),
        Html('<link rel="icon" href="data:,">'),
        tag("title", "gatelab"),
        tag("style", Html(static("lesson.css", "phone.css"))),
        tag("header", tag("h1", "gatelab"), switches),
        tag("p", offline, id="offline", cls="warning", role="alert", hidden=True),
        tag("main", cls="lesson-text"),
        tag("script", Html(static("phone.js"))),
        lang=language,
    )
    return f"<!doctype html>{page}"
