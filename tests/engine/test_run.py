"""A run depends on its settings alone, keeps a bounded past, and stops when it diverges."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from networks import CELLS, KINDS, assert_same_run, random_task, run_of

from gatelab import engine
from gatelab.engine import saving
from gatelab.engine.data.source import Source
from gatelab.engine.run import FEWEST_SNAPSHOTS, SNAPSHOT_BYTES, snapshot_steps

SMALL = {"samples": 50, "batch": 8, "steps": 200, "length": 6, "hidden": 3}
BUSY = {"layers": 2, "dropout": 0.2, "embedding_size": 3}


@pytest.fixture(scope="module")
def straight():
    return engine.train("first-symbol", **SMALL, **BUSY)


@settings(max_examples=12)
@given(st.lists(st.sampled_from(["step", "stretch", "moment", "look", "undo", "save"]), max_size=9))
def test_a_run_is_the_same_however_it_is_interrupted(straight, actions):
    run = engine.start("first-symbol", **SMALL, **BUSY)
    for action in actions:
        if action == "look":
            assert 0 <= run.score <= 1
            run.inspect("A x y", force="f=0.5", snapshot=0)
        elif action == "undo":
            checkpoint, records = run.checkpoint(), len(run.history)
            run.advance(9).restore(*checkpoint)
            del run.history[records:], run.snapshots[records:]
        elif action == "save":
            run = saving.from_bytes(Source("run", run.to_bytes()))
        else:
            run.advance(*{"step": [1], "stretch": [37], "moment": [None, 0]}[action])
    assert_same_run(run.advance(), straight)


@pytest.mark.parametrize(("cell", "shape", "bidirectional"), KINDS)
def test_state_and_step_decide_the_rest_in_a_fresh_learner(cell, shape, bidirectional):
    task = random_task(shape, [1, 7, 3, 2, 5, 4, 2])
    first, second = (
        run_of(task, cell=cell, bidirectional=bidirectional, batch=3, steps=9, **BUSY)
        for _ in range(2)
    )
    second.restore(*first.advance(4).checkpoint())
    assert np.array_equal(first.advance().learner.state, second.advance().learner.state)


def test_another_seed_is_another_run(straight):
    other = engine.train("first-symbol", **SMALL, **BUSY, seed=1)
    assert not np.array_equal(other.snapshots[0], straight.snapshots[0])
    assert not np.array_equal(other.task.train.x.values, straight.task.train.x.values)


@given(st.integers(1, 200_000), st.integers(4, 20_000_000))
def test_snapshots_are_bounded_and_span_the_run(steps, size):
    marks = snapshot_steps(steps, size)
    assert marks == sorted(set(marks)) and (marks[0], marks[-1]) == (0, steps)
    assert len(marks) <= min(160, max(FEWEST_SNAPSHOTS, SNAPSHOT_BYTES // size))


def test_each_snapshot_holds_the_weights_of_its_step(straight):
    assert [record.step for record in straight.history] == straight.marks
    assert len(straight.snapshots) == len(straight.marks) < straight.steps
    for place in (0, 30):
        again = engine.start("first-symbol", **SMALL, **BUSY).advance(straight.marks[place])
        assert np.array_equal(again.learner.network.weights, straight.snapshots[place])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("cell", CELLS)
@pytest.mark.parametrize("optimizer", ["sgd", "adam"])
@pytest.mark.parametrize("preset", ["sum-threshold", "adding"])
def test_a_huge_learning_rate_stops_with_a_finite_state(preset, cell, optimizer):
    run = engine.train(preset, **SMALL, cell=cell, optimizer=optimizer, lr=1e9, clip=0)
    assert run.status == "diverged" and run.step < 20
    assert np.isfinite(run.learner.state).all() and np.isfinite(run.snapshots).all()
    stopped_at = run.step
    assert run.advance().step == stopped_at


def test_a_step_that_is_not_finite_changes_nothing():
    run = engine.start("adding", **SMALL).advance(5)
    before = run.learner.state.copy()
    run.task.train.y[:] = np.inf
    assert (run.advance().status, run.step, run.progress.last_loss) == ("diverged", 5, None)
    assert np.array_equal(run.learner.state, before)


def test_sum_threshold_learns_and_one_sample_only_memorises():
    assert engine.train("sum-threshold").score >= 0.98
    run = engine.train("one-sample")
    assert run.history[-1].loss < 0.15 and abs(run.score - 0.5) < 0.03
