import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gatelab import engine
from gatelab.engine.compiler import compiled
from gatelab.engine.networks.settings import RecurrentSettings
from gatelab.engine.word2vec import model as model_module
from gatelab.engine.word2vec import training
from gatelab.engine.word2vec.exam import set_exam
from gatelab.engine.word2vec.loss import negative_sampling_loss
from gatelab.engine.word2vec.pretrain import pretrain
from gatelab.engine.word2vec.sampler import UnigramSampler
from gatelab.engine.word2vec.settings import Word2VecSettings
from gatelab.engine.word2vec.toy import ANALOGY, toy_text
from gatelab.engine.word2vec.word_ids import BREAK

ROOT = Path(__file__).parents[3]
BOTH = pytest.mark.parametrize("model", ["skipgram", "cbow"])


def train(text, **changes):
    return engine.train("word2vec", engine.Source("text.txt", text.encode()), **changes)


def random_case(seed, window, dim=3):
    """A text of 7 words in short sentences, its reaches, its draws and two matrices."""
    rng = np.random.default_rng(seed)
    text = np.concatenate([[0, 1], rng.integers(BREAK, 7, size=40), [BREAK]]).astype(np.int32)
    reaches = rng.integers(1, window + 1, len(text), np.int32) * (text != BREAK)
    drawn = rng.integers(7, size=(len(text) + 3, 2), dtype=np.int32)
    return text, reaches, drawn, rng.normal(size=(2, 7, dim)) / dim**0.25


def pairs_of(model, text, reaches):
    """Each pair's place, input words and true word, found the slow way."""
    sentences = np.where(text == BREAK, np.nan, np.cumsum(text == BREAK))
    for at, reach in enumerate(reaches):
        distances = np.abs(np.arange(len(text)) - at)
        near = text[(sentences == sentences[at]) & (distances > 0) & (distances <= reach)]
        if model == "skipgram":
            yield from ((at, [text[at]], word) for word in near)
        elif len(near):
            yield at, near, text[at]


@BOTH
@settings(max_examples=20)
@given(seed=st.integers(0, 999), window=st.integers(1, 12))
def test_the_loop_takes_the_gradient_of_every_pair_once(model, seed, window):
    text, reaches, drawn, start = random_case(seed, window)
    pairs, loss, gradient = list(pairs_of(model, text, reaches)), 0, np.zeros_like(start)
    for at, inputs, true in pairs:
        for negatives in drawn[at : at + 3].T:  # two sets of K, each worth half
            h = start[0, inputs].mean(axis=0)
            found = negative_sampling_loss([h], start[1], [true], [negatives])
            loss += found.loss / 2
            gradient[1] += found.dW_out / 2
            np.add.at(gradient[0], inputs, found.dh / 2)
    moved, rate = start.copy(), 1e-8  # so small that the order of the updates does not matter
    found = training.train(
        *moved, text, reaches, drawn, model == "cbow", rate, *training.spares(float)
    )
    assert found == (pytest.approx(loss, rel=1e-5), len(pairs))
    np.testing.assert_allclose((start - moved) / rate, gradient, atol=1e-3)


@BOTH
@pytest.mark.parametrize("dim", [2, 50, 512])
def test_compiled_and_plain_give_the_same_numbers(model, dim):
    text, reaches, drawn, start = random_case(dim, 8, dim)
    plain, fast = start.astype(np.float32), start.astype(np.float32)
    given = text, reaches, drawn, model == "cbow", 0.02, *training.spares(np.float32)
    loss, pairs = training.train(*plain, *given)
    assert compiled(training.train)(*fast, *given) == (pytest.approx(loss, rel=1e-5), pairs)
    assert np.abs(plain - start).max() > 0.01
    np.testing.assert_allclose(fast, plain, atol=1e-4)


def test_a_whole_run_is_the_same_without_the_compiler(monkeypatch):
    fast = train(toy_text("en")[:2000], dim=20, epochs=2, min_count=1)
    monkeypatch.setattr(model_module, "_compiled_train", lambda: training.train)
    plain = train(toy_text("en")[:2000], dim=20, epochs=2, min_count=1)
    np.testing.assert_allclose(fast.learner.state, plain.learner.state, atol=1e-5)


def test_the_largest_settings_fit_the_spare_arrays():
    dim, window, K = (Word2VecSettings.bounds(name)[1] for name in ("dim", "window", "negatives"))
    widest = max(model_module.row_width(dim), 2 * window, training.SHARING + 2 * K)
    assert widest <= training.SPARE[1]
    assert RecurrentSettings.bounds("embedding_size")[1] <= training.SPARE[1]


