import tracemalloc

import numpy as np
import pytest
from networks import KINDS, PADDED, random_task, run_of

from gatelab import engine
from gatelab.engine import GatelabError
from gatelab.engine.networks.settings import RecurrentSettings
from gatelab.engine.recurrent import limits
from gatelab.engine.recurrent.learner import RecurrentLearner


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"hidden": 0}, "from 1 to 512"),
        ({"hidden": 2.5}, "whole number"),
        ({"layers": 5}, "from 1 to 4"),
        ({"steps": 10**9}, "200,?000"),
        ({"lr": float("nan")}, "lr cannot be"),
        ({"dropout": 1}, "from 0 to 0.9"),
        ({"forget_bias": "long"}, "or chrono"),
        ({"cell": "transformer"}, "rnn, gru, lstm"),
        ({"hiden": 3}, "The settings are: .*hidden"),
        ({"gate_penalty": 0.1}, "does not use"),
        ({"samples": 500_000, "length": 1000}, "limit is 50,000,000"),
        ({"hidden": 512, "layers": 4, "bidirectional": True}, "limit is 5,000,000"),
        ({"hidden": 512, "batch": 4096, "length": 100}, "limit is 500 MB"),
    ],
)
def test_a_refusal_names_the_limit(changes, named):
    with pytest.raises(GatelabError, match=named):
        engine.start("sum-threshold", **changes)


@pytest.mark.parametrize(("cell", "shape", "bidirectional"), KINDS)
def test_weights_are_counted_before_they_are_made(cell, shape, bidirectional):
    task = random_task(shape, PADDED)
    for layers, embedding in [(1, 0), (3, 7)]:
        run = run_of(
            task, cell=cell, bidirectional=bidirectional, layers=layers, embedding_size=embedding
        )
        assert limits.count_weights(task, run.settings) == run.learner.network.size


@pytest.mark.parametrize(
    ("shape", "lengths", "symbols", "settings"),
    [
        ("last", [5] * 3000, 5, {}),
        ("last", [20] * 1000, 5, {"hidden": 16}),
        ("last", [20] * 1000, 5, {"hidden": 16, "cell": "rnn"}),
        ("last", [400] * 5, 5, {"hidden": 1, "batch": 2, "layers": 2, "bidirectional": True}),
        ("last", [60] * 9, 5, {"hidden": 200, "batch": 1}),
        ("last", [3] * 9, 5, {"hidden": 400}),
        ("last", np.arange(1, 151), 9000, {"hidden": 16, "embedding_size": 32, "dropout": 0.2}),
        ("every", np.arange(1, 91), 5, {"hidden": 32, "layers": 2, "bidirectional": True}),
        ("next", [30] * 100, 1500, {"cell": "gru", "hidden": 8}),
        ("generate", [20] * 300, 30, {"hidden": 48, "batch": 200, "optimizer": "sgd"}),
        ("translate", np.arange(400) % 20 + 1, 30, {"hidden": 32, "bidirectional": True}),
    ],
)
def test_the_estimate_covers_the_memory_that_is_really_used(shape, lengths, symbols, settings):
    task = random_task(shape, lengths, names=tuple(map(str, range(symbols))))
    settings = RecurrentSettings(steps=6, **settings)
    tracemalloc.start()
    try:
        learner = RecurrentLearner(task, settings)
        learner.evaluate(0.01)
        for step in range(learner.steps):
            learner.train_step(step)
        learner.evaluate()
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak <= learner.working_bytes <= 4 * peak
