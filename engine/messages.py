"""Everything a user reads passes through here, to come out in their language."""

import math
from collections.abc import Iterable
from contextvars import ContextVar
from functools import cache
from pathlib import Path

LANGUAGES = {"en": "English", "ko": "한국어"}
CATALOGUES = Path(__file__).parent / "locale"

# A context variable, because one server answers readers of both languages at once.
reader_language: ContextVar[str] = ContextVar("reader_language", default="en")


class GatelabError(ValueError):
    """A fault in what the user gave. Its message names the cause and the cure."""


def _(message: str, /, **values: object) -> str:
    """Translate a whole sentence and fill its {placeholders}."""
    translated = _catalogue(reader_language.get()).get(message, message)
    return translated.format(**values) if values else translated


def N_(message: str) -> str:
    """Mark a sentence for the catalogue now; `_` translates it when it is shown."""
    return message


def listing(items: Iterable[object], most: int = 30) -> str:
    """Items for a message, cut short where there are too many to read."""
    shown = [shorten(str(item)) for item in items]
    return ", ".join(shown[:most]) + (", …" if len(shown) > most else "")


def format_number(value: float, digits: int = 4) -> str:
    """As people write it: 19,370 and not 1.937e+04. Only decimals are rounded away."""
    if not 1e-6 <= abs(value) < 1e15:
        return f"{value:.{digits}g}"
    decimals = max(digits - 1 - math.floor(math.log10(abs(value))), 0)
    written = f"{value:,.{decimals}f}"
    return written.rstrip("0").rstrip(".") if decimals else written


def shorten(text: str, most: int = 60) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


@cache
def _catalogue(language: str) -> dict[str, str]:
    if language == "en":
        return {}
    from babel.messages.pofile import read_po  # slow to import, and English never needs it

    with (CATALOGUES / f"{language}.po").open("rb") as file:
        return {str(entry.id): str(entry.string) for entry in read_po(file) if entry.string}
