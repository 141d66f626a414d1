"""The belt's picture holds the engine's own numbers, for any cell."""

import re

import numpy as np
import plotly.graph_objects as go
import pytest

from gatelab import engine
from gatelab.ui import charts
from gatelab.ui.charts.loads import forward_loads, significant
from support.boards import Frame, viewer_for
from support.harness import ROOT

X = [[0.9, 0.8, 0.9], [0.1, 0.0, 0.1], [0.0, 0.1, 0.0], [0.2, 0.1, 0.0]]


@pytest.fixture(scope="module")
def summing():
    return viewer_for("sum-threshold", steps=60)


def column(figure, head):
    table = figure["layout"]["meta"]["table"]
    return [float(row[table["head"].index(head)]) for row in table["rows"]]


def outlines(trace):
    """The pieces of a path with gaps, each as rows of x and y."""
    points = np.array([trace["x"], trace["y"]], float).T
    pieces = np.split(points, np.flatnonzero(np.isnan(points[:, 1])))
    return [piece[~np.isnan(piece[:, 1])] for piece in pieces[:-1]]


def area(piece):
    x, y = piece.T
    return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2


def dials_of(chart):
    """For each gate, the trace of its wires and rims, and that of its wedges."""
    traces = [trace for trace in chart["data"] if "radius" in trace.get("meta", {})]
    return list(zip(traces[::2], traces[1::2]))


def test_crates_and_dials_are_drawn_to_the_size_of_their_numbers():
    layer = engine.train("sum-threshold", steps=300).trace(X)
    unit = int(np.ptp(layer.c, axis=0).argmax())
    c, chart = layer.c[:, unit], charts.belt_chart(layer, list("abcd"), unit + 1)
    assert c.min() < 0 < c.max()
    colours = forward_loads(layer, 1).colours
    crates = [t for t in chart["data"] if t.get("fillcolor") in colours and "meta" not in t]
    heights = np.zeros(4)
    for piece in (piece for trace in crates for piece in outlines(trace)):
        heights[int(piece[0, 0]) - 1] += np.ptp(piece[:, 1]) * np.sign(piece[0, 1])
    assert heights / heights[0] == pytest.approx(c / c[0], abs=0.02)
    for gate, (rims, wedges) in zip("fio", dials_of(chart), strict=True):
        pairs = zip(outlines(rims)[2::3], outlines(wedges))
        shares = [area(wedge) / area(rim) for rim, wedge in pairs]
        assert shares == pytest.approx(getattr(layer, gate)[:, unit], abs=0.02)


@pytest.mark.parametrize("cell", ["rnn", "gru", "lstm"])
def test_the_released_charts_are_plotly_figures(cell):
    reading = engine.start("durian", cell=cell, bidirectional=True).inspect("I like apples")
    for layer in reading.layers:
        assert go.Figure(charts.belt_chart(layer, reading.tokens)).data
        assert go.Figure(charts.gates_chart(layer, reading.tokens)).data[0].colorbar.ticktext


def test_the_backward_belt_shows_what_run_gradients_gives(summing):
    frame = Frame(summing, tab="backward", input=str(X), unit=3, step=2, weight="W_i[3,2]")
    gradients = summing.jobs[0].run.gradients(X, "below")
    back = frame.figures["belt-back"]
    assert column(back, "gradient") == pytest.approx(gradients.dc[:, 2], rel=0.01)
    assert column(back, "passed back") == pytest.approx(gradients.along_belt[:, 2], rel=0.01)
    assert f"input gate i {significant(gradients.da_i[1, 2])}" in frame.text
    total = gradients.values.cell.named(gradients.values.cell.dW)["W_i"][2, 1]
    assert frame.figures["shares"]["data"][1]["y"][-1] == pytest.approx(total)


def test_beside_a_plain_rnn_trained_alike_the_gradient_vanishes():
    viewer = viewer_for("sum-threshold", length=30, steps=5, samples=64, forget_bias=4)
    frame = Frame(viewer, every_tab=True, rnn=True, unit=1, step=30)
    lstm, rnn = map(float, re.findall(r"first input is (\S+) times", frame.text))
    assert rnn < 1e-4 < 0.05 < lstm
    plain = engine.train("sum-threshold", cell="rnn", length=30, steps=5, samples=64)
    dh = plain.gradients(plain.task.scored.x[0], plain.task.scored.y[0]).dh[-15:, 0]
    assert column(frame.figures["belt-rnn"], "gradient") == pytest.approx(dh, rel=0.01)


def test_an_untrained_model_is_called_neither_right_nor_wrong(summing):
    def answer(viewer):
        return Frame(viewer).figures["belt"]["layout"]["annotations"][0]["text"]

    guess = answer(viewer_for("sum-threshold", trained=False))
    assert "guess" in guess
    assert not re.search("[✓✗]", guess)
    assert re.search("[✓✗]", answer(summing))


def test_the_sign_favours_the_answer_that_the_picture_says():
    viewer = viewer_for("durian")
    for fruit in ("apples", "durian"):
        belt = Frame(viewer, input=f"I like {fruit}").figures["belt"]
        sign = "positive" if column(belt, "cell state c")[-1] > 0 else "negative"
        assert f"a {sign}<br>load<br>favours<br>“{fruit}”" in [
            a["text"] for a in belt["layout"]["annotations"]
        ]


def test_a_dial_is_shut_then_open_then_free_in_its_own_unit_and_layer():
    viewer, view = viewer_for("counter", steps=1, hidden=2, layers=2), {"layer": 1, "unit": 2}
    turns = []
    for _ in range(3):
        belt = Frame(viewer, **view).figures["belt"]
        view["forces"] = belt["layout"]["meta"]["belt"]["dials"][0]["turns"][3] or ""
        turns.append(column(Frame(viewer, **view).figures["belt"], "forget gate f")[3])
        below = Frame(viewer, **view | {"layer": 0}).figures["belt"]
        assert 0 < column(below, "forget gate f")[3] < 1
    assert turns[0] == 0 < turns[2] < turns[1] == 1


@pytest.mark.parametrize(
    ("cell", "dials"), [("peephole", 3), ("coupled", 2), ("minimalgru", 1), ("gru", 2), ("rnn", 0)]
)
def test_any_cell_is_drawn_from_what_it_says_about_itself(cell, dials, monkeypatch):
    monkeypatch.setenv("GATELAB_CELLS", str(ROOT / "examples" / "cells"))
    viewer = viewer_for("counter", cell=cell, steps=2, hidden=2, layers=2, bidirectional=True)
    for layer in range(4):
        frame = Frame(viewer, every_tab=True, layer=layer, step=3, upto=3, stage=0)
        assert 'class="warning"' not in frame.html
        for name in ("belt", "belt-back"):
            assert len(dials_of(frame.figures[name])) == dials
    about = viewer.jobs[0].run.learner.network.cell.about
    assert all(equation.code in frame.text for equation in about.equations.values())
