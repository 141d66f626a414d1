import contextlib
import math
from collections import Counter
from itertools import pairwise
from textwrap import wrap

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gatelab import engine
from gatelab.engine import GatelabError
from gatelab.engine.data.source import Source
from gatelab.engine.tasks.naive import Followed, bigram_loss

PRESETS = ["sentiment", "names", "shakespeare", "pairs", "forecast"]
TOPICS = {"sport": "goal match team", "food": "soup bread salt", "sky": "rain cloud wind"}


def file(lines, name="a.txt"):
    return Source(name, "\n".join(map(str, lines)).encode())


def topics(count=90):
    rng = np.random.default_rng(0)
    labels = list(TOPICS) * (count // 3)
    return [
        f"the {' and '.join(rng.choice(TOPICS[label].split(), 4))} today\t{label}"
        for label in labels
    ]


def written(task, examples):
    return {task.write(examples.x[row]) for row in range(len(examples))}


def test_sentiment_reaches_its_score_on_the_shipped_reviews():
    run = engine.train("sentiment")
    assert run.score >= 0.81
    assert run.summary()["examples"] == 2958
    assert run.inspect("A great phone, I love it!").output["positive"] > 0.9
    assert run.inspect("Terrible. What a waste.").output["negative"] > 0.9


def test_the_korean_reviews_are_marked_as_model_written_and_read_by_syllable():
    run = engine.train("sentiment", language="ko")
    assert "model-written and model-labelled" in " ".join(run.task.notes())
    reading = run.inspect("최악의 영화")
    assert reading.tokens[:4] == ["최", "악", "의", "␣"]
    assert reading.output["부정"] > 0.8 and not reading.warning
    assert run.inspect("너무 재밌었어요ㅋㅋ").output["긍정"] > 0.8
    assert "knows no word" in run.inspect("What a film!").warning


def test_no_held_out_korean_review_is_pieced_together_from_training_reviews():
    task = engine.start("sentiment", language="ko").task
    train, held_out = (
        ["".join(filter(str.isalpha, text)) for text in written(task, side)]
        for side in (task.train, task.held_out)
    )
    pieces = {text[k : k + 5] for text in train for k in range(len(text) - 4)}
    for text in held_out:
        starts = [k for k in range(len(text) - 4) if text[k : k + 5] in pieces]
        assert len({k + j for k in starts for j in range(5)}) < 0.85 * len(text), text


@pytest.mark.parametrize(
    ("text", "warning"),
    [("zzyzx qwfp", "no word"), ("?!", "no word"), ("rain zzyzx qwfp", "only 1 of these 3 words")],
)
def test_a_text_of_mostly_unknown_words_gets_a_warning(text, warning):
    run = engine.start("sentiment", file(topics()))
    assert warning in run.inspect(text).as_json()["warning"]
    assert run.inspect("rain and zzyzx").warning is None


def test_three_classes_from_a_file():
    run = engine.train("sentiment", file(topics()), language="ko")
    assert run.score == 1
    answer = run.inspect("the rain and wind and cloud and rain tomorrow").output
    assert max(answer, key=answer.get) == "sky"


def test_the_baseline_follows_the_commonest_class():
    rows = [f"text number {k}\t{'rare' if k < 50 else 'usual'}" for k in range(1000)]
    assert engine.start("sentiment", file(rows)).task.baseline == 0.95


@pytest.mark.parametrize("preset", ["sentiment", "names", "pairs"])
def test_repeated_rows_stay_on_one_side(preset):
    rows = [f"w{k // 10} w{k % 10}\t{k % 2}" for k in range(100)] * 3
    task = engine.start(preset, file(rows)).task
    assert len(task.train) + len(task.held_out) + len(task.validation) == 300
    assert not written(task, task.train) & written(task, task.held_out)


def test_rows_of_the_test_file_leave_the_training_rows():
    rows = ["so good\tyes", "so bad\tno", "very good\tyes", "very bad\tno"]
    task = engine.start("sentiment", file(rows), file(["SO good!\tyes", "bad\tno"])).task
    assert len(task.train) == 3
    assert "also held out (1): 1." in " ".join(task.notes())


@pytest.mark.parametrize("embeddings", ["random", "word2vec"])
def test_held_out_rows_shape_neither_vocabulary_nor_vectors(embeddings):
    one, other = (
        engine.start("sentiment", file(topics()), file([test] * 9), embeddings=embeddings)
        for test in ("zebra zebra\tsky", "soup goal yak\tfood")
    )
    assert one.task.words == other.task.words
    np.testing.assert_array_equal(one.snapshots[0], other.snapshots[0])


def test_word2vec_puts_the_words_of_a_topic_together():
    run = engine.start("sentiment", file(topics(600)), embeddings="word2vec")
    vectors = dict(zip(run.task.words, run.learner.network.entry.W))
    assert vectors["rain"] @ vectors["cloud"] > vectors["rain"] @ vectors["soup"] + 0.05


def test_a_step_moves_only_the_embeddings_of_its_batch():
    learner = engine.start("sentiment").learner
    learner.train_step(0)
    before = learner.network.entry.W.copy()
    learner.train_step(1)
    moved = np.flatnonzero((before != learner.network.entry.W).any(axis=1))
    assert set(moved) == set(learner.task.train.batch(learner.order.rows(1)).x.ravel()) - {0}


@pytest.mark.parametrize(
    ("preset", "note"), [("sentiment", "Rows cut"), ("names", "left out"), ("pairs", "left out")]
)
def test_long_rows_are_noted(preset, note):
    rows = [f"w{k}\t{k % 2}" for k in range(9)] + ["a b c d e f g h\t1"]
    notes = engine.start(preset, file(rows), length=6).task.notes()
    assert any(note in sentence and sentence.endswith("(1): 10.") for sentence in notes)


@pytest.mark.parametrize(
    ("preset", "data", "test", "message"),
    [
        ("sentiment", ["good\tyes", "fine\tyes", "nice\tyes"], None, "at least two labels"),
        ("sentiment", topics(), ["some soup\tfood", "some tea\tdrink"], "Row 2 .*“drink”"),
        ("sentiment", topics(), topics(), "also in the test file"),
        ("names", ["ann"] * 5, None, "too few different rows"),
        ("names", ["x" * 200], None, "more than 100 tokens"),
        ("shakespeare", ["To be"], None, "5 characters"),
        ("forecast", [3, 1, 2], None, "3 values"),
        ("forecast", range(30), range(30), "overlaps"),
    ],
)
def test_data_that_cannot_work_is_refused(preset, data, test, message):
    with pytest.raises(GatelabError, match=message):
        engine.start(preset, file(data), test and file(test))


def test_the_bigram_baseline_against_a_count_by_hand():
    train, held_out = [0, 1, 0, 1, 2, 0, 1, 1], [1, 0, 2, 3, 0]
    pairs, seconds = Counter(pairwise(train)), Counter(train[1:])

    def chance(before, after):
        followers = {b: n for (a, b), n in pairs.items() if a == before}
        variety = max(len(followers), 1)
        share = variety * (seconds[after] + 1) / (7 + 4)
        return (followers.get(after, 0) + share) / (sum(followers.values()) + variety)

    assert sum(chance(1, after) for after in range(4)) == pytest.approx(1)
    expected = np.mean([-math.log(chance(*pair)) for pair in pairwise(held_out)])
    sides = (
        Followed(*np.array([x[:-1], x[1:]]), np.array([len(x) - 1])) for x in (train, held_out)
    )
    assert bigram_loss(*sides, 4).mean == pytest.approx(expected)


@pytest.mark.parametrize(("preset", "prompt"), [("names", "ma"), ("shakespeare", "KING. ")])
def test_character_models_beat_the_bigram_and_go_on_from_a_prompt(preset, prompt):
    run = engine.train(preset, steps=200, hidden=32)
    assert run.score < run.task.baseline
    assert run.score == pytest.approx(run.history[-1].held_out_loss, rel=1e-4)
    text = run.inspect(prompt).output
    assert text.startswith(prompt) and len(text) > len(prompt)


def test_a_long_line_is_never_on_both_sides_of_a_running_text():
    lines = [f"This is the line with the number {k} in it." for k in range(90)]
    task = engine.start("shakespeare", file(lines * 2)).task
    sides = task.train, task.held_out, task.validation
    assert sorted(x for side in sides for x in task.write(side.x.values).splitlines()) == sorted(
        lines
    )


def test_long_answers_are_read_as_words_and_not_left_out():
    task = engine.start("pairs", file(f"q{k}\t{'some words ' * 20}" for k in range(20))).task
    assert len(task.train) + len(task.held_out) == 20 and "words" in task.labels


def test_held_out_text_comes_from_all_over_the_file():
    lines = [f"{'abcde'[k // 100] * 3} {k} {k * k}" for k in range(500)]
    task = engine.start("shakespeare", file(lines)).task
    held_out = task.write(task.held_out.x.values)
    assert all(0.1 < held_out.count(letter * 3) / 100 < 0.3 for letter in "abcde")


def test_a_passage_that_recurs_is_not_held_out_however_its_lines_are_broken():
    words = [f"w{k}" for k in np.random.default_rng(0).integers(9999, size=1200)]
    once, twice = " ".join(words[:800]), " ".join(words[800:])
    task = engine.start("shakespeare", file([*wrap(twice, 70), once, *wrap(twice, 43)])).task
    train, held_out = (task.write(x.x.values).split() for x in (task.train, task.held_out))
    assert len(held_out) > 100
    assert not set(zip(*(held_out[k:] for k in range(12)))) & set(
        zip(*(train[k:] for k in range(12)))
    )


def test_a_text_that_only_repeats_is_memorised():
    run = engine.train("shakespeare", file(["hello world " * 200]), steps=30, hidden=8)
    assert run.outcome() == "memorised" and "nothing could be held out" in run.task.notes()[-1]


def test_pairs_learn_a_rule_and_are_scored_as_they_decode():
    rows = [f"{k}\t{str(k)[::-1]}!" for k in range(100, 600)]
    run = engine.train("pairs", file(["source\ttarget", *rows]), hidden=16, steps=600)
    inputs = written(run.task, run.task.held_out)
    right = [run.inspect(text).output == text[::-1] + "!" for text in inputs]
    assert run.score == pytest.approx(np.mean(right))
    assert run.score > 0.8


@pytest.mark.parametrize("corpus", ["sunspots", "co2"])
def test_forecasts_beat_the_last_value(corpus):
    run = engine.train("forecast", corpus=corpus)
    assert run.score < 0.9 * run.task.baseline


def test_a_forecast_and_its_score_are_in_the_units_of_the_series():
    values = (5000 + 300 * np.sin(np.arange(100) / 2)).round(1).tolist()
    run = engine.train("forecast", file(values))
    errors = [run.inspect(str(values[t - 14 : t])).output - values[t] for t in range(80, 100)]
    assert run.score == pytest.approx(np.abs(errors).mean(), abs=0.01)
    assert run.task.baseline == pytest.approx(np.abs(np.diff(values[79:])).mean())
    assert run.score < 0.2 * run.task.baseline


def test_the_future_of_a_series_reaches_no_weight():
    past = [f"{1900 + t},{'' if t == 39 else t % 7}" for t in range(40)]
    one, other = (
        engine.train("forecast", file(past), file([f"1940,{value}", "1941,3"]), steps=20)
        for value in (1, 9000)
    )
    np.testing.assert_array_equal(one.snapshots[-1], other.snapshots[-1])
    assert one.summary()["examples"] == 39


@pytest.mark.parametrize("preset", PRESETS)
def test_a_saved_run_needs_no_file(preset, tmp_path):
    data = file(np.arange(50) % 7 if preset == "forecast" else topics())
    run = engine.train(preset, data, steps=5, hidden=4)
    run.save(tmp_path / "run")
    loaded = engine.load(tmp_path / "run")
    assert loaded.task.notes() == run.task.notes()
    assert loaded.inspect(loaded.task.example()).output == run.inspect(run.task.example()).output


CELLS = st.sampled_from(
    ["a", "b c", "0", "1", "2.5", "1e29", "1e-300", "", "!", "한글", "⟨?⟩", "<s>"]
)
TABLES = st.lists(st.tuples(CELLS, CELLS).map("\t".join), max_size=25).map(file)
SERIES = st.lists(st.floats(-1e30, 1e30) | st.just("NA"), min_size=9, max_size=25).map(file)


@settings(max_examples=250)
@given(st.sampled_from(PRESETS), TABLES | SERIES, st.none() | TABLES | SERIES, st.text(max_size=9))
@pytest.mark.filterwarnings("error")
def test_any_file_gives_a_run_or_a_message(preset, data, test, typed):
    with contextlib.suppress(GatelabError):
        run = engine.train(preset, data, test, steps=1, hidden=2)
        assert math.isfinite(run.score) and math.isfinite(run.task.baseline)
        run.inspect(run.task.example())
        run.inspect(typed)
