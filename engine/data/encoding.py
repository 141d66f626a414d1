"""Bytes to text."""

import codecs
import math
import re
import unicodedata
from typing import Any

from ..messages import N_, listing
from .account import Account
from .source import Source

ENCODINGS = ["utf_8", "utf_16", "cp949", "cp1252", "cp1251", "gb18030", "cp932"]
FEW_LINES = re.compile(r".{1,2000}[^\n]*", re.DOTALL)
NOT_TEXT = N_(
    "{name} is not text in {encodings}. It may be cut short, damaged or in another encoding. "
    "Save it again as UTF-8 text, or set encoding."
)


def decode(source: Source, account: Account | None = None) -> str:
    """The tidied text of a file. The account names any encoding but UTF-8."""
    from charset_normalizer import from_bytes  # slow to import

    account = account or Account(file=source.name)
    with account.refusing(N_("The encoding set for {name} is unknown. Try utf-8 or cp949.")):
        given = source.encoding and codecs.lookup(source.encoding).name.removesuffix("-sig")
    encodings = [given] if given else ENCODINGS
    matches = from_bytes(source.content, cp_isolation=encodings, threshold=math.inf)
    match = min(matches, key=_unlikeliness, default=None)
    if match is None or "\0" in (text := str(match)):
        raise account.fault(NOT_TEXT, encodings=listing(encodings))
    if not text or text.isspace():
        raise account.fault(N_("{name} is empty. Choose a file with data in it."))
    encoding = next(filter(match.could_be_from_charset.__contains__, encodings), match.encoding)
    account.note("encoding", [encoding] if encoding != "utf_8" else [])
    return tidy(text)


def _unlikeliness(match: Any) -> tuple[bool, float, float, bool]:
    """Valid UTF-8 is UTF-8 however odd it looks, and a lone £ or € is no sign of Japanese."""
    is_rare = not set(ENCODINGS[:4]) & set(match.could_be_from_charset)
    return match.encoding != "utf_8", round(match.chaos, 2), -round(match.coherence, 1), is_rare


def tidy(text: str) -> str:
    """Compose Hangul and accents, and use one line ending and one kind of space."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\N{NO-BREAK SPACE}", " ")
    # A few lines at a time, since those that are composed already pass in a quick check.
    return FEW_LINES.sub(lambda lines: unicodedata.normalize("NFC", lines[0]), text)
