"""Predictions and classes live in one SQLite file, which every copy of the app on a machine shares.

So they outlive a restart, and it does not matter which copy a phone reaches.
"""

import hashlib
import logging
import os
import sqlite3
import tempfile
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from gatelab.engine.messages import GatelabError, _

FILE = "lessons-1.sqlite"  # the number changes with the tables
TABLES = """
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS predictions (
    learner TEXT, lesson TEXT, question TEXT, guess INTEGER, result TEXT,
    UNIQUE (learner, lesson, question));
CREATE TABLE IF NOT EXISTS writing (learner TEXT UNIQUE, name TEXT, answer TEXT);
CREATE TABLE IF NOT EXISTS classes (
    code TEXT UNIQUE, teacher TEXT, started REAL, used REAL, ended INTEGER DEFAULT 0);
CREATE TABLE IF NOT EXISTS rounds (
    id TEXT UNIQUE, code TEXT REFERENCES classes (code) ON DELETE CASCADE,
    place TEXT, stage INTEGER, tally TEXT, result TEXT);
CREATE INDEX IF NOT EXISTS rounds_of_a_class ON rounds (code);
CREATE TABLE IF NOT EXISTS votes (
    round TEXT REFERENCES rounds (id) ON DELETE CASCADE, voter TEXT, answer INTEGER,
    PRIMARY KEY (round, voter)) WITHOUT ROWID;
"""

_thread = threading.local()  # a connection serves only the thread that opened it


def query(statement: str, *values: Any) -> list[Any]:
    try:
        return _connection().execute(statement, values).fetchall()
    except sqlite3.OperationalError as error:
        raise GatelabError(
            _("The server could not store this: {reason}. Try again.", reason=error)
        ) from None


@contextmanager
def transaction() -> Iterator[None]:
    """The queries inside take effect together, and no other copy writes between them."""
    query("BEGIN IMMEDIATE")
    with _connection():
        yield


def pseudonym(browser: str, purpose: str) -> str:
    """Stands for a browser's cookie. Those of two purposes cannot be matched with each other."""
    return hashlib.sha256(f"{purpose} {browser}".encode()).hexdigest()[:24]


def _connection() -> sqlite3.Connection:
    path = _prepared(os.environ.get("GATELAB_HOME") or "~/.gatelab")
    if getattr(_thread, "path", None) != path:
        _thread.connection, _thread.path = sqlite3.connect(path, isolation_level=None), path
        # A vote then survives the death of the server, without waiting for the disk.
        _thread.connection.executescript("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON")
    return _thread.connection


@cache
def _prepared(home: str) -> Path:
    try:
        return _create(Path(home).expanduser())
    except (OSError, RuntimeError, sqlite3.DatabaseError) as error:
        logging.getLogger(__name__).warning(
            "Cannot use %s (%s), so classes and predictions will not survive a restart. "
            "Name another folder in GATELAB_HOME.",
            home,
            error,
        )
        return _create(Path(tempfile.mkdtemp(prefix="gatelab-")))


def _create(folder: Path) -> Path:
    folder.mkdir(0o700, parents=True, exist_ok=True)
    with closing(sqlite3.connect(folder / FILE)) as connection:
        connection.executescript(TABLES)
    return folder / FILE
