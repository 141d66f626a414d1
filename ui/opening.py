"""What a page opens with: the link's choice, or the run that this browser had there."""

from collections.abc import Callable
from typing import Any

from gatelab.engine.messages import GatelabError, _
from gatelab.engine.presets import PRESETS
from gatelab.ui import link
from gatelab.ui.choice import Choice
from gatelab.ui.navigation import PAGES
from gatelab.ui.server.registry import REGISTRY
from gatelab.ui.session import PageState, Session


def opening_state(session: Session, page: str, complain: Callable[[object], None]) -> PageState:
    query, session.query = session.query, {}
    plain = plain_choice(PAGES[page].presets[0], session.language)
    try:
        choice, view, options = link.parse(query, PAGES[page].presets)
        is_bare = "preset" not in query and not choice.changes
        for viewer in session.browser.viewers_on(page):
            same_data = viewer.choice.has_own_data == ("own" in options)
            if is_bare or (same_data and _all_settings(viewer.choice) == _all_settings(choice)):
                REGISTRY.admit(resumed := viewer.copy())
                return PageState(
                    viewer.choice, resumed.token, [view if is_bare else {"view": view}]
                )
    except GatelabError as error:
        complain(_("This link is damaged, so the page opens as usual. {why}", why=error))
        return PageState(plain)
    if "own" in options:
        complain(_("This link was made with a file, which links do not carry. Upload it."))
    return PageState(plain if is_bare else choice, actions=[{"view": view}])


def plain_choice(name: str, language: str) -> Choice:
    """A preset as it is, but with generated sentences in the reader's language."""
    preset = PRESETS[name]
    is_generated = not preset.task.takes_files or preset.settings().corpus == "toy"
    if preset.uses("language") and is_generated and language != "en":
        return Choice(name, {"language": language})
    return Choice(name)


def _all_settings(choice: Choice) -> tuple[Any, ...]:
    by_group = {key: link.as_text(value) for key, value in choice.changes.items() if "." in key}
    return choice.preset, choice.settings(), by_group
