"""Bytes to text."""

import unicodedata

from ..messages import GatelabError, _
from .source import Source

ENCODINGS = ["utf_8", "utf_16", "cp949", "cp1252"]


def decode(source: Source) -> str:
    """The text of a file, with its Hangul composed and every line ending a line feed."""
    from charset_normalizer import from_bytes  # slow to import

    match = from_bytes(source.content, cp_isolation=ENCODINGS).best()
    if match is None or "\0" in (text := str(match)):
        raise GatelabError(
            _(
                "{name} is not a text file that can be read. Save it as plain text in UTF-8.",
                name=source.name,
            )
        )
    if not text or text.isspace():
        raise GatelabError(_("{name} is empty. Choose a file with data in it.", name=source.name))
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n"))
