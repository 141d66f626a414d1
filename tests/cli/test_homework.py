"""The starter files, and the marks that right, wrong and harmful solutions get."""

import csv

import numpy as np
import pytest
from typer.testing import CliRunner

from gatelab import engine
from gatelab.cli.main import app
from gatelab.engine.homework import answers
from gatelab.engine.homework.exercises import EXERCISES
from gatelab.engine.homework.marking import Marker, mark_files
from gatelab.engine.homework.sandbox import Limits

SOLVED = """
import numpy as np
from numpy import tanh

def sigmoid(a):
    return 1 / (1 + np.exp(-a))

def rnn_forward(x, h, W, U, b):
    return [h := tanh(W @ x_t + U @ h + b) for x_t in x]

def lstm_forward(x, h, c, W, U, b):
    hs, cs = [], []
    for x_t in x:
        a = {k: W[k] @ x_t + U[k] @ h + b[k] for k in "figo"}
        c = sigmoid(a["f"]) * c + sigmoid(a["i"]) * tanh(a["g"])
        h = sigmoid(a["o"]) * tanh(c)
        hs.append(h), cs.append(c)
    return np.array(hs), np.array(cs)

def lstm_backward(x, h0, c0, W, U, b, trace, dh):
    dW, dU, db = ({k: np.zeros_like(w[k]) for k in w} for w in (W, U, b))
    hs, cs, later, dc = [h0, *trace["h"]], [c0, *trace["c"]], 0, 0
    for t in range(len(x))[::-1]:
        f, i, g, o, c = (trace[k][t] for k in "figoc")
        d = dh[t] + later
        dc = dc + d * o * (1 - tanh(c) ** 2)
        da = dict(f=dc * cs[t] * f * (1 - f), i=dc * g * i * (1 - i), g=dc * i * (1 - g * g))
        da["o"] = d * tanh(c) * o * (1 - o)
        for k in da:
            dW[k] += np.outer(da[k], x[t]); dU[k] += np.outer(da[k], hs[t]); db[k] += da[k]
        later = sum(da[k] @ U[k] for k in da)
        dc = dc * f
    return dW, dU, db

def gru_forward(x, h, W, U, b):
    hs = []
    for x_t in x:
        r, z = (sigmoid(W[k] @ x_t + U[k] @ h + b[k]) for k in "rz")
        h = z * h + (1 - z) * tanh(W["n"] @ x_t + b["n"] + r * (U["n"] @ h))
        hs.append(h)
    return np.array(hs, np.float32)

def negative_sampling(v, W_out, target, negatives):
    rows, truth = [target, *negatives], np.eye(len(negatives) + 1)[0]
    p, dW = sigmoid(W_out[rows] @ v), np.zeros_like(W_out)
    np.add.at(dW, rows, np.outer(p - truth, v))
    return -np.log(np.where(truth, p, 1 - p)).sum(), (p - truth) @ W_out[rows], dW
"""


def marks_of(tmp_path, *sources, limits=Limits(30), encoding="utf-8"):  # noqa: B008
    paths = [tmp_path / f"student{k}.py" for k in range(len(sources))]
    for path, source in zip(paths, sources):
        path.write_text(source, encoding)
    return list(mark_files(paths, limits, seed=0))


def test_right_solutions_pass_also_from_a_korean_windows_editor(tmp_path):
    source = "# 순환 신경망 숙제입니다. 잘 부탁드립니다.\nprint('안녕')" + SOLVED
    marks = marks_of(tmp_path, source, encoding="cp949")
    assert [(mark.passed, mark.comment) for mark in marks] == [(True, "")] * 5


@pytest.mark.parametrize(
    ("old", "new", "exercise", "hint"),
    [
        ("h := tanh(", "h := (", "rnn_forward", r"h[0, 0] is "),
        ('"]) * tanh(c)', '"]) * c', "lstm_forward", "A tanh is missing"),
        ("dc = dc * f", "dc = 0", "lstm_backward", "dc is not carried back"),
        ("np.add.at(dW, rows, np", "dW[rows] += (np", "negative_sampling", "counted once"),
        ("return dW, dU, db", "return dW, dU", "lstm_backward", "must return: dW, dU, db"),
        ("np.array(hs, np.float32)", "h", "gru_forward", "h has shape"),
        ("np.array(hs, np.float32)", "1 / 0", "gru_forward", "Line 41: ZeroDivisionError"),
    ],
)
def test_a_mistake_fails_its_exercise_alone_with_a_hint(tmp_path, old, new, exercise, hint):
    assert old in SOLVED
    (failed,) = [mark for mark in marks_of(tmp_path, SOLVED.replace(old, new)) if not mark.passed]
    assert failed.exercise == exercise and hint in failed.comment


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.name)
def test_each_usual_mistake_gives_its_own_answer_and_its_own_hint(exercise):
    marker = Marker(Limits(), seed=1)
    for mistake, hint in exercise.hints.items():
        found = [list(answer.values()) for answer in marker.answers[exercise.name, mistake]]
        returned = [one[0] if len(one) == 1 else one for one in found]
        assert marker._fault(exercise, {"returned": returned}).split(". ", 1)[1] == hint


def test_the_answers_agree_with_the_engine():
    given = EXERCISES[1].draw(np.random.default_rng(0))
    cell = engine.LSTM(given["x"].shape[1], len(given["h0"]), dtype=np.float64)
    for name, weights in cell.named(cell.W).items():
        weights[:] = given[name[0]][name[2]]
    trace = cell.forward(given["x"], start=[given["h0"][:, None], given["c0"][:, None]])
    assert answers.lstm_forward(**given)["c"] == pytest.approx(trace.c[..., 0])


def test_a_loop_a_crash_and_a_glutton_each_cost_only_their_own_marks(tmp_path):
    harms = ["while True: pass", "import os; os.abort()", "x = np.ones(10**8)\nwhile True: pass"]
    sources = [SOLVED + harm for harm in harms]
    comments = [m.comment for m in marks_of(tmp_path, *sources[:1], limits=Limits(1))]
    comments += [
        m.comment for m in marks_of(tmp_path, *sources[1:], SOLVED, limits=Limits(30, 300))
    ]
    for comment, said in zip(comments[::5], ["endless loop", "crashed", "300 MB"]):
        assert said in comment
    assert comments[15:] == [""] * 5


@pytest.mark.parametrize(("language", "word"), [("en", "timestep"), ("ko", "시점")])
def test_starters_are_not_yet_written_and_the_table_says_so(tmp_path, language, word):
    run, folder = CliRunner().invoke, tmp_path / "week 1"
    assert run(app, ["exercises", str(folder), "--language", language]).exit_code == 0
    engine.messages.reader_language.set("en")
    assert word in (folder / "rnn_forward.py").read_text("utf-8")
    assert "may hold someone's work" in str(run(app, ["exercises", str(folder)]).exception)

    (folder / "=1+1.py").write_text(SOLVED, "utf-8")
    (folder / "essay.py").write_text("print(1)", "utf-8")
    table = tmp_path / "marks.csv"
    assert run(app, ["check", str(folder), "--out", str(table), "--seconds", "30"]).exit_code == 1
    rows = list(csv.DictReader(table.read_text("utf-8-sig").splitlines()))
    assert [row["mark"] for row in rows] == ["1"] * 5 + ["0"] * 6
    assert "defines none of" in rows[5]["comment"] and "not written yet" in rows[6]["comment"]
    assert run(app, ["check", str(folder / "=1+1.py"), "--seconds", "30"]).exit_code == 0
