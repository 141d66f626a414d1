"""A class's store and the phones' route, without a browser."""

import asyncio
import csv
import io
import sqlite3
import time
from urllib.parse import urlencode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from starlette.requests import Request

from gatelab.engine.messages import GatelabError
from gatelab.ui.lessons import classes, database
from gatelab.ui.lessons.classes import Stage, Teacher, count_votes, find_class
from gatelab.ui.lessons.files import find_place
from gatelab.ui.lessons.phones import screen
from gatelab.ui.lessons.projector import tallies
from gatelab.ui.lessons.results import Result
from gatelab.ui.live.html import Html

FIRST, SECOND = find_place("1-falling-loss.1"), find_place("1-falling-loss.2")
COIN = Result(right=3, measured={"en": "It got 49%."})

pytestmark = pytest.mark.usefixtures("fresh_home")


def phone(browser, method="GET", **query):
    text = urlencode(query, errors="surrogatepass").encode()
    headers = [(b"cookie", f"gatelab={browser}".encode())] * bool(browser)
    scope = {"type": "http", "method": method, "query_string": text, "headers": headers}
    response = asyncio.run(screen(Request(scope)))
    return response.status_code, response.body.decode()


class Room:
    def __init__(self, place=FIRST, teacher="teacher"):
        self.teacher = Teacher(teacher)
        self.code = self.teacher.start().code
        self.teacher.ask(place)

    @property
    def round(self):
        return find_class(self.code).round

    def vote(self, browser, answer, **more):
        given = {"code": self.code, "round": self.round.id, "answer": answer}
        return phone(browser, "POST", **(given | more))[0]

    def sees(self, browser, **more):
        return Html(phone(browser, code=self.code, **more)[1]).striptags()

    def go_on(self, *stages):
        for stage in stages:
            self.teacher.advance(self.round, stage)


def test_phones_see_each_stage_only_when_the_teacher_says():
    room = Room()
    assert [room.vote(name, k) for name, k in zip("abc", (3, 1, 3))] == [200] * 3
    assert "Your vote is counted" in room.sees("a") and "67%" not in room.sees("a")
    assert "Your vote is counted" not in room.sees("late")
    room.go_on(Stage.TALLY)
    assert "like a coin.2 (67%)" in room.sees("late")
    room.go_on(Stage.RUN, Stage.REVEALED)
    assert room.round.stage == Stage.RUN  # there is no result yet
    room.teacher.record(room.round, COIN)
    assert "Watch the run" in room.sees("a") and not {"✓", "49%."} & set(room.sees("a").split())
    room.teacher.record(room.round, Result(right=1, measured={"en": "Another run."}))
    room.go_on(Stage.REVEALED)
    assert "As you predicted: Half the time, like a coin. It got 49%." in room.sees("a")
    assert "says otherwise" in room.sees("b")
    assert "예측이 맞았습니다" in room.sees("a", lang="ko")


def test_a_browser_has_one_vote_and_a_late_one_is_told_so():
    room = Room()
    assert [room.vote("a", k) for k in (1, 1, 2)] == [200] * 3
    assert room.vote("", 1) == 403
    room.go_on(Stage.TALLY)
    assert (room.vote("a", 3), room.vote("b", 3), room.round.tally) == (409, 409, [0, 1, 0])
    assert room.vote("a", 2) == 200  # sent again, since its reply was lost
    earlier = room.round.id
    room.teacher.ask(SECOND)
    assert (room.vote("a", 1, round=earlier), count_votes(room.round)) == (409, [0, 0])


def test_only_the_teachers_browser_moves_the_class_and_a_doubled_click_counts_once():
    room, other = Room(), Room(teacher="a student")
    for stranger in (other.teacher, Teacher("nobody")):
        stranger.advance(room.round, Stage.TALLY)
        stranger.record(room.round, COIN)
        stranger.ask(SECOND)
        stranger.end()
    room.vote("a", 1)
    room.teacher.ask(FIRST)
    assert room.round[1:] == (FIRST, Stage.VOTING, [], None)
    assert count_votes(room.round) == [1, 0, 0]
    assert room.teacher.start().code == room.code


def test_a_code_may_be_typed_as_it_is_shown():
    code = Room().code
    full_width = "".join(chr(ord(digit) + 0xFEE0) for digit in code)
    for typed in (f" {code[:3]} {code[3:]} ", f"{code[:3]}-{code[3:]}", full_width):
        assert find_class(typed).code == code


