"""A class: its code, the questions that its teacher has asked, and the votes on them."""

import json
import secrets
import time
import unicodedata
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from gatelab.engine.messages import GatelabError, _
from gatelab.ui.lessons.database import pseudonym, query, transaction
from gatelab.ui.lessons.files import Place
from gatelab.ui.lessons.results import Result

DIGITS = 6  # digits, since every phone types them alike, whatever its language
MAX_CLASSES, MAX_CLASSES_A_TEACHER = 200, 10
MAX_ROUNDS, MAX_VOTERS, MAX_QUESTION_BYTES = 100, 2_000, 20_000
DAY = 24 * 3600
KEPT_DAYS = 30
ROUND = "id, place, stage, tally, result"


class Stage(IntEnum):
    VOTING = 0
    TALLY = 1
    RUN = 2
    REVEALED = 3


class Round(NamedTuple):
    """One asking of one question."""

    id: str
    place: Place  # a copy, so that a change to the lesson's file cannot upset the votes
    stage: Stage
    tally: list[int]  # for each answer. Empty while the voting is open.
    result: Result | None

    @property
    def state(self) -> tuple[str, int]:
        """Changes whenever the phones have something new to show."""
        return self.id, self.stage


class Class(NamedTuple):
    code: str
    started: float
    ended: bool
    round: Round | None  # the latest

    def rounds(self) -> list[Round]:
        rows = query(f"SELECT {ROUND} FROM rounds WHERE code = ? ORDER BY rowid", self.code)
        return [_round(*row) for row in rows]


def find_class(typed: str) -> Class | None:
    """By its code, which may be typed with spaces, a dash or full-width digits."""
    code = "".join(unicodedata.normalize("NFKC", typed[:40]).replace("-", "").split())
    if not (code.isascii() and code.isdigit()):
        return None
    return next(iter(_classes("code", code)), None)


def vote(asked: Round, browser: str, answer: int) -> None:
    """Replaces this browser's earlier vote. It is ignored once the voting has closed."""
    # One statement, so that a vote is either in the tally or seen to be late.
    query(
        """REPLACE INTO votes SELECT ?1, ?2, ?3 FROM rounds WHERE id = ?1 AND stage = ?4
        AND (SELECT count(*) FROM votes WHERE round = ?1 AND voter != ?2) < ?5""",
        asked.id,
        _voter(asked, browser),
        answer,
        Stage.VOTING,
        MAX_VOTERS,
    )


def vote_of(asked: Round, browser: str) -> int | None:
    voter = _voter(asked, browser)
    rows = query("SELECT answer FROM votes WHERE round = ? AND voter = ?", asked.id, voter)
    return rows[0][0] if rows else None


def count_votes(asked: Round) -> list[int]:
    rows = query("SELECT answer, count(*) FROM votes WHERE round = ? GROUP BY answer", asked.id)
    return [dict(rows).get(k, 0) for k, _answer in enumerate(asked.place.step.answers, 1)]


class Teacher:
    """All that changes a class, and only for the browser that started it."""

    def __init__(self, browser: str) -> None:
        self.name = pseudonym(browser, "teacher")

    def classes(self) -> list[Class]:
        """The latest first."""
        return _classes("teacher", self.name)

    def open_class(self) -> Class | None:
        return next((one for one in self.classes() if not one.ended), None)

    def start(self) -> Class:
        with transaction():
            if started := self.open_class():
                return started
            self._make_room()
            while find_class(code := f"{secrets.randbelow(10**DIGITS):0{DIGITS}}"):
                pass
            now = time.time()
            query("INSERT INTO classes VALUES (?, ?, ?, ?, 0)", code, self.name, now, now)
        return Class(code, now, False, None)

    def ask(self, place: Place) -> None:
        content = place.model_dump_json()
        if len(content.encode()) > MAX_QUESTION_BYTES:
            raise GatelabError(_("This question is too long to send to phones. Shorten it."))
        with transaction():
            if not (mine := self.open_class()):
                return
            if mine.round and (mine.round.place, mine.round.stage) == (place, Stage.VOTING):
                return  # a second click
            if query("SELECT count(*) FROM rounds WHERE code = ?", mine.code)[0][0] >= MAX_ROUNDS:
                raise GatelabError(
                    _("A class holds {count} questions. Start a new class.", count=MAX_ROUNDS)
                )
            _put_away(mine.round)
            row = secrets.token_hex(8), mine.code, content, Stage.VOTING
            query("INSERT INTO rounds VALUES (?, ?, ?, ?, '[]', NULL)", *row)
            query("UPDATE classes SET used = ? WHERE code = ?", time.time(), mine.code)

    def advance(self, seen: Round, stage: Stage) -> None:
        """Only from the stage before, so that a late or doubled click changes nothing."""
        with transaction():
            now = self._present(seen)
            if now and now.stage + 1 == stage and (now.result or stage < Stage.REVEALED):
                _set_stage(now, stage)

    def record(self, seen: Round, result: Result) -> None:
        """The first result stands. Phones learn of it only when it is revealed."""
        with transaction():
            if (now := self._present(seen)) and not now.result:
                query("UPDATE rounds SET result = ? WHERE id = ?", result.model_dump_json(), now.id)

    def end(self) -> None:
        with transaction():
            if mine := self.open_class():
                _put_away(mine.round)
                query("UPDATE classes SET ended = 1 WHERE code = ?", mine.code)

    def _present(self, seen: Round) -> Round | None:
        mine = self.open_class()
        return mine.round if mine and mine.round and mine.round.id == seen.id else None

    def _make_room(self) -> None:
        query("DELETE FROM classes WHERE used < ?", time.time() - KEPT_DAYS * DAY)
        for oldest in self.classes()[MAX_CLASSES_A_TEACHER - 1 :]:
            query("DELETE FROM classes WHERE code = ?", oldest.code)
        by_use = query("SELECT code, used FROM classes ORDER BY used DESC")
        for code, used in by_use[MAX_CLASSES - 1 :]:
            if used > time.time() - DAY:
                raise GatelabError(_("This server has too many classes today. Try again tomorrow."))
            query("DELETE FROM classes WHERE code = ?", code)


def _classes(column: str, value: str) -> list[Class]:
    rows = query(
        f"""SELECT classes.code, started, ended, {ROUND} FROM classes LEFT JOIN rounds
        ON rounds.rowid = (SELECT max(rowid) FROM rounds WHERE code = classes.code)
        WHERE classes.{column} = ? ORDER BY classes.rowid DESC""",
        value,
    )
    return [
        Class(code, started, bool(ended), _round(*latest) if latest[0] else None)
        for code, started, ended, *latest in rows
    ]


@lru_cache(maxsize=64)
def _round(name: str, place: str, stage: int, tally: str, result: str | None) -> Round:
    found = Result.model_validate_json(result) if result else None
    return Round(name, Place.model_validate_json(place), Stage(stage), json.loads(tally), found)


def _set_stage(asked: Round, stage: Stage) -> None:
    tally = json.dumps(count_votes(asked))
    query("UPDATE rounds SET stage = ?, tally = ? WHERE id = ?", stage, tally, asked.id)


def _put_away(asked: Round | None) -> None:
    """Of a past question, only the tally is kept."""
    if asked:
        _set_stage(asked, max(asked.stage, Stage.TALLY))
        query("DELETE FROM votes WHERE round = ?", asked.id)


def _voter(asked: Round, browser: str) -> str:
    return pseudonym(browser, f"vote {asked.id}")
