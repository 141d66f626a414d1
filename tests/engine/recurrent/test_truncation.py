"""Truncated backpropagation through time, and the language model that uses it."""

import math
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from networks import assert_same_run
from numpy.testing import assert_allclose

from gatelab import engine
from gatelab.engine import GatelabError
from gatelab.engine.batches import Batch
from gatelab.engine.data.source import Source
from gatelab.engine.saving import from_bytes
from gatelab.engine.tasks.naive import Followed, kneser_ney_loss

RNG = np.random.default_rng(0)
WHO, DID, WHERE = (["cat", "dog", "owl"], ["sat", "ran"], ["mat", "log", "bough"])
# The place follows from the animal, three words before it: too far for a bigram.
# The numbers keep the held-out text from repeating the training text.
SENTENCES = [
    f"The {WHO[k]} {DID[d]} on a {WHERE[k]} for {h} {m} {s}."
    for k, d, h, m, s in RNG.integers([3, 2, 10, 10, 10], size=(1500, 5))
]
STORY = Source("story.txt", "\n".join(map(" ".join, zip(*[iter(SENTENCES)] * 3))).encode())
SMALL = {"hidden": 16, "embedding_size": 8, "batch": 8, "length": 20, "truncate": 10, "lr": 0.03}


@pytest.fixture(scope="module")
def storyteller():
    return engine.train("next-word", STORY, steps=400, **SMALL)


@pytest.mark.parametrize("kind", [engine.RNN, engine.GRU, engine.LSTM])
def test_the_gradient_is_that_of_each_stretch_alone_from_the_state_carried_into_it(kind):
    cell, x, dh = (
        kind(2, 3, dtype=np.float64),
        RNG.normal(size=(8, 2, 4)),
        RNG.normal(size=(8, 3, 4)),
    )
    expected, start = 0, None
    for stretch in np.s_[:2], np.s_[2:5], np.s_[5:]:
        trace = cell.backward(cell.forward(x[stretch], start=start), dh[stretch])
        expected, start = expected + cell.dW, [trace.final(name) for name in cell.about.states]
    cell.truncate = 3
    whole = cell.backward(cell.forward(x), dh)
    assert_allclose(cell.dW, expected, atol=1e-12)
    assert_allclose(whole.h[-1], start[0])


@pytest.mark.parametrize("cell", ["gru", "lstm"])
def test_the_gradient_stops_where_the_state_goes_on(cell):
    x = "A w x y z w x"
    whole, cut = (engine.start("first-symbol", cell=cell, samples=9, truncate=t) for t in (None, 3))
    assert_allclose(cut.trace(x).h, whole.trace(x).h)
    stopped, free = cut.gradients(x, "A"), whole.gradients(x, "A")
    assert (stopped.cuts, free.cuts) == ([4, 1], [])
    assert_allclose(stopped.on_belt[4:], free.on_belt[4:])
    assert free.on_belt[:4].all() and not (
        stopped.on_belt[:4].any() or stopped.along_belt[:4].any()
    )


def test_each_update_goes_on_from_the_states_that_the_last_one_left():
    learner = engine.start("next-word", STORY, layers=2, **SMALL | {"lr": 1e-9}).learner
    batches = []
    for step in range(3):
        batches.append(learner.batch_at(step))
        learner.train_step(step)
    x, y = (np.concatenate(parts) for parts in zip(*((b.x, b.y) for b in batches)))
    assert (x[1:] == y[:-1]).all()
    network = learner.network
    at_once = network.stack.finals(network.forward(Batch(x, None, y)).unrolled)
    assert_allclose(learner.carried, at_once, atol=1e-5)


def test_carried_states_survive_a_save(storyteller):
    paused = engine.start("next-word", STORY, steps=400, **SMALL).advance(37)
    assert_same_run(from_bytes(Source("run", paused.to_bytes())).advance(), storyteller)


def test_it_beats_counting_where_the_clue_lies_further_back(storyteller):
    summary, (bigram, unigram) = storyteller.summary(), storyteller.baselines().values()
    assert summary["score"] == pytest.approx(math.exp(storyteller.history[-1].held_out_loss))
    assert summary["score"] < bigram < unigram and summary["baseline"] == bigram
    assert (summary["outcome"], summary["score_name"]) == ("learnt", "perplexity")
    assert storyteller.inspect("The owl ran on a").output.startswith(" the owl ran on a bough for")


def test_a_character_model_gives_its_perplexity_too():
    summary = engine.train("shakespeare", STORY, steps=3, hidden=4, truncate=5).summary()
    assert summary["perplexity"] == pytest.approx(math.exp(summary["score"]))


def test_kneser_ney_agrees_with_plain_counting_and_adds_up_to_one():
    text, symbols = RNG.integers(5, size=40), 7
    pairs = Counter(pairwise(text.tolist()))
    train = Followed(text[:-1], text[1:], np.array([39]))
    for before in text[0], 6:
        asked = Followed(np.full(symbols, before), np.arange(symbols), np.ones(symbols, int))
        chances = np.exp(-kneser_ney_loss(train, asked, symbols).points)
        assert chances.sum() == pytest.approx(1)
    followers = {b: count for (a, b), count in pairs.items() if a == text[0]}
    novelty = (sum(b == text[1] for _a, b in pairs) + 1) / (len(pairs) + symbols)
    expected = (followers[text[1]] - 0.75 + 0.75 * len(followers) * novelty) / sum(
        followers.values()
    )
    first = Followed(text[:1], text[1:2], np.ones(1, int))
    assert kneser_ney_loss(train, first, symbols).mean == pytest.approx(-math.log(expected))


@pytest.mark.parametrize(
    ("preset", "changes", "named"),
    [
        ("next-word", {"data": STORY, "truncate": 101}, "further than the length, 100"),
        ("next-word", {"data": Source("t.txt", b"-" * 200)}, "too few words"),
        ("sum-threshold", {"truncate": 2}, "no setting “truncate”"),
    ],
)
def test_a_refusal_names_the_cause(preset, changes, named):
    with pytest.raises(GatelabError, match=named):
        engine.start(preset, **changes)
