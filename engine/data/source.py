"""A user's file, whether it came from a disk, an upload or a text box."""

import bz2
import gzip
import io
import lzma
import zipfile
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import IO, Any, Self

from ..messages import N_, GatelabError, _, shorten
from .account import Account

MAX_FILE_MB, MAX_WORKBOOK_MB = 200, 300
SHIPPED = Path(__file__).parent / "shipped"
PACKED: dict[bytes, Any] = {b"\x1f\x8b\x08": gzip, b"BZh91AY": bz2, b"\xfd7zXZ": lzma}
ZIP, OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
DAMAGED = N_("{name} is damaged, locked or of an unknown kind. Save it as .xlsx or CSV.")
TOO_LARGE = N_("{name} unpacks to more than the limit of {limit} MB. Use a part of it.")


@dataclass(frozen=True)
class Source:
    name: str
    content: bytes = field(repr=False)
    is_shipped: bool = False
    encoding: str | None = None  # overrules the guess

    @classmethod
    def read(cls, path: str | PathLike[str], limit_mb: int = MAX_FILE_MB) -> Self:
        path = Path(path)
        try:
            if path.stat().st_size <= limit_mb * 1e6:
                return cls(path.name, path.read_bytes())
        except OSError as error:
            raise unreadable(path, error) from None
        fault = N_("{name} is larger than the limit of {limit} MB. Use a part of it.")
        raise GatelabError(_(fault, name=path.name, limit=limit_mb))

    @property
    def is_workbook(self) -> bool:
        """Once a file is unpacked, only a workbook is still a zip archive."""
        return self.content.startswith((ZIP, OLD_WORKBOOK))


def unreadable(path: Path, error: OSError) -> GatelabError:
    fault = N_("Cannot read {path}: {reason}. Check the path.")
    return GatelabError(_(fault, path=shorten(str(path), 200), reason=error.strerror))


def shipped(name: str) -> Source:
    return unpack(Source(name, (SHIPPED / name).read_bytes(), is_shipped=True))[0]


def unpack(source: Source) -> tuple[Source, Account]:
    """The file itself or the largest one in its archive, and a new account of it."""
    account = Account(file=source.name, is_shipped=source.is_shipped)
    with account.refusing(DAMAGED):
        for start, packer in PACKED.items():
            if source.content.startswith(start):
                file = packer.open(io.BytesIO(source.content))
                source = _within_limit(source, Path(source.name).stem, file, account)
        for _level in ("an archive", "a workbook inside it"):
            if source.content.startswith(ZIP):
                source = _unzip(source, account)
    return source, account


def _unzip(source: Source, account: Account) -> Source:
    archive = zipfile.ZipFile(io.BytesIO(source.content))
    parts = [part for part in archive.infolist() if part.file_size and "._" not in part.filename]
    if {"[Content_Types].xml", "META-INF/manifest.xml"} & set(archive.namelist()):  # a workbook
        if sum(part.file_size for part in parts) > MAX_WORKBOOK_MB * 1e6:
            raise account.fault(TOO_LARGE, limit=MAX_WORKBOOK_MB)
        return source
    largest = max(parts, key=lambda part: part.file_size)
    account.note("member", [largest.filename] if len(parts) > 1 else [])
    return _within_limit(source, largest.filename, archive.open(largest), account)


def _within_limit(source: Source, name: str, file: IO[bytes], account: Account) -> Source:
    content = file.read(MAX_FILE_MB * 10**6)
    if file.read(1):
        raise account.fault(TOO_LARGE, limit=MAX_FILE_MB)
    return replace(source, name=name, content=content)
