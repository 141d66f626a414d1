import numpy as np
import pytest
from networks import pytorch_answers
from numpy.testing import assert_allclose, assert_array_equal

from gatelab.engine.optimizers import OPTIMIZERS, clip, decayed

THEIRS = pytorch_answers("optimizers")


@pytest.mark.parametrize("name", ["sgd", "adam"])
def test_updates_match_pytorch(name):
    update, rows = OPTIMIZERS[name]
    state = np.zeros((rows, 7))
    state[0] = THEIRS["first"]
    for step, (gradient, expected) in enumerate(zip(THEIRS["gradients"], THEIRS[name])):
        update(state, gradient.copy(), float(THEIRS["rate"]), step)
        assert_allclose(state[0], expected, rtol=1e-12)


@pytest.mark.parametrize("by", ["norm", "entry"])
def test_clipping_matches_pytorch_and_reports_the_norm_before(by):
    changed = (THEIRS[by] != THEIRS["gradients"]).any(axis=1)
    assert changed.any() and not changed.all()
    for gradient, expected in zip(THEIRS["gradients"], THEIRS[by]):
        ours = gradient.copy()
        norm = clip([ours[:6], ours[6:]], float(THEIRS["limit"]), by)
        assert_allclose(ours, expected, rtol=1e-6)  # PyTorch adds 1e-6 to the norm
        assert norm == pytest.approx(np.linalg.norm(gradient))


def test_a_limit_of_zero_clips_nothing():
    gradient = np.array([3e4, -4e4])
    assert clip([gradient], 0, "norm") == 5e4
    assert_array_equal(gradient, [3e4, -4e4])


def test_decay_holds_for_half_the_run_and_then_falls_in_a_line():
    assert [decayed(4, step, 8) for step in range(8)] == [4, 4, 4, 4, 4, 3, 2, 1]
