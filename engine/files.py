"""Writing a file without harming what is there."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .messages import GatelabError, _


def write_file(path: str | Path, content: bytes | Iterable[bytes]) -> None:
    """Write beside the target and then swap, so that a failure never harms an existing file."""
    path, pieces = Path(path), [content] if isinstance(content, bytes) else content
    with writing(path):
        if path.exists() and not path.is_file():  # a pipe or a device is written to, not replaced
            with path.open("wb") as file:
                file.writelines(pieces)
            return
        path = path.resolve()
        path.parent.mkdir(exist_ok=True)
        draft = path.with_name(f".{secrets.token_hex(6)}.part")
        try:
            with draft.open("xb") as file:
                if path.exists():
                    shutil.copymode(path, draft)  # a private file stays private
                file.writelines(pieces)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise GatelabError(
            _(
                "Cannot write {path}: {reason}. Choose another place.",
                path=path,
                reason=error.strerror,
            )
        ) from None


def check_writable(path: Path, *inputs: Path | None) -> None:
    """Refuse a hopeless target before the work that would be lost with it."""
    if any(given and given.resolve() == path.resolve() for given in inputs):
        raise GatelabError(_("{path} is also an input. Choose another name.", path=path))
    if path.is_dir() or not os.access(path if path.exists() else path.resolve().parent, os.W_OK):
        raise GatelabError(
            _(
                "Cannot write {path}. Name a file in a folder that exists and is writable.",
                path=path,
            )
        )