def test_generated_codes_and_votes_get_a_plain_refusal_and_change_nothing():
    room = Room()
    room.vote("a", 2)
    odd = st.one_of(
        st.text(st.characters()),
        st.integers().map(str),
        st.floats().map(str),
        st.sampled_from(["", "0", "4", "01", "１", "²", "9" * 5000, "' OR 1=1 --", "<b>", "\0"]),
    )

    @settings(max_examples=300)
    @given(st.sampled_from(["code", "round", "answer"]), odd, odd)
    def check(key, value, language):
        sent = {"code": room.code, "round": room.round.id, "answer": "2", "lang": language}
        if value in (("1", "2", "3") if key == "answer" else (sent[key],)):
            return
        status, html = phone("b", "POST", **(sent | {key: value}))
        assert status == (409 if key != "code" else 404 if value else 200)
        assert "<b>" not in html or key != "code"
        assert count_votes(room.round) == [0, 1, 0]

    check()


def test_nothing_stored_names_a_browser_and_past_votes_are_only_a_tally(fresh_home):
    room = Room(teacher="cookie-of-the-teacher")
    room.vote("cookie-of-a-student", 1)
    assert not any(b"cookie-of" in file.read_bytes() for file in fresh_home.iterdir())
    room.teacher.end()
    assert database.query("SELECT * FROM votes") == []
    assert room.round.tally == [1, 0, 0] and "has ended" in room.sees("a")


def test_the_csv_has_every_tally_and_keeps_formulas_as_text():
    step = FIRST.step.model_copy(deep=True)
    step.question["en"], step.answers[0].text["en"] = '=1+1, "or"\n둘', "@SUM(A1)<b>"
    room = Room(FIRST.model_copy(update={"step": step}))
    assert "@SUM(A1)&lt;b&gt;" in phone("a", code=room.code)[1]
    room.vote("a", 1), room.vote("b", 3), room.vote("c", 3)
    room.go_on(Stage.TALLY, Stage.RUN)
    room.teacher.record(room.round, COIN)
    room.go_on(Stage.REVEALED)
    room.teacher.ask(SECOND)
    room.vote("a", 2)
    content = tallies(find_class(room.code))
    rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))
    assert content.startswith(b"\xef\xbb\xbf")
    assert (rows[0]["question"], rows[0]["answer"]) == ('\'=1+1, "or"\n둘', "'@SUM(A1)<b>")
    assert [row["votes"] + row["right"] for row in rows] == ["10", "00", "21", "0", "1"]


def test_a_class_stores_no_more_than_its_limits(monkeypatch):
    monkeypatch.setattr(classes, "MAX_VOTERS", 2)
    monkeypatch.setattr(classes, "MAX_ROUNDS", 2)
    room = Room()
    assert [room.vote(name, 1) for name in "abca"] == [200, 200, 409, 200]
    with pytest.raises(GatelabError, match="too long"):
        room.teacher.ask(FIRST.model_copy(update={"title": {"en": "x" * 20_000}}))
    room.teacher.ask(SECOND)
    with pytest.raises(GatelabError, match="holds 2 questions"):
        room.teacher.ask(FIRST)
    assert room.round.place == SECOND


def test_old_classes_make_room_and_todays_are_never_pushed_out(monkeypatch):
    monkeypatch.setattr(classes, "MAX_CLASSES", 3)
    monkeypatch.setattr(classes, "MAX_CLASSES_A_TEACHER", 2)
    for _class in range(4):
        Room().teacher.end()
    assert len(Teacher("teacher").classes()) == 2
    latest = Room(teacher="second")
    with pytest.raises(GatelabError, match="too many classes"):
        Room(teacher="third")
    now = time.time()
    monkeypatch.setattr("time.time", lambda: now + 2 * classes.DAY)
    Room(teacher="third")
    assert find_class(latest.code) and len(Teacher("teacher").classes()) == 1
    monkeypatch.setattr("time.time", lambda: now + 40 * classes.DAY)
    Room(teacher="fourth")
    assert database.query("SELECT count(*) FROM rounds") == [(1,)]


def test_a_phone_is_told_to_try_again_when_the_database_fails(fresh_home):
    room = Room()
    with sqlite3.connect(fresh_home / database.FILE) as connection:
        connection.execute("DROP TABLE votes")
    connection.close()
    assert room.vote("a", 1) == 503


def test_a_home_that_cannot_be_written_still_gives_a_class(tmp_path, monkeypatch, caplog):
    (tmp_path / "a file").touch()
    monkeypatch.setenv("GATELAB_HOME", str(tmp_path / "a file"))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert Room().vote("a", 1) == 200
    assert "will not survive a restart" in caplog.text
