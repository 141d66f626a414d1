from itertools import accumulate

import numpy as np
import pytest

from gatelab import engine

FRUITS = {"apples": "apples", "사과를": "apples", "durian": "durian", "두리안을": "durian"}
MOVES = {"up": 1, "위로": 1, "down": -1, "아래로": -1}
in_both_languages = pytest.mark.parametrize("language", ["en", "ko"])


def labelled_rows(task):
    for row in range(200):
        labels = [task.labels[k] if k >= 0 else None for k in task.train.y[row]]
        yield task.train.x[row], task.tokens(task.train.x[row]), labels


def latest_fruits(words):
    return list(accumulate(map(FRUITS.get, words), lambda before, now: now or before))


@in_both_languages
def test_durian_asks_for_the_latest_fruit(language):
    task = engine.start("durian", language=language).task
    for x, words, labels in labelled_rows(task):
        assert labels == latest_fruits(words)
        signs = [{None: 0, "apples": -1, "durian": 1}[label] for label in labels]
        assert task.signal(x[:, None])[:, 0].tolist() == signs


@in_both_languages
def test_because_asks_only_at_because(language):
    task = engine.start("because", language=language).task
    for _x, words, labels in labelled_rows(task):
        asked = [word in ("because", "왜냐하면") for word in words]
        assert labels == [f if ask else None for f, ask in zip(latest_fruits(words), asked)]
        assert labels[-1]


@in_both_languages
def test_counter_asks_for_the_sign_of_the_count(language):
    task = engine.start("counter", language=language).task
    for x, words, labels in labelled_rows(task):
        counts = list(accumulate(MOVES.get(word, 0) for word in words))
        assert labels == [None if n == 0 else "positive" if n > 0 else "negative" for n in counts]
        assert task.signal(x[:, None])[:, 0].tolist() == counts


@pytest.mark.parametrize(
    ("preset", "text", "step"),
    [
        ("durian", "I like apples ... I hate durian", 6),
        ("durian", "I hate durian and I like durian", 2),
        ("durian", "and then", None),
        ("because", "apples because durian because today", 3),
        ("because", "I like apples", None),
        ("counter", "up down down down up", 2),
        ("counter", "up down up", 0),
        ("counter", "stay", None),
    ],
)
def test_key_step(preset, text, step):
    task = engine.start(preset, samples=10).task
    assert task.key_step(task.read(text)) == step


@pytest.mark.parametrize(
    ("preset", "typed", "read"),
    [
        ("durian", "i LIKE Apples... I hate durian!", "I like apples ... I hate durian"),
        ("durian", "I like apples… but, I hate durian.", "I like apples ... but I hate durian"),
        ("counter", "+1, 0, -1, Up", "up stay down up"),
    ],
)
def test_typing_is_forgiven(preset, typed, read):
    task = engine.start(preset, samples=10).task
    assert task.write(task.read(typed)) == read


def test_an_unknown_word_is_named_with_the_known_ones():
    with pytest.raises(engine.GatelabError, match=r"mango.*apples, durian"):
        engine.start("durian", samples=10).inspect("I like mango.")


@in_both_languages
def test_the_durian_preset_shows_the_textbook_gates(language):
    run = engine.train("durian", language=language)
    short = {
        "en": "I like apples ... I hate durian",
        "ko": "나는 사과를 좋아한다 ... 나는 두리안을 싫어한다",
    }
    assert run.score >= 0.99
    for text in (run.task.example(), short[language]):
        reading = run.inspect(text)
        gates, step = reading.layers[0], run.task.key_step(reading.x)
        no_fruit = [word not in FRUITS for word in reading.tokens]
        between = no_fruit & (np.arange(len(no_fruit)) > 2)
        assert gates.f[step, 0] < 0.3 and gates.i[step, 0] > 0.6
        assert gates.f[between].min() > 0.8
        assert reading.output["durian"] > 0.9
        assert run.inspect(text, [f"f=1@{step + 1}", f"i=0@{step + 1}"]).output["apples"] > 0.9


@in_both_languages
def test_the_because_preset_opens_its_output_gate_at_because(language):
    run = engine.train("because", language=language)
    reading = run.inspect(run.task.example())
    o = reading.layers[0].o[:, 0]
    assert run.score >= 0.99 and reading.output["durian"] > 0.9
    assert o[-1] > 0.8 and o[3:-1].max() < 0.2


def test_the_counter_preset_carries_the_count_on_its_belt():
    run = engine.train("counter")
    belt = run.trace(run.task.example()).c[:, 0]
    assert run.score >= 0.99
    assert np.corrcoef(belt, [1, 2, 2, 3, 2, 1, 1, 0, -1, -2])[0, 1] > 0.98
