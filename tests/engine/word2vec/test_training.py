import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gatelab import engine
from gatelab.engine.word2vec.blocks import BREAK, GROUP, cut
from gatelab.engine.word2vec.gradients import MODELS
from gatelab.engine.word2vec.loss import negative_sampling_loss
from gatelab.engine.word2vec.pretrain import pretrain
from gatelab.engine.word2vec.rows import sum_by_id
from gatelab.engine.word2vec.toy import ANALOGY

BOTH = pytest.mark.parametrize("model", MODELS)


def train(text, **settings):
    return engine.train("word2vec", engine.Source("text.txt", text.encode()), **settings)


def neighbours(text, at, window):
    """Each neighbour's word and weight, found the slow way."""
    for side in -1, 1:
        for distance in range(1, window + 1):
            place = at + side * distance
            if not 0 <= place < len(text) or text[place] == BREAK:
                break
            yield text[place], (window + 1 - distance) / window


def pair_by_pair(model, table, text, window, negatives, share):
    """The textbook's loss and gradient, with each negative counting `share` times."""
    loss, gradient = 0, np.zeros_like(table)
    for at in np.flatnonzero(text != BREAK):
        near = list(neighbours(text, at, window))
        if model == "skipgram":
            pairs = [([(text[at], 1)], word, weight) for word, weight in near]
        else:
            pairs = [(near, text[at], 1)] if near else []
        for askers, true, weight in pairs:
            h = np.average([table[w, 0] for w, _ in askers], 0, [x for _, x in askers])
            for drawn, part in ([true], 1 - share), (negatives, share):
                found = negative_sampling_loss([h], table[:, 1], [true], [drawn])
                loss += weight * part * found.loss
                gradient[:, 1] += weight * part * found.dW_out
                for word, nearness in askers:
                    gradient[word, 0] += weight * part * nearness * found.dh[0]
    return loss, gradient


@BOTH
@given(seed=st.integers(0, 999), window=st.integers(1, 12), size=st.integers(3, 200))
def test_blocks_give_the_gradient_of_every_pair_once(model, seed, window, size):
    rng = np.random.default_rng(seed)
    text, kept = rng.integers(BREAK, 7, size=90), rng.random(90) < 0.8
    table, negatives = rng.normal(size=(7, 2, 3)), rng.integers(7, size=4)
    loss, gradient = 0, np.zeros_like(table)
    for centres in slice(0, 37), slice(37, 90):
        for stretch in cut(text, kept, centres, window, size):
            shared = np.tile(negatives, (len(stretch.room) // GROUP, 1))
            found = MODELS[model].gradients(table, stretch, shared, 2)
            loss += found.loss
            np.add.at(gradient, stretch.grouped, found.dwords)
            np.add.at(gradient[:, 1], shared.ravel(), found.dnegatives)
    thinned = text[kept | (text == BREAK)]
    expected = pair_by_pair(model, table, thinned, window, negatives, share=2 / 4)
    assert loss == pytest.approx(expected[0], rel=1e-5)
    np.testing.assert_allclose(gradient, expected[1], atol=1e-3)


@given(st.lists(st.integers(0, 9), min_size=1))
def test_each_occurrence_adds_its_row(ids):
    rows, expected = np.random.default_rng(0).normal(size=(len(ids), 2)), np.zeros((10, 2))
    np.add.at(expected, ids, rows)
    distinct, sums = sum_by_id(np.array(ids), rows)
    assert sorted(distinct) == sorted(set(ids))
    np.testing.assert_allclose(sums, expected[distinct])


@BOTH
@pytest.mark.parametrize("subsample", [0, 1e-3])
@pytest.mark.parametrize(
    "text",
    [
        "the dog and the cat",
        "a b",
        " ".join(f"w{k % 10}" for k in range(3000)),
        " ".join("a" if k % 10 < 7 else f"w{k // 40 % 20}" for k in range(2000)),
        " ".join(f"w{k % 500}" for k in range(5000)) + "\n" + "ha " * 1000,
    ],
    ids=["one sentence", "two words", "ten words", "70% one word", "a burst"],
)
def test_any_corpus_trains_and_its_loss_falls(model, subsample, text):
    run = train(text, model=model, subsample=subsample, min_count=1, dim=16, epochs=3)
    assert run.status == "finished" and np.isfinite(run.learner.state).all()
    assert run.score < run.history[0].score


def test_a_huge_rate_stops_with_finite_vectors():
    run = engine.train("word2vec-toy", lr=1e9)
    assert run.status == "diverged" and np.isfinite(run.vectors.inputs).all()
    assert np.isfinite(run.snapshots[-1]).all()


def test_the_first_loss_is_a_mean_for_each_pair():
    run = train(" ".join(f"w{k % 2000}" for k in range(6000)), min_count=1, epochs=1, dim=4)
    assert run.history[0].loss == pytest.approx(6 * np.log(2), rel=0.01)


@pytest.mark.parametrize("language", ANALOGY)
def test_the_toy_text_shows_groups_and_the_analogy_in_two_dimensions(language):
    run = engine.train("word2vec-toy", language=language)
    *given_words, answer = ANALOGY[language]
    animals = {"en": ("cows", "goats", "gold"), "ko": ("소를", "염소를", "황금을")}[language]
    assert run.vectors.inputs.shape[1] == 2 and run.score < run.task.baseline
    assert run.vectors.analogy(*given_words)[0].word == answer
    assert run.vectors.similarity(*animals[:2]) > 0.9 > 0 > run.vectors.similarity(*animals[1:])


def test_a_saved_run_goes_on_to_the_same_vectors(tmp_path):
    engine.start("word2vec-toy", epochs=2).advance(17).save(tmp_path / "run")
    resumed, whole = engine.load(tmp_path / "run").advance(), engine.train("word2vec-toy", epochs=2)
    np.testing.assert_array_equal(resumed.vectors.inputs, whole.vectors.inputs)
    assert resumed.vectors.words == whole.vectors.words and resumed.history == whole.history


def test_a_new_process_gives_the_same_vectors():
    code = "engine.train('word2vec-toy', epochs=1, seed=3).vectors.inputs.tolist()"
    command = [sys.executable, "-c", f"from gatelab import engine; print({code})"]
    printed = subprocess.check_output(command, cwd=Path(__file__).parents[3], text=True)
    here = engine.train("word2vec-toy", epochs=1, seed=3).vectors.inputs.tolist()
    assert printed.strip() == str(here)


def test_pretraining_puts_words_of_one_topic_together():
    rng = np.random.default_rng(0)
    sentences = rng.integers(50, size=(2000, 6)) + 50 * rng.integers(2, size=(2000, 1))
    vectors = pretrain(sentences.ravel(), np.full(2000, 6), 101, 8, seed=0)
    distances = np.linalg.norm(vectors - vectors[0], axis=1)
    assert vectors.shape == (101, 8) and distances[:50].max() < distances[50:100].min()


def test_pretraining_survives_sentences_of_one_word():
    assert np.isfinite(pretrain(np.arange(3), np.ones(3, int), 3, 4, seed=0)).all()
