"""What a page opens with: the link's choice, or the run that this browser had there."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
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
    except GatelabError as error:
        complain(_("This link is damaged, so the page opens as usual. {why}", why=error))
        return PageState(plain)
    is_bare, own = "preset" not in query and not choice.changes, options.get("own", "")
    actions: list[dict[str, Any]] = [view if is_bare else {"view": view}]
    place = [{"at": int(options["at"])}] if "at" in options else []
    for viewer in session.browser.viewers_on(page):
        if is_bare or (viewer.choice.own == own and _is_same(viewer.choice, choice)):
            REGISTRY.admit(resumed := viewer.copy())
            return PageState(viewer.choice, resumed.token, actions + place)
    if own:
        had = (c for c in session.browser.choices if (c.preset, c.own) == (choice.preset, own))
        if with_files := next(had, None):
            return PageState(replace(with_files, changes=choice.changes), actions=actions + place)
        complain(
            _(
                "This run was made with a file that the server does not have. Links do not carry "
                "files, and the server forgets them when it restarts. Upload the file again."
            )
        )
        return PageState(choice, actions=actions, awaiting_file=actions + place)
    return PageState(plain if is_bare else choice, actions=actions + place)


def plain_choice(name: str, language: str) -> Choice:
    """A preset as it is, but with generated sentences in the reader's language."""
    preset = PRESETS[name]
    is_generated = not preset.task.takes_files or preset.settings().corpus == "toy"
    if preset.uses("language") and is_generated and language != "en":
        return Choice(name, {"language": language})
    return Choice(name)


def _is_same(one: Choice, other: Choice) -> bool:
    def whole(choice: Choice) -> tuple[Any, ...]:
        by_group = {k: link.as_text(value) for k, value in choice.changes.items() if "." in k}
        return choice.preset, choice.settings(), by_group

    with suppress(GatelabError):  # settings that are each right alone may not go together
        return whole(one) == whole(other)
    return False
