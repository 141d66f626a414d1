"""The classic tutorial's LSTM, number for number, through the engine's real training step."""

import json
from functools import partial

import numpy as np
import pytest
from networks import REFERENCE

from gatelab import engine
from gatelab.engine.activations import softmax
from gatelab.engine.recurrent.learner import RecurrentLearner
from gatelab.engine.tasks.examples import Examples, Sequences
from gatelab.engine.tasks.sum_threshold import SumThreshold

CLASSIC = json.loads((REFERENCE / "classic_lstm.json").read_text(encoding="utf-8"))
assert_close = partial(np.testing.assert_allclose, rtol=0, atol=1e-7)


def by_name(stacked):
    named = {"head.W": stacked["Why"], "head.b": stacked["by"]}
    for letter, key in {"W": "Wx", "U": "Wh", "b": "b"}.items():
        for gate, rows in zip("figo", np.split(np.array(stacked[key]), 4)):
            named[f"layer1.forward.{letter}_{gate}"] = rows
    return named


def assert_matches(network, flat, stacked):
    ours, theirs = network.named(flat), by_name(stacked)
    assert ours.keys() == theirs.keys()
    for name, values in theirs.items():
        assert_close(ours[name], values, err_msg=name)


@pytest.fixture
def learner():
    x = Sequences(np.array(CLASSIC["x"]), np.array([0]), np.array([5]))
    task = SumThreshold(Examples(x, np.array([CLASSIC["target"]])), None, 0.5, (), ("0", "1"))
    learner = RecurrentLearner(task, engine.PRESETS["one-sample"].settings(), np.float64)
    for name, weights in learner.network.named(learner.network.weights).items():
        weights[:] = by_name(CLASSIC["weights"])[name]
    return learner


def test_gates_states_and_answer(learner):
    done = learner.network.forward(learner.task.train.batch(np.array([0])))
    for name in "figoch":
        assert_close(getattr(done.unrolled.traces[0][0], name)[:, :, 0], CLASSIC["steps"][name])
    assert_close(softmax(done.outputs)[:, 0], CLASSIC["probabilities"])


def test_loss_and_gradients(learner):
    assert_close(learner.train_step(0), CLASSIC["loss"])
    assert_matches(learner.network, learner.network.gradient, CLASSIC["gradients"])


def test_weights_after_500_updates(learner):
    for step in range(learner.steps):
        learner.train_step(step)
    assert_matches(learner.network, learner.network.weights, CLASSIC["weights_after_500"])
    assert_close(learner.evaluate().loss, CLASSIC["loss_after_500"])
