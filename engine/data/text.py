"""Bytes to text."""

import math
import re
import unicodedata

from ..messages import GatelabError, _
from .source import Source

ENCODINGS = ["utf_8", "utf_16", "cp949", "cp1252"]
FEW_LINES = re.compile(r".{1,2000}[^\n]*", re.DOTALL)


def decode(source: Source) -> str:
    """The tidied text of a file."""
    from charset_normalizer import from_bytes  # slow to import

    # Likeliest first. But valid UTF-8 is UTF-8, however odd a few accented names make it look.
    matches = from_bytes(source.content, cp_isolation=ENCODINGS, threshold=math.inf)
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if match is None or "\0" in (text := str(match)):
        raise GatelabError(
            _(
                "{name} holds bytes that are not text, such as NUL. Save it as UTF-8 text.",
                name=source.name,
            )
        )
    if not text or text.isspace():
        raise GatelabError(_("{name} is empty. Choose a file with data in it.", name=source.name))
    return tidy(text)


def tidy(text: str) -> str:
    """Compose Hangul and accents, and use one line ending and one kind of space."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\N{NO-BREAK SPACE}", " ")
    # A few lines at a time, since those that are composed already pass in a quick check.
    return FEW_LINES.sub(lambda lines: unicodedata.normalize("NFC", lines[0]), text)
