"""A learner's own cell and own model, in the app."""

import numpy as np
import pytest
import safetensors.numpy

from support.harness import ROOT, running_app

CELL = (ROOT / "examples/cells/minimal_gru.py").read_text(encoding="utf-8")
CANDIDATE = "n = tanh(a_n)"


def test_the_page_follows_each_edit_of_a_cell(new_tab, tmp_path):
    pytest.importorskip("numba")

    def save(candidate):
        (tmp_path / "mine.py").write_text(CELL.replace(CANDIDATE, candidate), encoding="utf-8")

    save(CANDIDATE)
    with running_app("--cells", str(tmp_path)) as app:
        tab = new_tab("inside?cell=minimalgru&steps=20", on=app).train()
        assert tab.step() == 20
        assert "plain NumPy" not in tab.text()

        save("n = ")
        tab.page.get_by_text("mine.py, line").wait_for()
        assert tab.settle().step() == 20  # the run in hand stays

        save(f"{CANDIDATE} * float(repr(1.0))")  # right, but more than the compiler can take
        tab.page.wait_for_selector(".counter[data-step='0']")
        assert tab.settle().train().step() == 20
        assert "trains in plain NumPy" in tab.text()
        assert "mine.py, line" not in tab.text()


def test_a_pytorch_state_dict_is_uploaded_and_drawn_on_the_belt(new_tab, tmp_path):
    shapes = {"weight_ih_l0": (12, 2), "weight_hh_l0": (12, 3), "bias_ih_l0": 12, "bias_hh_l0": 12}
    weights = {name: np.zeros(shape, np.float32) for name, shape in shapes.items()}
    weights["bias_ih_l0"][3:6] = np.log(4)  # PyTorch's second gate is f, and σ(log 4) is 0.8
    safetensors.numpy.save_file(weights, tmp_path / "model.safetensors")

    tab = new_tab().unfold("Save and load")
    tab.page.locator("input[type=file]").set_input_files(tmp_path / "model.safetensors")
    tab.page.wait_for_url("**/architectures*")
    assert "keeps 80%" in str(tab.settle().show("Gates and belt").figure("belt"))
