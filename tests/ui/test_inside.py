"""What the cell's panels say is what the engine computed."""

import html
import json
import math
import re

import numpy as np
import pytest
from networks import LeakyLSTM

from gatelab import engine
from gatelab.engine.cells import CELLS
from gatelab.engine.recurrent.analysis import answers_so_far, influence, mistakes, rank_units
from gatelab.ui.charts.loads import flow_of
from gatelab.ui.panels.cell import stages_of
from gatelab.ui.panels.equations import step_numbers
from support.boards import Frame, viewer_for

SENTENCE = "I like apples and then later I hate durian today"


@pytest.fixture(scope="module")
def durian():
    return viewer_for("durian")


def pressed(frame, label):
    """The view that the first button with such a label sets."""
    return json.loads(html.unescape(re.search(f'data-set="([^"]*)"[^>]*>{label}', frame.html)[1]))


def probabilities(text):
    return map(int, re.search(r"probability of “durian” from (\d+)% to (\d+)%", text).groups())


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
    text = Frame(durian, forces="f=1@9,i=0@9", open=True).text
    before, after = probabilities(text)
    assert before > 90 > 10 > after
    assert "f1.00forget gate = (forced)" in text


def test_a_force_made_again_wins_over_one_made_in_between(durian):
    view = {"forces": "f=1@9,f=0", "gate": "f", "value": 1}
    again = Frame(durian, **pressed(Frame(durian, open=True, **view), "Force<"))
    assert "keeps 100% of it" in again.text
    # A force at every timestep leaves no button for those that it overrules.
    assert "f = 1, timestep 9" not in Frame(durian, forces="f=1@9,f=0").text


@pytest.mark.parametrize("cell", ["lstm", "gru"])
def test_the_ready_made_force_on_because_changes_the_answer(cell):
    viewer = viewer_for("because", cell=cell)
    before, after = probabilities(Frame(viewer, **pressed(Frame(viewer), "Force . = ")).text)
    assert before - after > 20


def test_the_counter_draws_the_count_that_it_says_to_compare_with():
    belt = Frame(viewer_for("counter"), input="up up down down down").figures["belt"]
    words = next(trace["text"] for trace in belt["data"] if trace["mode"] == "text")
    assert [word for word in words if re.fullmatch(r"−?\d", word)] == ["1", "2", "1", "0", "−1"]
    marks = next(trace["y"] for trace in belt["data"] if trace.get("name") == "the count")
    loads = [float(row[-1]) for row in belt["layout"]["meta"]["table"]["rows"]]
    assert np.corrcoef(marks, loads)[0, 1] > 0.9


def test_an_unknown_word_is_named_and_the_page_says_what_it_shows_instead(durian):
    frame = Frame(durian, input="I like <b>mango</b> and then later I hate durian")
    assert re.search("never seen “.*mango.*”.*apples, durian", frame.text)
    assert "<b>mango" not in frame.html
    assert [row[1] for row in frame.figures["belt"]["layout"]["meta"]["table"]["rows"]] == [
        "I",
        "like",
    ]
    assert "Only the beginning is shown: “I like”" in frame.text
    assert "not your input but an example" in Frame(durian, input="mango is good").text


def test_switching_off_the_only_unit_leaves_chance(durian):
    text = Frame(durian, tab="units", off=1).text
    assert 40 < float(re.search(r"from 100% to ([\d.]+)%", text)[1]) < 60


def test_the_gradient_check_catches_a_wrong_backward_step(monkeypatch):
    assert "14 of 14" in Frame(viewer_for("counter", steps=3), every_tab=True).text
    viewer = viewer_for("counter", steps=3)
    monkeypatch.setitem(CELLS, "lstm", LeakyLSTM)
    assert "✗" in Frame(viewer, every_tab=True).text


def test_influence_is_what_swapping_the_word_does(durian):
    run, words = durian.jobs[0].run, ["I", "like", "durian", "and", "then", "I", "hate", "apples"]
    network, x = run.learner.network_at(dtype=np.float64), run.task.read(" ".join(words))
    shares = influence(network, x, 7, 0, (), range(8))

    def log_odds(third):
        output = run.inspect(" ".join([*words[:2], third, *words[3:]])).output
        return math.log(output["apples"] / output["durian"])

    others = [log_odds(word) for word in run.task.words if word != "durian"]
    assert shares[2] == pytest.approx(log_odds("durian") - np.mean(others), abs=1e-3)
    assert shares[7] > 5 * abs(
        shares[2]
    )  # the last fruit decides, and the erased one hardly counts


def test_influence_shows_the_forces_that_act_on_it(durian):
    assert "f = 1, timestep 9" in Frame(durian, tab="influence", forces="f=1@9").text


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


def test_a_load_that_rounds_to_nothing_has_no_sign_and_a_minus_is_never_a_hyphen():
    viewer = viewer_for("durian")
    for tab in "belt", "cell", "numbers":
        frame = Frame(viewer, tab=tab, stage=1)
        texts = [trace.get("text") for chart in frame.figures.values() for trace in chart["data"]]
        written = f"{texts} {frame.text}"
        assert re.search(r"−\d\.\d\d", written)
        assert not re.search(r"-\d\.\d\d|[+−]0\.00\b", written)
