"""Texts as people bring them: short, repetitive, in tables and in other scripts."""

import tracemalloc
from pathlib import Path

import numpy as np
import pytest

from gatelab import engine
from gatelab.engine.verdict import judge
from gatelab.engine.word2vec.export import projector_files, word2vec_text
from gatelab.engine.word2vec.passages import hold_out
from gatelab.engine.word2vec.vectors import Vectors
from gatelab.engine.word2vec.word_ids import BREAK

INPUTS = Path(__file__).parents[1] / "data" / "inputs"


def lines_of(text):
    return [tuple(line[:-1]) for line in np.split(text, np.flatnonzero(text == BREAK)[:-1] + 1)]


@pytest.mark.parametrize(("name", "words"), [("pasted-en.txt", 95), ("pasted-ko.txt", 107)])
def test_a_pasted_paragraph_keeps_every_word_and_claims_nothing(name, words):
    run = engine.train("word2vec", INPUTS / name)
    assert len(run.vectors) == words and run.history[-1].loss < 0.6 * run.history[0].loss
    assert "The text is short" in run.task.notes()[-1]
    assert run.outcome() == "memorised" and "no held-out set" in judge(run).sentence


@pytest.mark.parametrize("model", ["skipgram", "cbow"])
def test_a_short_book_gets_the_epochs_to_beat_word_counts(model):
    assert engine.train("word2vec", INPUTS / "short-book.txt", model=model).outcome() == "learnt"


def test_settings_that_are_given_are_kept_on_a_short_text():
    run = engine.start("word2vec", INPUTS / "pasted-en.txt", min_count=5, epochs=2)
    assert len(run.vectors) == 5 and run.steps == 2 * run.learner.steps_an_epoch


def test_repeated_lines_of_random_words_are_not_learnt():
    run = engine.train("word2vec", INPUTS / "repeated-lines.txt", epochs=30, subsample=0)
    assert run.outcome() in ("chance", "memorised") and run.score > run.task.baseline
    assert set(lines_of(run.task.held_out)).isdisjoint(lines_of(run.task.text))


def test_a_paragraph_repeated_within_one_long_line_leaves_training_altogether():
    rng = np.random.default_rng(0)
    paragraph, filler = rng.integers(200, size=(2, 3000))
    text = np.concatenate([paragraph, filler[:1001], paragraph, filler[1001:], [BREAK]])
    rest, held_out = hold_out(text.astype(np.int32), 200)
    trained = " ".join(map(str, rest))
    passages = [" ".join(map(str, line)) for line in lines_of(held_out)]
    assert len(passages) > 10 and not any(f" {passage} " in trained for passage in passages)


def test_held_out_passages_come_from_all_over_the_text():
    chapters = np.arange(10).repeat(4000) * 100 + np.random.default_rng(0).integers(
        100, size=40_000
    )
    _rest, held_out = hold_out(np.append(chapters, BREAK).astype(np.int32), 1000)
    assert np.bincount(held_out[held_out != BREAK] // 100).min() > 100  # of 400 on average


def test_every_seed_reads_the_same_corpus_and_trains_its_own_way():
    first, second = (engine.start("word2vec-toy", seed=seed).advance(3) for seed in (1, 2))
    np.testing.assert_array_equal(first.task.text, second.task.text)
    np.testing.assert_array_equal(first.task.held_out, second.task.held_out)
    assert not np.array_equal(first.vectors.inputs, second.vectors.inputs)


@pytest.mark.parametrize("name", ["table-for-word2vec.csv", "subtitles.srt"])
def test_only_the_text_of_a_table_or_of_subtitles_is_read(name):
    task = engine.start("word2vec", INPUTS / name).task
    assert task.report.words == 540 and {"user0", "2021", "positive", "00"}.isdisjoint(task.words)


def test_columns_chooses_another_column():
    with pytest.raises(engine.GatelabError, match="No line has two words"):
        engine.start("word2vec", INPUTS / "table-for-word2vec.csv", columns="user")


def test_a_file_of_vectors_is_recognised():
    with pytest.raises(engine.GatelabError, match="holds word vectors"):
        engine.start("word2vec", INPUTS / "vectors-glove.txt")


def test_chinese_is_cut_into_characters_and_tibetan_keeps_its_vowels():
    chinese = engine.start("word2vec", INPUTS / "chinese-utf8-word2vec.txt").task
    assert {len(word) for word in chinese.words} == {1} and chinese.report.held_out
    assert "ཐུགས" in engine.start("word2vec", INPUTS / "tibetan.txt").task.words


def test_an_export_is_never_whole_in_memory():
    numbers = np.random.default_rng(0).random((400, 200), np.float32)
    vectors = Vectors([f"w{k}" for k in range(400)], numbers, numbers, np.ones(400))
    tracemalloc.start()
    files = word2vec_text(vectors), projector_files(vectors)["vectors.tsv"]
    sizes = [sum(map(len, pieces)) for pieces in files]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < min(sizes) / 5
