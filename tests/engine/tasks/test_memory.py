import numpy as np
import pytest

from gatelab import engine


@pytest.mark.parametrize("length", [2, 7, 20])
def test_adding_marks_one_step_in_each_half_and_asks_for_their_sum(length):
    task = engine.start("adding", length=length, samples=200).task
    for row in range(200):
        values, markers = task.train.x[row].T
        first, second = np.flatnonzero(markers)
        assert first < length // 2 <= second < length == len(values)
        assert task.train.y[row] == values[first] + values[second]
    assert task.baseline == pytest.approx(1 - 0.9**2, abs=0.04)
    batch = task.train.batch(np.arange(5))
    assert np.allclose(task.signal(batch.x)[-1], batch.y)
    points, _answers = task.score((batch.y + np.array([0, 0.09, -0.09, 0.11, -0.11]))[None], batch)
    assert points.tolist() == [True, True, True, False, False]


def test_first_symbol_is_followed_only_by_distractors():
    task = engine.start("first-symbol", length=9, samples=200).task
    for examples in (task.train, task.held_out):
        for row in range(200):
            first, *rest = task.tokens(examples.x[row])
            assert first == task.labels[examples.y[row]]
            assert len(rest) == 8 and set(rest) <= set("wxyz")
    assert task.baseline == pytest.approx(0.25, abs=0.04)


@pytest.mark.parametrize(("preset", "least"), [("adding", 2), ("first-symbol", 5)])
def test_a_distance_too_short_names_the_least(preset, least):
    with pytest.raises(engine.GatelabError, match=f"at least {least}"):
        engine.start(preset, length=least - 1)


@pytest.mark.parametrize(
    ("preset", "changes", "succeeds"),
    [
        ("adding", {"cell": "lstm"}, True),
        ("adding", {"cell": "gru"}, True),
        ("adding", {"cell": "rnn"}, False),
        ("first-symbol", {}, True),
        ("first-symbol", {"forget_bias": 0}, False),
    ],
)
def test_the_presets_own_seed_tells_the_story(preset, changes, succeeds):
    run = engine.train(preset, **changes)
    assert (run.score >= run.preset.goal) == succeeds
