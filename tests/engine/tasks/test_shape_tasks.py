import csv
import gzip
import json
from datetime import datetime
from itertools import accumulate

import numpy as np
import pytest

from gatelab import engine
from gatelab.engine.data.source import SHIPPED
from gatelab.engine.presets import gates, shapes
from gatelab.engine.recurrent.by_length import score_by_length

PRESETS = {preset.name: preset for preset in gates.PRESETS + shapes.PRESETS}
VARIANTS = [
    (name, language)
    for name, preset in PRESETS.items()
    for language in ("en", "ko")[: 1 + preset.uses("language")]
]
ONES = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
ENGLISH = dict(zip(f"{ONES} sixteen seventeen eighteen nineteen".split(), range(1, 20)))
ENGLISH |= zip(
    ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"],
    range(20, 100, 10),
)


def make(name, **changes):
    preset = PRESETS[name]
    return preset.make_task(preset.settings(**changes))


def pairs(task, count=300):
    """Training rows as text, each with its written answer."""
    for row in range(min(count, len(task.train))):
        assert task.train.y[row][-1] == 0
        yield task.write(task.train.x[row]), task.spell(task.train.y[row][:-1])


def inputs(examples):
    return {examples.x[row].tobytes() for row in range(len(examples))}


@pytest.mark.parametrize(("name", "language"), [v for v in VARIANTS if v[0] != "melody"])
def test_no_held_out_input_is_trained_on(name, language):
    task = make(name, language=language)
    assert len(task.train) == PRESETS[name].settings().samples
    assert len(inputs(task.held_out)) > 100
    assert not inputs(task.train) & inputs(task.held_out)


@pytest.mark.parametrize("name", [n for n, preset in PRESETS.items() if preset.uses("length")])
def test_the_shortest_length_works_and_a_shorter_one_is_refused(name):
    least = PRESETS[name].task.shortest
    task = make(name, length=least, samples=500)
    assert task.train.x.longest == least and not inputs(task.train) & inputs(task.held_out)
    assert engine.train(name, length=least, samples=1, steps=2).status == "finished"
    with pytest.raises(engine.GatelabError, match="length"):
        make(name, length=least - 1)
    with pytest.raises(engine.GatelabError, match="limit"):
        make(name, length=1000, samples=500_000)


@pytest.mark.parametrize(("name", "language"), VARIANTS)
def test_a_saved_run_reads_its_example_and_its_own_rows(name, language, tmp_path):
    run = engine.train(name, language=language, steps=2)
    run.save(tmp_path / "run")
    loaded = engine.load(tmp_path / "run")
    assert loaded.inspect(loaded.task.example()).output == run.inspect(run.task.example()).output
    x = run.task.scored.x[1]
    assert np.array_equal(loaded.task.read(loaded.task.write(x)), x)


def test_numbers_mean_the_same_in_both_languages():
    for english, korean in pairs(make("numbers"), 2000):
        total = part = 0
        for word in english.split():
            if word in ENGLISH:
                part += ENGLISH[word]
            else:
                total, part = total + part * {"hundred": 100, "thousand": 1000}[word], 0
        names = zip(f"{total + part:04}", ["천", "백", "십", ""])
        spelt = [
            ("" if d == "1" and unit else " 일이삼사오육칠팔구"[int(d)], unit) for d, unit in names
        ]
        assert korean == "".join(digit + unit for digit, unit in spelt if digit != " ")


@pytest.mark.parametrize(
    ("language", "forms"),
    [("en", ["%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y"]), ("ko", ["%Y년 %m월 %d일"])],
)
def test_dates_agree_with_the_standard_library(language, forms):
    for text, iso in pairs(make("dates", language=language)):
        date = datetime.fromisoformat(iso)
        written = [date.strftime(form).lower().split() for form in forms]
        assert text in [" ".join(part.lstrip("0") for part in parts) for parts in written]


def test_reverse_reverses():
    rows = list(pairs(make("reverse")))
    assert all(answer == text[::-1] for text, answer in rows)
    assert {len(text) for text, _answer in rows} == set(range(3, 13))


def test_entailment_agrees_with_possible_worlds():
    task = make("entailment")
    opposites = [{"asleep", "awake"}, {"wet", "dry"}, {"inside", "outside"}]
    for row in range(500):
        _the, first, _is, fact, _the, second, _is, *claim = task.tokens(task.train.x[row])
        states = next(pair for pair in opposites if claim[-1] in pair)
        possible = {fact} if first == second and fact in states else states
        truths = {(state == claim[-1]) != ("not" in claim) for state in possible}
        expected = "neutral" if len(truths) == 2 else ("contradiction", "entailment")[truths.pop()]
        assert task.labels[task.train.y[row]] == expected


