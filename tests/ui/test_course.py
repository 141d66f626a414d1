"""The views of attention, of the language model, of truncation, and of what users bring."""

import re
from pathlib import Path

import numpy as np
import pytest

from gatelab import engine
from gatelab.engine.cells.own import FOLDER_VARIABLE
from support.boards import Frame, viewer_for

EXAMPLES = Path(__file__).parents[2] / "examples" / "cells"


@pytest.fixture(scope="module")
def reverser():
    return viewer_for("reverse", attention=True, length=8, steps=700)


def test_the_map_and_the_working_show_the_models_own_numbers(reverser):
    frame, reading = Frame(reverser, input="31415", output=2), reverser.jobs[0].run.inspect("31415")
    assert (
        pytest.approx(reading.attention, abs=1e-3)
        == np.array(frame.figures["alignment"]["data"][0]["z"]).T
    )
    assert (
        f"{reading.attention[1].max():.0%}, to input {reading.attention[1].argmax() + 1}"
        in frame.text
    )
    context = reading.attention[1] @ reading.layers[0].h
    assert f"{context[np.abs(context).argmax()]:+.2f}".replace("-", "−") in frame.text


def test_looking_elsewhere_changes_the_answer(reverser):
    text = Frame(reverser, input="3141592", output=4, look=1).text
    before, after = re.search("was “(\\d+)”, and is now “(\\d*)”", text).groups()
    assert before == "2951413" != after


def test_one_chart_has_both_models(reverser):
    has, lacks = Frame(reverser, tab="lengths").figures["with-and-without"]["data"]
    assert has["x"] == lacks["x"] and has["y"][-1] > lacks["y"][-1]


def test_the_language_model_shows_next_words_and_surprises():
    viewer = viewer_for("next-word", corpus="shakespeare", steps=3, hidden=4, embedding_size=4)
    frame, run = Frame(viewer, input="My good zebra, I"), viewer.jobs[0].run
    chances = run.inspect("My good zebra, I").answers
    assert frame.figures["next"]["data"][0]["y"][0] == pytest.approx(chances[-1].max())
    surprise = frame.figures["surprise"]["data"][0]["y"]
    assert surprise[0] == pytest.approx(-np.log(chances[0, run.task.words.index("good")]), rel=1e-4)
    assert len(surprise) == 4 and "does not know: zebra" in frame.text


def test_the_backward_belt_marks_where_the_gradient_stops():
    viewer = viewer_for("adding", page="architectures", truncate=5, length=12, steps=3)
    frame = Frame(viewer, tab="belt", belt="backward", step=8)
    (scissors,) = [
        trace for trace in frame.figures["belt-back"]["data"] if trace.get("text") == "✂"
    ]
    assert scissors["x"] == [7.5, 2.5] and "lets none of it go further back" in frame.text
    whole = engine.train("adding", length=12, steps=3).score
    assert f"With the whole gradient, it scores {whole:.1%}" in frame.text


@pytest.mark.parametrize("cell", ["peephole", "coupled", "minimalgru"])
def test_an_own_cell_is_drawn_forced_and_raced(cell, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(EXAMPLES))
    viewer = viewer_for("durian", cell=cell, steps=3)
    keep = viewer.jobs[0].run.learner.network.cell.about.with_role("keep")
    frame = Frame(viewer, every_tab=True, open=True, forces=f"{keep}=0.25@2", step=2)
    assert "keeps 25%" in frame.text and re.search(r"(\d+) of \1 parameters agree", frame.text)
    race = viewer_for("adding", length=5, steps=2, samples=40, **{"3.cell": cell})
    assert cell in Frame(race, every_tab=True).text.lower()


def test_the_example_arrays_show_on_every_tab():
    assert {"belt", "wiring"} <= Frame(viewer_for("arrays", steps=3), every_tab=True).figures.keys()
