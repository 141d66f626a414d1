"""A learner's own cell, from a file outside the package."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from networks import PADDED, exact_learner, random_task, whole_batch

from gatelab import engine
from gatelab.engine import Force, GatelabError
from gatelab.engine.cells.own import FOLDER_VARIABLE, from_path, offered
from gatelab.engine.exporting import exported
from gatelab.engine.networks.gradient_check import check_gradients
from gatelab.engine.saving import load

EXAMPLES = sorted((Path(__file__).parents[3] / "examples" / "cells").glob("*.py"))
COUPLED, MINIMAL, PEEPHOLE = EXAMPLES
each_example = pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)


def edited(tmp_path, old, new, source=COUPLED):
    text = source.read_text("utf-8")
    assert old in text
    (tmp_path / "mine.py").write_text(text.replace(old, new), "utf-8")
    return tmp_path / "mine.py"


@each_example
def test_an_example_is_short_and_its_gradients_are_right_also_when_forced(path):
    assert len(path.read_text("utf-8").splitlines()) <= 40
    task, cell = random_task("translate", PADDED), from_path(path)
    network = exact_learner(task, cell=cell, layers=2, bidirectional=True, hidden=2).network
    gates = cell.cell.about.gates
    assert cell.cell.about.forceable == (*gates, "h")
    for forces in [], [Force(gate, 0.5, step=2) for gate in gates]:
        assert all(c.agrees for c in check_gradients(network, whole_batch(task), forces, most=2))


@each_example
def test_an_example_learns_is_forced_saved_and_loaded(path, tmp_path):
    kind = from_path(path).cell
    run = engine.train("durian", cell=kind, hidden=2, steps=200)
    assert run.score > 0.95
    gate = kind.about.with_role("keep")
    forced = run.trace("I like apples", f"{gate}=0.25@2")
    assert getattr(forced, gate)[1] == pytest.approx(0.25)
    run.save(tmp_path / "run")
    for given in kind, path:
        assert load(tmp_path / "run", cell=given).history == run.history
    with pytest.raises(GatelabError, match=f"cell called “{kind.__name__.lower()}”"):
        load(tmp_path / "run")
    with pytest.raises(GatelabError, match="PyTorch has no cell like"):
        exported(run, "pytorch")


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("(1 - f) * (1 - g**2)", "(1 - f)", r"line 18: da_g is wrong.* gave .* give .*\n.*da_g = "),
        ("dc_prev = dc * f", "dc_prev = dc", "line 20: dc_prev is wrong"),
        ("o = sigmoid(a_o)", "o = sigmod(a_o)", "mine.py, line 9: NameError.*sigmod"),
        ("o = sigmoid(a_o)", "o = sigmoid(a_o", "line 9: SyntaxError"),
        ("h, c, f, g, o\n", "h, c, g, f, o\n", r"line 12: step must return .*\(h, c, f, g, o\)"),
        ("g = tanh(a_g)", "g = tanh(a_g - a_g.mean())", "depends on other units"),
        ("g = tanh(a_g)", "g = a_g**0.5", "not a finite number"),
        ("(dh, dc, c_prev,", "(dh, dc, x, c_prev,", "cannot take x"),
        ("a_o, h_prev, c_prev", "a_o, c_prev, h_prev", "line 6: step must take"),
        ('"keep"', '"forget"', "no role “forget”"),
        ("class Coupled(Cell)", "class Coupled", "must define one subclass of Cell"),
        ("    step = step\n", "", "needs a function step"),
        ("from gatelab", "raise SystemExit\nfrom gatelab", "line 3: SystemExit"),
    ],
)
def test_a_mistake_is_named_at_its_line(tmp_path, old, new, named):
    with pytest.raises(GatelabError, match=named):
        engine.start("adding", cell=edited(tmp_path, old, new))


def test_a_cell_that_the_compiler_cannot_take_trains_in_numpy_with_a_note(tmp_path):
    pytest.importorskip("numba")
    path = edited(tmp_path, "n = tanh(a_n)", "n = tanh(a_n) * float(repr(1.0))", MINIMAL)
    with pytest.warns(UserWarning, match="trains in plain NumPy"):
        slow = engine.train("durian", cell=path, steps=20)
    usual = engine.train("durian", cell=MINIMAL, steps=20)
    assert slow.history[-1].loss == pytest.approx(usual.history[-1].loss, rel=1e-3)


def test_an_edit_makes_other_settings_and_leaves_the_old_run_alone(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    edited(tmp_path, "n = tanh(a_n)", "n = tanh(a_n)", MINIMAL)
    before = engine.start("durian", cell="MinimalGRU")
    assert before.settings == engine.PRESETS["durian"].settings(cell="minimalgru")
    sent, h = pickle.dumps(before.settings), before.trace("I like apples").h

    edited(tmp_path, "n = tanh(a_n)", "n = -tanh(a_n)", MINIMAL)
    after = engine.start("durian", cell="minimalgru")
    assert after.settings != before.settings == pickle.loads(sent)
    assert np.array_equal(before.trace("I like apples").h, h)
    assert after.trace("I like apples").h == pytest.approx(-h)

    edited(tmp_path, "n = tanh(a_n)", "n = ", MINIMAL)
    assert not offered().cells and "mine.py, line 11" in offered().problems[0]


def test_neither_settings_nor_a_saved_run_can_name_code_to_run(tmp_path):
    path = edited(tmp_path, "from gatelab", f"open({str(tmp_path / 'ran')!r}, 'w')\nfrom gatelab")
    with pytest.raises(GatelabError, match="cell cannot be"):
        engine.PRESETS["adding"].settings(cell=str(path))  # as a link's values arrive
    run = engine.start("one-sample")
    run.settings = run.settings.model_copy(update={"cell": str(path)})
    run.save(tmp_path / "run")
    with pytest.raises(GatelabError, match="holds no code"):
        load(tmp_path / "run")
    assert not (tmp_path / "ran").exists()


def test_what_a_step_works_out_on_the_way_is_written_into_its_equations(tmp_path):
    path = edited(tmp_path, "    c = f * c_prev + (1 - f)", "    i = 1 - f\n    c = f * c_prev + i")
    assert from_path(path).cell.about.equations["c"].formula == "{f} × {c_prev} + (1 − {f}) × {g}"
