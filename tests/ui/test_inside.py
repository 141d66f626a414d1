"""What the cell's panels say is what the engine computed."""

import math
import re

import numpy as np
import pytest
from networks import LeakyLSTM

from gatelab import engine
from gatelab.engine.cells import CELLS
from gatelab.engine.recurrent.analysis import answers_so_far, influence, mistakes, rank_units
from gatelab.ui.charts.belt import flow_of
from gatelab.ui.panels.cell import stages_of
from gatelab.ui.panels.equations import step_numbers
from support.boards import Frame, viewer_for

SENTENCE = "I like apples and then later I hate durian today"


@pytest.fixture(scope="module")
def durian():
    return viewer_for("durian")


@pytest.mark.parametrize("cell", CELLS)
def test_the_formulas_shown_give_the_numbers_computed(cell):
    run = engine.train("durian", cell=cell, hidden=3, layers=2, bidirectional=True, steps=30)
    functions = {"σ": lambda a: 1 / (1 + math.exp(-a)), "tanh": math.tanh}
    for layer in run.inspect(SENTENCE).layers:
        numbers = step_numbers(layer, step=4, unit=2)
        for name, (_code, formula) in layer.cell.about.equations.items():
            filled = formula.format_map(numbers).replace("×", "*").replace("−", "-")
            assert eval(filled, functions) == pytest.approx(numbers[name], abs=1e-5)


@pytest.mark.parametrize("cell", CELLS.values())
def test_the_stages_cover_each_formula_and_each_line_of_the_step(cell):
    roles, values = [role for stage in stages_of(cell) for role in stage.roles], cell.about.values
    assert len(roles) == len(set(roles))
    assert all(values[name].role in roles for name in cell.about.equations)
    assert sorted(cell.about.equations) == sorted(values)


def test_the_belt_splits_each_step_into_what_is_dropped_and_what_is_written():
    layer = engine.train("sum-threshold", steps=50).trace(np.full((5, 3), 0.3))
    flow = flow_of(layer, 3)
    assert flow.after - flow.kept == pytest.approx((layer.i * layer.g)[:, 2], abs=1e-6)
    assert flow.before.tolist() == [0, *layer.c[:-1, 2]]


def test_a_forced_gate_shows_the_answer_before_and_after(durian):
    text = Frame(durian, forces="f=1@9,i=0@9").text
    before, after = re.search(r"P\(durian\): (\S+) → ([\d.]{4})", text).groups()
    assert float(before) > 0.9 > 0.1 > float(after)
    assert "f = 1.00 (forced)" in text


def test_an_unknown_word_is_named_with_those_that_are_known(durian):
    frame = Frame(durian, input="I like <b>mango</b>")
    assert re.search("never seen “.*mango.*”.*apples, durian", frame.text)
    assert "<b>mango" not in frame.html
    assert frame.figures["belt"]["layout"]["xaxis"]["ticktext"] == ["I", "like"]


def test_switching_off_the_only_unit_leaves_chance(durian):
    text = Frame(durian, tab="units", off=1).text
    assert 40 < float(re.search(r"from 100% to ([\d.]+)%", text)[1]) < 60


def test_the_gradient_check_catches_a_wrong_backward_step(monkeypatch):
    assert "14 of 14" in Frame(viewer_for("counter", steps=3), every_tab=True).text
    viewer = viewer_for("counter", steps=3)
    monkeypatch.setitem(CELLS, "lstm", LeakyLSTM)
    assert "✗" in Frame(viewer, every_tab=True).text


def test_influence_adds_up_to_the_change_in_the_log_odds(durian):
    learner = durian.jobs[0].run.learner
    network, x = learner.network_at(dtype=np.float64), learner.task.read(SENTENCE)
    shares = influence(network, x, 9, 1, ()).sum(axis=1)
    full, blank = (answers_so_far(network, given)[9] for given in (x, np.zeros((10, 11))))
    assert shares.sum() == pytest.approx(np.log(full[1] / full[0] / blank[1] * blank[0]), rel=0.02)
    assert shares.argmax() == 8


def test_answers_so_far_are_those_of_each_beginning():
    run = engine.train("sum-threshold", steps=20, bidirectional=True)
    x = run.task.scored.x[0]
    alone = [run.inspect(x[:count]).output["below"] for count in range(1, 6)]
    assert answers_so_far(run.learner.network, x)[:, 1] == pytest.approx(alone, abs=1e-6)


def test_mistakes_and_the_best_unit_agree_with_single_readings():
    run = engine.train("sum-threshold", steps=300)
    wrong, held_out = mistakes(run.learner, run.learner.network), run.task.scored
    assert len(wrong) == round((1 - run.score) * len(held_out))
    assert run.inspect(held_out.x[wrong[0]]).answers[0].argmax() != held_out.y[wrong[0]]
    best, samples = (
        rank_units(run.learner, run.learner.network)[0],
        [held_out.x[k] for k in range(0, 5000, 25)],
    )
    c = np.ravel([run.trace(x).c[:, best.unit - 1] for x in samples])
    sums = np.ravel([np.cumsum(x.sum(axis=1) - 1.5) for x in samples])
    assert best.correlation == pytest.approx(np.corrcoef(c, sums)[0, 1], abs=1e-5)
