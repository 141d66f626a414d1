"""What is large stays on disk, in a private folder that goes when the server does.

Processes hand each other the names of these files, so that little crosses the pipes between them.
"""

import os
import pickle
import secrets
import sys
import tempfile
import threading
import weakref
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from cachetools import cached

from gatelab.engine.data.source import Source
from gatelab.engine.learning import Array

_files: weakref.WeakValueDictionary[Path, "Stored"] = weakref.WeakValueDictionary()


@cached({}, condition=threading.Condition())
def folder() -> tempfile.TemporaryDirectory[str]:
    on_disk = "TMPDIR" not in os.environ and os.access("/var/tmp", os.W_OK)  # /tmp may be memory
    return tempfile.TemporaryDirectory("", "gatelab-", "/var/tmp" if on_disk else None, True)


class Stored:
    """A file that is deleted once the process that named it no longer refers to it."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or Path(folder().name, secrets.token_hex(12))
        _files[self.path] = self
        if path is None:
            weakref.finalize(self, _delete, self.path)

    def __reduce__(self) -> tuple[Any, ...]:
        return _stored_at, (self.path,)

    def dump(self, value: Any) -> None:
        with self.path.open("wb") as file:
            pickle.dump(value, file, pickle.HIGHEST_PROTOCOL)

    def load(self) -> Any:
        """Only for what `dump` wrote, never for an upload."""
        with self.path.open("rb") as file:
            return pickle.load(file)

    def read_into(self, array: Array) -> None:
        with self.path.open("rb") as file:
            file.readinto(array.data)


@dataclass(frozen=True)
class Upload:
    """A user's file. Only a helper process reads it."""

    name: str
    file: Stored

    def read(self) -> Source:
        return Source(self.name, self.file.path.read_bytes())


class Snapshots(Sequence[Array]):
    """A run's snapshots, one after another in a file."""

    def __init__(self, file: Stored) -> None:
        self.file, self._count = file, 0
        file.path.touch()

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, place: Any) -> Any:
        found = range(self._count)[place]
        if isinstance(found, range):
            return [self[k] for k in found]
        snapshot = np.empty(self._shape, self._dtype)
        with self.file.path.open("rb") as file:
            file.seek(found * snapshot.nbytes)
            file.readinto(snapshot.data)
        return snapshot

    def append(self, snapshot: Array) -> None:
        self._shape, self._dtype = snapshot.shape, snapshot.dtype
        with self.file.path.open("r+b") as file:
            file.seek(self._count * snapshot.nbytes)
            file.write(np.ascontiguousarray(snapshot).data)
        self._count += 1


def bytes_of(value: Any, depth: int = 5) -> int:
    """About the memory that a value takes. A long list is judged by its first items."""
    if isinstance(value, np.ndarray):
        return value.nbytes
    held = value if isinstance(value, list | tuple | set | dict) else getattr(value, "__dict__", ())
    first = list(islice(held.values() if isinstance(held, dict) else held, 40 if depth else 0))
    each = sum(bytes_of(part, depth - 1) for part in first) / max(len(first), 1)
    return sys.getsizeof(value) + int(each * len(held))


def _stored_at(path: Path) -> Stored:
    return _files.get(path) or Stored(path)


def _delete(path: Path) -> None:
    with suppress(OSError):  # it was never written, or on Windows it is still open
        path.unlink()
