import numpy as np
import pytest
from numpy.testing import assert_allclose

from gatelab import engine
from gatelab.engine.recurrent.reach import amplify, descend, gradient_by_distance


def learner_of(preset="adding", **changes):
    return engine.start(preset, samples=200, **changes).learner


@pytest.mark.parametrize("u", [0.1, 0.9, 2.0])
def test_a_linear_rnn_scales_the_gradient_by_u_at_every_step(u):
    learner = learner_of(cell="rnn", hidden=1, length=60)
    learner.task.scored.x.values[:] = 0  # so that h stays at 0, where tanh's slope is 1
    learner.network.stack.layers[0][0].W[:] = [1, 1, 0, 1]
    sizes = gradient_by_distance(amplify(learner, u))
    assert_allclose(sizes, u ** np.arange(60), rtol=1e-5)  # 1e-59 is 0 in float32


def test_a_higher_forget_bias_carries_the_gradient_further():
    far = {
        bias: gradient_by_distance(learner_of("first-symbol", forget_bias=bias))[-1]
        for bias in (0, 1, 3, "chrono")
    }
    assert far[0] < 1e-6 < far[1] < 1e-2 < min(far[3], far["chrono"])


def test_a_snapshot_is_measured_as_it_was():
    run = engine.start("adding", samples=200, steps=30)
    untrained = gradient_by_distance(run.learner)
    run.advance()
    assert np.array_equal(gradient_by_distance(run.learner, run.snapshots[0]), untrained)
    assert not np.allclose(gradient_by_distance(run.learner), untrained)


@pytest.mark.parametrize("factor", [0, 1e6])
def test_the_sizes_always_fit_a_log_axis(factor):
    sizes = gradient_by_distance(amplify(learner_of(cell="rnn", length=1000), factor))
    assert np.isfinite(np.log10(sizes)).all()


def test_clipping_holds_down_the_loss_of_an_exploding_rnn():
    settings = {"cell": "rnn", "optimizer": "sgd", "lr": 0.1, "steps": 40}
    free, clipped = (descend(amplify(learner_of(**settings, clip=c), 6)) for c in (0, 1))
    assert free.norms[0] == clipped.norms[0] > 10
    assert max(clipped.losses) < 10 and max(free.losses) > 1000
