"""A user's file, whether it came from a disk, an upload or a text box."""

import lzma
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Self

from ..messages import GatelabError, _, shorten

MAX_FILE_MB = 200
SHIPPED = Path(__file__).parent / "shipped"


@dataclass(frozen=True)
class Source:
    name: str
    content: bytes = field(repr=False)
    is_shipped: bool = False

    @classmethod
    def read(cls, path: str | PathLike[str], limit_mb: int = MAX_FILE_MB) -> Self:
        path = Path(path)
        try:
            if path.stat().st_size > limit_mb * 1e6:
                raise GatelabError(
                    _(
                        "{name} is larger than the limit of {limit} MB. Use a part of it.",
                        name=path.name,
                        limit=limit_mb,
                    )
                )
            return cls(path.name, path.read_bytes())
        except OSError as error:
            raise GatelabError(
                _(
                    "Cannot read {path}: {reason}. Check the path.",
                    path=shorten(str(path), 200),
                    reason=error.strerror,
                )
            ) from None


def shipped(name: str) -> Source:
    content = (SHIPPED / name).read_bytes()
    if name.endswith(".xz"):
        name, content = name.removesuffix(".xz"), lzma.decompress(content)
    return Source(name, content, is_shipped=True)
