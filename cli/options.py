"""Options that several commands share."""

from typing import Any

from gatelab.engine.cells.own import from_path
from gatelab.engine.messages import GatelabError, _, shorten

DIVERGED, BAD_INPUT, INTERRUPTED = 1, 2, 130  # exit codes


def parse_assignments(pairs: list[str]) -> dict[str, str]:
    """["hidden=8"] becomes {"hidden": "8"}; the settings check the values."""
    values = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals:
            raise GatelabError(
                _("Cannot read “{text}”. Write KEY=VALUE, like hidden=8.", text=shorten(pair))
            )
        values[key.strip().lower()] = value
    return values


def parse_settings(pairs: list[str]) -> dict[str, Any]:
    return {key: typed_value(key, text) for key, text in parse_assignments(pairs).items()}


def typed_value(key: str, text: str) -> Any:
    """Here, unlike in a link, a cell may be a Python file."""
    return from_path(text.strip()) if key == "cell" else text
