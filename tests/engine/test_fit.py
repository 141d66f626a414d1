"""engine.fit, on arrays in the forms that people have."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from networks import assert_same_run

from gatelab import engine
from gatelab.engine import GatelabError
from gatelab.engine.data.source import Source
from gatelab.engine.networks.gradient_check import check_gradients
from gatelab.engine.saving import from_bytes

RNG = np.random.default_rng(0)
RAGGED = [RNG.normal(size=(length, 2)) for length in RNG.integers(2, 8, 400)]
SUMS = [x[:, 0].cumsum() for x in RAGGED]
ANSWERS = {
    "a class at the end": ["up" if sums[-1] > 0 else "down" for sums in SUMS],
    "a number at the end": [sums[-1] for sums in SUMS],
    "a class at each timestep": [sums > 0 for sums in SUMS],
    "a number at each timestep": SUMS,
}


@pytest.mark.parametrize("kind", ANSWERS)
def test_it_learns_from_unequal_lengths_and_is_saved_whole(kind):
    run = engine.fit(RAGGED, ANSWERS[kind], hidden=6, steps=300)
    assert run.outcome() == "learnt"
    reopened = from_bytes(Source("run", run.to_bytes()))
    assert_same_run(run, reopened)
    reading = reopened.inspect([[1, 0], [1, 0], [-0.5, 0]])
    if "number" in kind:
        assert reading.output == pytest.approx(1.5, abs=0.4)
    else:
        assert max(reading.output, key=reading.output.get) in ("up", "True")
    assert len(reading.outputs or ()) == 3 * ("each" in kind)
    network = run.learner.network_at(dtype=np.float64)
    assert all(
        c.agrees for c in check_gradients(network, run.task.train.batch(np.arange(5)), most=2)
    )


def test_large_numbers_are_learnt_and_answered_in_their_own_units():
    x = 5e6 + 1000 * RNG.random((300, 4))
    run = engine.fit(pd.DataFrame(x), pd.Series(x[:, -1] - 4e6), steps=300)
    assert run.inspect(x[0]).output == pytest.approx(x[0, -1] - 4e6, abs=30)
    assert run.inspect(run.task.example()).output > 1e6


def test_noise_is_not_learnt_and_no_sample_is_on_both_sides():
    x = RNG.random((60, 3))
    run = engine.fit(np.tile(x, (5, 1)), np.tile(RNG.integers(2, size=60), 5), steps=200)
    sides = [
        {side.x[k].tobytes() for k in range(len(side))}
        for side in (run.task.train, run.task.scored)
    ]
    assert not set.intersection(*sides) and run.outcome() != "learnt"


@pytest.mark.parametrize(
    ("y", "answers", "labels"),
    [
        (np.arange(30) % 3, None, ("0", "1", "2")),
        (np.arange(30)[:, None] % 2 * 1.0, None, ("0", "1")),
        (np.arange(30), None, ()),
        (np.arange(30) % 3, "numbers", ()),
        (np.arange(30) % 3 / 2, "classes", ("0", "0.5", "1")),
    ],
)
def test_classes_are_told_from_numbers(y, answers, labels):
    assert engine.fit(RNG.random((30, 4, 2)), y, answers=answers, steps=1).task.labels == labels


@pytest.mark.parametrize(
    ("x", "y", "named"),
    [
        (np.ones((9, 3, 2)), np.ones(8), "each of the 9 samples"),
        (np.ones((9, 3, 2)), np.eye(9)[:, :2], "not one-hot"),
        (np.ones((9, 3, 2)), np.ones((9, 3, 2)), "each of their timesteps"),
        ([[1, 2], [3, np.nan]], [0, 1], r"x\[1\] holds a NaN"),
        ([np.ones((2, 2)), np.ones((2, 3))], [0, 1], "the same features"),
        (["ab", "cd"], [0, 1], "x must be numbers"),
        (RNG.random((9, 3)), ["a"] * 9, "has 1 different answers"),
        (np.broadcast_to(0.0, (10**6, 10**3, 10)), [0, 1], "50,000,000 numbers"),
    ],
)
def test_a_refusal_names_the_cause(x, y, named):
    with pytest.raises(GatelabError, match=named):
        engine.fit(x, y)


anything = st.one_of(
    arrays.arrays(arrays.scalar_dtypes(), arrays.array_shapes(min_dims=0, min_side=0, max_side=6)),
    st.recursive(st.none() | st.floats() | st.integers() | st.text(max_size=2), st.lists),
)


@given(anything | st.just(RNG.random((6, 2))), anything | st.just([0, 1] * 3))
def test_any_arrays_train_or_get_a_message(x, y):
    try:
        assert engine.fit(x, y, steps=1).ended
    except GatelabError as error:
        assert str(error)
