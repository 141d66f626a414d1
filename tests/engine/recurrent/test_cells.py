"""A cell is two plain functions, and all the rest follows from them."""

import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from networks import PADDED, exact_learner, random_task, whole_batch

from gatelab import engine
from gatelab.engine.cells import CELLS
from gatelab.engine.networks.gradient_check import check_gradients

ROOT = Path(__file__).parents[3]


class Textbook(engine.LSTM):
    def step(a_f, a_i, a_g, a_o, h_prev, c_prev):
        f, i, o = 1 / (1 + np.exp(-a_f)), 1 / (1 + np.exp(-a_i)), 1 / (1 + np.exp(-a_o))
        g = np.tanh(a_g)
        c = f * c_prev + i * g
        return o * np.tanh(c), c, f, i, g, o


def test_a_subclass_with_the_textbooks_sigmoid_gets_the_right_gradient(monkeypatch):
    monkeypatch.setitem(CELLS, "lstm", Textbook)
    task = random_task("every", PADDED)
    comparisons = check_gradients(exact_learner(task).network, whole_batch(task))
    assert all(comparison.agrees for comparison in comparisons)


@pytest.mark.parametrize("name", ["dh", "dc", "df", "da_f", "dx", "f_prev"])
def test_what_was_not_computed_is_not_offered(name):
    with pytest.raises(AttributeError, match="after a backward pass"):
        getattr(engine.start("durian").trace("I like apples"), name)


def test_a_backward_pass_offers_only_what_it_worked_out():
    cell = engine.LSTM(3, 4)
    trace = cell.backward(cell.forward(np.ones((5, 3))), np.ones((5, 4)), dx=False)
    assert trace.dc.shape == trace.da_f.shape == (5, 4, 1)
    assert not hasattr(trace, "dx")


@pytest.mark.parametrize("cell", CELLS)
@pytest.mark.parametrize("value", [0, 0.3, 1])
def test_a_forced_value_holds_there_and_only_there(cell, value):
    run = engine.start("durian", cell=cell, hidden=2)
    free = run.trace("I like apples")
    for gate in free.cell.about.forceable:
        forced = run.trace("I like apples", engine.Force(gate, value, step=3, unit=2))
        expected = getattr(free, gate).copy()
        expected[2, 1] = value
        assert getattr(forced, gate) == pytest.approx(expected, abs=1e-6)


def test_no_code_outside_the_cells_names_one_or_its_gates():
    named = re.compile(
        r"""(==|!=|\bin|\[|getattr\(\w+,) *\(?["'](lstm|gru|rnn|[fiocgrzn])["']""", re.I
    )
    allowed = re.compile(r"dtype\.kind|layout")
    found = [
        f"{path.name}: {line.strip()}"
        for folder in ("engine", "ui", "pages", "cli")
        for path in (ROOT / folder).rglob("*.py")
        if path.parent.name not in ("cells", "homework")
        for line in path.read_text(encoding="utf-8").splitlines()
        if named.search(line) and not allowed.search(line)
    ]
    assert not found


@pytest.mark.parametrize("preset", engine.PRESETS.values(), ids=engine.PRESETS)
def test_a_presets_settings_survive_the_way_to_a_worker(preset):
    assert pickle.loads(pickle.dumps(preset.settings(seed=3))) == preset.settings(seed=3)


def test_a_preset_carries_only_the_settings_that_it_reads():
    carried = set(engine.PRESETS["adding"].settings().model_dump())
    assert {"hidden", "length", "samples"} <= carried
    assert not carried & {"corpus", "columns", "threshold", "gate_penalty", "embedding_size", "dim"}
    assert engine.PRESETS["adding"].settings(language="en") == engine.PRESETS["adding"].settings()