def test_the_next_word_sets_the_sense():
    task = make("word-sense")
    senses = {"blooms": "season", "begins": "season", "bounces": "coil", "rusts": "coil"}
    senses |= {"flows": "water", "bubbles": "water"}
    for row in range(300):
        words = task.tokens(task.train.x[row])
        tags = [senses[words[t + 1]] if w == "spring" else "other" for t, w in enumerate(words)]
        assert [task.labels[k] for k in task.train.y[row]] == tags


def test_depth_counts_parities():
    task = make("depth")
    for row in range(100):
        x = task.train.x[row]
        counts = list(accumulate(1 if bits.count("1") % 2 else -1 for bits in task.tokens(x)))
        assert task.train.y[row].tolist() == [count > 0 for count in counts]
        assert task.signal(x[..., None])[:, 0].tolist() == counts


def test_each_image_has_the_name_of_its_digit():
    with gzip.open(SHIPPED / "digits.csv.gz", "rt", encoding="ascii") as file:
        digits = {tuple(map(int, row[:64])): int(row[64]) for row in csv.reader(file)}
    for image, name in pairs(make("digit-caption")):
        pixels = tuple(round(16 * value) for row in json.loads(image) for value in row)
        assert name == ["zero", *ENGLISH][digits[pixels]]


@pytest.mark.parametrize(
    ("name", "typed", "plain"),
    [
        ("numbers", "Twenty-one", "twenty one"),
        ("numbers", "A thousand, three hundred and five.", "one thousand three hundred five"),
        ("dates", " March 3rd,  1987.", "march 3 1987"),
        ("dates", "03-AUG-2001", "3 aug 2001"),
        ("dates", "1st August 2001", "1 august 2001"),
        ("reverse", "3, 1 4", "314"),
        ("melody", "g", "G4"),
        ("depth", "[[0, 1, 1, 0], [1, 1, 1, -1]]", "0110 1110"),
        ("entailment", "The dog is wet. The cat is dry!", "the dog is wet the cat is dry"),
        ("digit-caption", str([16, 8] + [0] * 62), str([[1.0, 0.5] + [0.0] * 6] + [[0.0] * 8] * 7)),
    ],
)
def test_typing_is_forgiven(name, typed, plain):
    task = make(name)
    assert task.write(task.read(typed)) == plain


@pytest.mark.parametrize(
    ("name", "typed", "cause"),
    [
        ("numbers", "one million", "million"),
        ("dates", "3 Mar 1987 @", "@"),
        ("depth", "012", "four bits"),
        ("depth", "", "empty"),
        ("depth", "[[1, 0]]", "4 numbers"),
        ("melody", "D", "C4, E4"),
        ("digit-caption", "[1, 2]", "64 numbers"),
        ("digit-caption", str([255] * 64), "0 to 16"),
    ],
)
def test_bad_input_names_its_cause(name, typed, cause):
    with pytest.raises(engine.GatelabError, match=cause):
        engine.start(name).inspect(typed)


def test_more_images_than_there_are_is_refused():
    with pytest.raises(engine.GatelabError, match="1,437 images"):
        make("digit-caption", samples=2000)


@pytest.mark.parametrize("language", ["en", "ko"])
def test_only_a_bidirectional_model_gets_the_sense(language):
    one_way = engine.train("word-sense", language=language, bidirectional=False)
    assert one_way.score < one_way.task.baseline + 0.04 < 0.42
    assert engine.train("word-sense", language=language).score >= 0.99


def test_melody_is_memorised_and_says_so():
    run = engine.train("melody")
    assert run.task.held_out is None and "Nothing is held out" in run.task.notes()[0]
    assert run.inspect("C").output.startswith("C4 C4 G4 G4 A4 A4 G4 -")


def test_numbers_reaches_its_goal():
    run = engine.train("numbers")
    assert run.score >= 0.99
    assert run.inspect("Three hundred and five").output == "삼백오"


def test_the_score_by_length_is_that_of_decoding_each_row():
    run = engine.train("reverse", length=5, steps=200)
    task, marks = run.task, {}
    for row in run.learner.sample_rows(90):
        text = task.write(task.held_out.x[row])
        marks.setdefault(len(text), []).append(run.inspect(text).output == text[::-1])
    expected = {length: np.mean(right) for length, right in marks.items()}
    assert score_by_length(run.learner, run.learner.network, 90) == pytest.approx(expected)
    assert expected[3] > expected[5]
