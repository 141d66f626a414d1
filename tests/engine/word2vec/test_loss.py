import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gatelab.engine.messages import GatelabError
from gatelab.engine.word2vec.loss import negative_sampling_loss
from gatelab.engine.word2vec.sampler import UnigramSampler, keep_probabilities
from gatelab.engine.word2vec.update import one_update
from gatelab.engine.word2vec.vectors import Vectors

REFERENCE = json.loads(
    (Path(__file__).parents[2] / "reference" / "negative_sampling.json").read_text("utf-8")
)


def test_the_loss_and_its_gradients_match_the_reference():
    found = negative_sampling_loss(*(REFERENCE[k] for k in ("h", "W_out", "target", "negatives")))
    for name in "loss", "dh", "dW_out":
        np.testing.assert_allclose(getattr(found, name), REFERENCE[name], rtol=1e-12)


@given(st.integers(0, 999), st.integers(2, 6), st.integers(1, 4), st.integers(1, 7))
def test_the_gradients_match_central_differences(seed, V, B, K):
    rng = np.random.default_rng(seed)
    h, W_out = rng.normal(size=(B, 3)), rng.normal(size=(V, 3))
    ids = rng.integers(V, size=B), rng.integers(V, size=(B, K))
    found = negative_sampling_loss(h, W_out, *ids)
    for array, gradient in (h, found.dh), (W_out, found.dW_out):
        for place in np.ndindex(array.shape):
            sides = []
            for nudge in 1e-6, -2e-6, 1e-6:
                array[place] += nudge
                sides.append(negative_sampling_loss(h, W_out, *ids).loss)
            assert gradient[place] == pytest.approx((sides[0] - sides[1]) / 2e-6, abs=1e-7)


def test_a_negative_that_is_the_true_word_never_counts():
    h, W_out = [[1.0, 2.0]], [[0.5, -1.0], [0.3, 0.2]]
    masked = negative_sampling_loss(h, W_out, [0], [[0, 1, 0]])
    for found, plain in zip(masked, negative_sampling_loss(h, W_out, [0], [[1]])):
        np.testing.assert_allclose(found, plain)


def test_a_very_wrong_answer_has_its_true_loss():
    assert negative_sampling_loss([[100.0]], [[-10.0], [20.0]], [0], [[1]]).loss == 3000


@pytest.mark.parametrize(
    ("target", "negatives"),
    [([[0]], [[1]]), ([0, 1], [[1]]), ([0], [[]]), ([2], [[1]]), ([0], [[-1]]), ([0.5], [[1]])],
)
def test_wrong_shapes_and_ids_are_refused(target, negatives):
    with pytest.raises(GatelabError):
        negative_sampling_loss([[1.0]], [[1.0], [2.0]], target, negatives)


def test_one_update_is_the_textbook_step():
    inputs, outputs = np.random.default_rng(0).normal(size=(2, 4, 3))
    vectors = Vectors(list("abcd"), inputs, outputs, np.ones(4))
    before, after = one_update(vectors, np.array([0]), 1, np.array([2, 1, 2]), 0.1)
    yes, no = 1 / (1 + np.exp(-outputs[1:3] @ inputs[0]))
    np.testing.assert_allclose(before.probabilities, [yes, no, yes, no])
    np.testing.assert_allclose(before.losses, -np.log([yes, 1 - no, 1, 1 - no]))
    pull, push = (1 - yes) * outputs[1], 2 * no * outputs[2]
    np.testing.assert_allclose(after.h, inputs[0] + 0.1 * (pull - push))
    np.testing.assert_allclose(after.rows[1], outputs[2] - 0.1 * 2 * no * inputs[0])
    assert after.losses.sum() < before.losses.sum()


def test_the_sampler_matches_the_reference():
    expected = REFERENCE["sampling_probability_at_power_075"]
    np.testing.assert_allclose(UnigramSampler(REFERENCE["counts"]).probabilities, expected)


@pytest.mark.parametrize("power", [0, 0.75, 1])
@pytest.mark.parametrize("counts", [[70, 12, 8, 5, 2, 2, 1], [7, 0, 3], [10**4, 1, 1, 1]])
def test_draws_follow_count_to_the_power(counts, power):
    weights = np.array([count and count**power for count in counts])
    expected = 200_000 * weights / weights.sum()
    drawn = UnigramSampler(counts, power).draw((40_000, 5), 0)
    found = np.bincount(drawn.ravel(), minlength=len(counts))
    assert np.all(np.abs(found - expected) <= 4 * np.sqrt(expected))


@pytest.mark.parametrize("counts", [[], [0, 0], [3, -1], [[1, 2]], [1, float("nan")]])
def test_the_sampler_refuses_impossible_counts(counts):
    with pytest.raises(GatelabError):
        UnigramSampler(counts)


def test_subsampling_thins_only_common_words():
    counts = np.array([900, 99, 1])
    np.testing.assert_allclose(keep_probabilities(counts, 0.009)[[0, 2]], [0.1 + 0.01, 1])
    assert keep_probabilities(counts, 0).tolist() == [1, 1, 1]