@BOTH
def test_the_held_out_loss_is_what_training_would_meet(model):
    text, _reaches, _drawn, matrices = random_case(0, 1)
    sampler, rng = UnigramSampler(np.arange(1, 8)), np.random.default_rng(0)
    window = 1 if model == "cbow" else 3  # the exam's mean of a wider window is a weighted one
    exam = set_exam(text, Word2VecSettings(model=model, window=window), sampler, rng)
    text = np.tile(text, 2000)
    reaches = rng.integers(1, window + 1, len(text), np.int32) * (text != BREAK)
    given = text, reaches, sampler.draw((len(text) + 5, 1), rng), model == "cbow", 0.0
    loss, pairs = compiled(training.train)(
        *matrices.astype(np.float32), *given, *training.spares(np.float32)
    )
    assert exam.tally(exam.scores(matrices)).mean == pytest.approx(loss / pairs, rel=0.015)


def test_an_epoch_meets_every_pair_once_across_the_edges_of_its_steps(monkeypatch):
    counted = []
    monkeypatch.setattr(model_module, "_compiled_train", lambda: counting)

    def counting(*given):
        loss, pairs = training.train(*given)
        counted.append(pairs)
        return loss, pairs

    run = train("a b c " * 70, window=1, subsample=0, epochs=1, dim=2)
    text = run.task.text
    assert run.steps > 2 and sum(counted) == 2 * np.sum((text[1:] != BREAK) & (text[:-1] != BREAK))


@BOTH
def test_the_widest_window_trains_on_one_long_line(model):
    words = np.random.default_rng(0).zipf(1.3, 20_000) % 500
    run = train(" ".join(f"w{k}" for k in words), model=model, window=50, dim=16, epochs=2)
    assert run.status == "finished" and run.score < 0.8 * run.history[0].score


def test_only_training_loads_numba(tmp_path):
    code = (
        "import sys; from gatelab import engine; engine.start('word2vec-toy').save(sys.argv[1]);"
        "run = engine.load(sys.argv[1]); run.summary(), run.vectors; print('numba' in sys.modules)"
    )
    command = [sys.executable, "-c", code, tmp_path / "run"]
    assert subprocess.check_output(command, cwd=ROOT, text=True).strip() == "False"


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
    run = train(text, model=model, subsample=subsample, min_count=1, dim=16)
    assert run.status == "finished" and np.isfinite(run.learner.state).all()
    assert run.score < run.history[0].score


def test_a_huge_rate_stops_with_finite_vectors():
    run = engine.train("word2vec-toy", lr=1e9)
    assert run.status == "diverged" and np.isfinite(run.vectors.inputs).all()
    assert np.isfinite(run.snapshots[-1]).all()


def test_the_first_loss_is_a_mean_for_each_pair():
    run = train(" ".join(f"w{k % 2000}" for k in range(6000)), min_count=1, epochs=1, dim=4)
    assert run.history[0].loss == pytest.approx(6 * np.log(2), rel=0.01)


@BOTH
@pytest.mark.parametrize("negatives", [1, 5])
@pytest.mark.parametrize("language", ANALOGY)
def test_the_toy_text_shows_groups_and_the_analogy(language, negatives, model):
    run = engine.train("word2vec-toy", language=language, negatives=negatives, model=model)
    *given_words, answer = ANALOGY[language]
    animals = {"en": ("cows", "goats", "gold"), "ko": ("소를", "염소를", "황금을")}[language]
    assert run.vectors.inputs.shape[1] == (2 if negatives == 1 else 4)
    assert run.outcome() == "learnt" and run.vectors.analogy(*given_words)[0].word == answer
    assert run.vectors.similarity(*animals[:2]) > 0.9 > 0.3 > run.vectors.similarity(*animals[1:])


def test_the_toy_texts_nearest_words_to_king_are_titles():
    nearest = engine.train("word2vec-toy").vectors.most_similar("king", topn=4)
    assert {match.word for match in nearest} == {"prince", "duke", "lord", "baron"}


def test_a_saved_run_goes_on_to_the_same_vectors(tmp_path):
    engine.start("word2vec-toy", epochs=2).advance(17).save(tmp_path / "run")
    resumed, whole = engine.load(tmp_path / "run").advance(), engine.train("word2vec-toy", epochs=2)
    np.testing.assert_array_equal(resumed.vectors.inputs, whole.vectors.inputs)
    assert resumed.vectors.words == whole.vectors.words and resumed.history == whole.history


def test_a_new_process_gives_the_same_vectors():
    code = "engine.train('word2vec-toy', epochs=1, seed=3).vectors.inputs.tolist()"
    command = [sys.executable, "-c", f"from gatelab import engine; print({code})"]
    printed = subprocess.check_output(command, cwd=ROOT, text=True)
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
