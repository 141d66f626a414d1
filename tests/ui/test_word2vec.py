import re
from dataclasses import replace

import numpy as np
import pytest

from gatelab import engine
from gatelab.ui.charts.word_labels import (
    HEIGHT,
    LETTER,
    LINE,
    NARROW,
    WIDE,
    _pixel_size,
    word_labels,
)
from gatelab.ui.recipes import read_run
from gatelab.ui.server.jobs import Job
from gatelab.ui.storage import Stored
from support.boards import Frame, viewer_for


@pytest.fixture(scope="module")
def toy():
    return viewer_for("word2vec-toy")


@pytest.fixture(scope="module")
def austen():
    return viewer_for("word2vec", corpus="austen", dim=8, epochs=1)


def points(chart):
    crowd = chart["data"][0]
    return dict(zip(crowd["customdata"], zip(crowd["x"], crowd["y"])))


@pytest.mark.parametrize(
    "settings",
    [{}, {"language": "ko"}, {"model": "cbow", "dim": 5}, {"lr": 1e9}, {"tokens": "char"}],
)
def test_every_tab_draws_at_the_start_and_at_the_end(settings):
    viewer = viewer_for("word2vec-toy", epochs=1, **settings)
    for place, picture in (0, "sides"), (viewer.last, "3d"), (viewer.last, "tsne"):
        viewer.go_to(place)
        frame = Frame(viewer, every_tab=True, picture=picture)
        assert {f"map-{picture}", "update", "sampler", "analogy"} <= set(frame.figures)


def test_two_dimensions_are_plotted_as_they_are(toy):
    vectors = toy.jobs[0].run.vectors
    for word, point in points(Frame(toy).figures["map"]).items():
        np.testing.assert_allclose(point, vectors[word], atol=2e-3)


def test_the_analogy_ranks_its_answers_and_says_what_it_left_out(toy):
    text = Frame(toy, tab="analogy").text
    assert "king − man + woman ≈ queen" in text and "three given words are left out" in text


@pytest.mark.parametrize(
    "view", [{"word": "quean"}, {"follow": "quean"}, {"tab": "analogy", "b": "quean"}]
)
def test_an_unknown_word_gets_near_spellings(toy, view):
    assert "Near spellings: queen" in Frame(toy, **view).text


def test_typed_markup_stays_text(toy):
    frame = Frame(toy, every_tab=True, word="<s>x", follow="<s>x", a="<s>x", across="<s>x y")
    assert "<s>x" not in frame.html and frame.text.count("“<s>x” is not in the vocabulary") >= 4


def test_one_update_shows_the_runs_own_dot_product(toy):
    run = toy.jobs[0].run
    centre, true = run.task.text[:2]
    score = run.vectors.inputs[centre] @ run.vectors.outputs[true]
    text = Frame(toy, tab="update", pair=0).text
    assert re.search(rf"{run.task.words[true]}true[\w:, ]+{re.escape(f'{score:+.2f}')} →", text)
    assert f"A full softmax would take {len(run.task.words)}," in text
    before, after = re.search(r"Total([\d.]+) → ([\d.]+)", text).groups()
    assert float(after) < float(before)


def test_a_pair_is_called_pulled_only_if_it_moves_together(toy):
    def true_pair(**view):
        text = Frame(toy, tab="update", **view).text
        role, before, after = re.search(
            r"true([\w:, ]+)([+-]\d+\.\d\d) → ([+-]\d+\.\d\d)", text
        ).groups()
        assert role == ": pull" or "a strong one can outweigh" in text
        return role, float(after) - float(before)

    role, change = true_pair()
    assert role == ": pull" and change > 0
    found = [true_pair(pair=pair) for pair in range(25)]
    assert all(change >= 0 if role == ": pull" else change <= 0 for role, change in found)
    assert len({role for role, _change in found}) == 2


def test_two_dimensions_with_several_negatives_get_the_cause(toy):
    crowded = viewer_for("word2vec-toy", dim=2, negatives=5, epochs=1)
    assert "Use one negative, or more dimensions" in Frame(crowded).text
    assert "Use one negative" not in Frame(toy).text


def test_a_link_to_the_explore_tab_opens_its_picture_on_the_map(toy):
    assert "map-sides" in Frame(toy, tab="explore", picture="sides").figures


def test_the_slider_changes_the_draws(toy):
    text, expected, drawn = Frame(toy, tab="sampler", power=0).figures["sampler"]["data"]
    assert text["y"][0] > 2 * text["y"][-1]
    np.testing.assert_allclose(expected["y"], 1 / len(toy.jobs[0].run.task.words))
    np.testing.assert_allclose(drawn["y"], expected["y"], rtol=0.03)


def test_rare_words_are_found_at_the_end_and_missed_openly_before(austen):
    run = austen.jobs[0].run
    rare = run.task.words[3000]
    assert run.vectors.most_similar(rare)[0].word in Frame(austen, word=rare).text
    assert "too rare to be on the map" in Frame(austen, follow=rare).text
    austen.go_to(5)
    assert "Only the 2,000 commonest words" in Frame(austen, word=rare).text
    austen.go_to(austen.last)


@pytest.mark.parametrize(("width", "trace"), [(WIDE, 1), (NARROW, 4)])
def test_labels_never_overlap(width, trace):
    cloud = np.random.default_rng(0).normal(size=(2000, 2))
    words = [f"word{k}" for k in range(2000)]
    named, pixel = word_labels(cloud, words, {})[trace], _pixel_size(cloud, width, HEIGHT)
    boxes = []
    for x, y, text, side in zip(*(named[key] for key in ("x", "y", "text", "textposition"))):
        left = x / pixel - len(text) * LETTER * side.endswith("left")
        boxes.append((left, left + len(text) * LETTER, y / pixel))
    assert len(boxes) > 20
    for k, (left, right, y) in enumerate(boxes):
        assert all(right <= a or b <= left or abs(y - z) > LINE - 1 for a, b, z in boxes[:k])


@pytest.mark.parametrize("text", ["a b", "<s> **x** =1+1 the dog and the cat", "x " * 300 + "y"])
@pytest.mark.parametrize("model", ["skipgram", "cbow"])
def test_every_tab_draws_for_a_tiny_text(toy, text, model):
    run = engine.train("word2vec", engine.Source("t", text.encode()), min_count=1, model=model)
    viewer = replace(
        toy,
        jobs=[Job(read_run(engine.Source("run", run.to_bytes()), Stored(), Stored(), Stored()))],
    )
    viewer.go_to(viewer.last)
    for picture, name in (
        ("pca", "map"),
        ("3d", "map-3d"),
        ("tsne", "map-tsne"),
        ("sides", "map-sides"),
    ):
        frame = Frame(viewer, every_tab=True, picture=picture)
        assert {name, "update", "sampler", "axes"} <= set(frame.figures)
