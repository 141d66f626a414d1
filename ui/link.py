"""Links: a page's choice and view as a query string, and back. A link never names a file."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple
from urllib.parse import urlencode

from gatelab.engine.messages import GatelabError, _, listing, shorten
from gatelab.engine.presets import PRESETS
from gatelab.ui.choice import MAX_VIEW_KEYS, MAX_VIEW_TEXT, Choice, View

SESSION_OPTIONS = ("hide", "projector", "lesson", "done", "lang")  # kept from page to page
OPTIONS = (*SESSION_OPTIONS, "own", "at")
GROUPS = ("1", "2", "3")  # the contestants of a race
VIEW = "view."
FOREIGN = re.compile("utm_.*|fbclid|gclid|embed|embed_options")  # other sites add these to links


class Link(NamedTuple):
    choice: Choice
    view: View
    options: dict[str, str]


def address(choice: Choice, view: View, options: Mapping[str, str], step: int = 0) -> str:
    """With `step`, the run opens at that update."""
    changes = {key: as_text(value) for key, value in choice.changes.items()}
    own = {key: value for key, value in (("own", choice.own), ("at", step)) if value}
    viewed = {VIEW + key: value for key, value in view.items()}
    return urlencode({"preset": choice.preset, **changes, **own, **options, **viewed}, safe=",@:")


def as_text(value: Any) -> str:
    """A setting's value as one would type it."""
    return value if isinstance(value, str) else json.dumps(value)


def parse(query: Mapping[str, str], presets: Sequence[str]) -> Link:
    """Raises a GatelabError that says what is wrong with a damaged link."""
    values = {key: value for key, value in query.items() if not FOREIGN.fullmatch(key)}
    preset = values.pop("preset", presets[0])
    if preset not in presets:
        raise GatelabError(
            _(
                "This page has no preset “{name}”. Its presets are: {names}.",
                name=shorten(preset),
                names=listing(presets),
            )
        )
    options = {key: values.pop(key) for key in OPTIONS if key in values}
    view: View = {k.removeprefix(VIEW): values.pop(k) for k in list(values) if k.startswith(VIEW)}
    if len(view) > MAX_VIEW_KEYS or any(len(text) > MAX_VIEW_TEXT for text in query.values()):
        raise GatelabError(_("It is longer than any link that gatelab makes."))
    if not re.fullmatch("[0-9]{1,12}", options.get("at", "0")):
        raise GatelabError(_("“at” must be the number of an update, such as at=200."))
    return Link(Choice(preset, _typed(preset, values)), view, options)


def _typed(preset: str, values: dict[str, str]) -> dict[str, Any]:
    """The values as the settings hold them, checked against every limit."""
    changes = {}
    for key, text in values.items():
        group, _dot, name = key.partition(".")
        name = name if group in GROUPS else key
        if name == "embedding_size" and name in PRESETS[preset].unread:
            continue  # the links of 0.1.0 may have it where it does nothing
        changes[key] = getattr(PRESETS[preset].settings(**{name: text}), name)
    return changes
