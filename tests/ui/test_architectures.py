import json
import re
from collections import Counter
from itertools import cycle

import numpy as np
import pytest

from gatelab import engine
from gatelab.engine.tasks.melody import Note, hertz, notes_of
from gatelab.ui.charts.shapes import candidates_chart
from gatelab.ui.charts.style import BLUE, GOLD, GREEN
from gatelab.ui.charts.wiring import MOST_STEPS, wiring_chart
from gatelab.ui.navigation import PAGES
from support.boards import Frame, viewer_for

PRESETS = PAGES["architectures"].presets
SMALL = {"steps": 3, "hidden": 3}


def texts(figure):
    return [text for trace in figure["data"] for text in trace.get("text", [])]


def answers(figure):
    return [text[3:-4] for text in texts(figure) if text.startswith("<b>")]


def counted_parameters(figure):
    names = " ".join(figure["layout"]["yaxis"]["ticktext"] + figure["layout"]["yaxis2"]["ticktext"])
    return sum(int(n.replace(",", "")) for n in re.findall(r"([\d,]+) parameters", names))


@pytest.mark.parametrize(("preset", "cell"), list(zip(PRESETS * 2, cycle(["lstm", "gru", "rnn"]))))
def test_every_tab_draws(preset, cell):
    viewer = viewer_for(preset, page="architectures", cell=cell, layers=2, **SMALL)
    frame = Frame(viewer, every_tab=True)
    assert 'class="warning"' not in frame.html
    assert {"wiring", "belt", "gates"} <= set(frame.figures)
    assert f"{viewer.jobs[0].run.learner.parameters:,} parameters" in frame.text


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("layers", [1, 3])
def test_the_wiring_has_a_box_for_every_cell_and_counts_every_weight(preset, layers):
    both = engine.PRESETS[preset].task.shape != "generate" and layers > 1
    sizes = (
        {"embedding_size": 5 * (layers > 1)}
        if engine.PRESETS[preset].uses("embedding_size")
        else {}
    )
    run = engine.start(preset, layers=layers, bidirectional=both, **sizes)
    shape = run.task.shape
    inputs = ["a"] if shape == "generate" else ["a", "b", "c"]
    outputs = {"last": ["x"], "every": ["x"] * 3}.get(shape, ["x"] * 5)
    figure = wiring_chart(run.learner.network, inputs, outputs).figure
    boxes = Counter(figure["data"][0]["marker"]["line"]["color"])
    assert boxes[BLUE] == 3 * layers * (shape != "generate")
    assert boxes[GOLD] == 3 * layers * both
    assert boxes[GREEN] == 5 * layers * (shape in ("generate", "translate"))
    assert answers(figure) == outputs
    assert counted_parameters(figure) == run.learner.parameters


def test_the_handed_over_vector_is_the_encoders_last_state():
    viewer = viewer_for("dates", **SMALL)
    encoder = viewer.jobs[0].run.trace("4 July 1976")
    h, c = Frame(viewer, input="4 July 1976").figures["vector"]["data"]
    np.testing.assert_allclose([h["customdata"], c["customdata"]], [encoder.h[-1], encoder.c[-1]])


def test_a_temperature_draws_by_lot_and_none_is_greedy():
    viewer = viewer_for("melody")

    def played(**view):
        return tuple(answers(Frame(viewer, input="E", **view).figures["wiring"]))

    assert played(draw=1) == played(draw=2)
    assert played()[:4] == ("E4", "E4", "F4", "G4")
    assert len({played(temperature=3, draw=draw) for draw in range(4)}) > 1
    frame = Frame(viewer, input="E4")
    assert "Ode to Joy, note for note" in frame.text and "Nothing is held out" in frame.text
    assert json.loads(re.search(r'data-notes="(.*?)"', frame.html)[1])[:3] == [329.63] * 2 + [
        349.23
    ]
    assert frame.figures["roll"]["data"][0]["y"][:4] == [64, 64, 65, 67]


def test_a_hold_lengthens_the_note_before_it():
    assert notes_of(["-", "C4", "-", "-", "A4"]) == [Note("C4", 1, 3), Note("A4", 4, 1)]
    assert hertz("A4") == 440 and hertz("-") == 0


def test_an_unlikely_choice_is_still_among_the_candidates():
    figure = candidates_chart(np.array([[0.1, 0.5, 0.04, 0.36]]), "abcd", ["1"], [2])
    assert texts(figure) == ["b<br>50%", "d<br>36%", "c<br>4%"]


def test_the_model_reads_the_image_as_it_was_edited():
    viewer = viewer_for("digit-caption", **SMALL)
    drawn = np.zeros((1, 64))
    drawn[0, [0, 63]] = 1
    expected = viewer.jobs[0].run.trace(drawn).h_prev[0]
    frame = Frame(viewer, blank=True, flips="8000000000000001")
    np.testing.assert_allclose(frame.figures["vector"]["data"][0]["customdata"], expected)
    assert "Your own drawing" in frame.text
    assert "It shows “five”" in Frame(viewer, image=2, flips="not hex").text


def test_both_directions_are_shown_and_a_one_way_model_is_measured_beside_them():
    viewer = viewer_for("word-sense")
    run, frame = viewer.jobs[0].run, Frame(viewer, every_tab=True)
    forward, backward = run.inspect(run.task.example()).layers
    shown = np.array(frame.figures["directions"]["data"][0]["z"], float)
    np.testing.assert_allclose([shown[:4].T, shown[5:].T], [forward.h, backward.h], atol=1e-3)
    assert answers(frame.figures["wiring"])[3] == "water"
    one_way = engine.train("word-sense", bidirectional=False)
    assert f"one way only, it gets {one_way.score:.1%}" in frame.text


@pytest.mark.parametrize(
    ("own", "other"), [({}, {"layers": 1, "hidden": 10}), ({"layers": 1, "hidden": 10}, {})]
)
def test_the_caption_on_depth_follows_the_two_scores(own, other):
    viewer = viewer_for("depth", steps=150, **own)
    frame, rival = Frame(viewer, every_tab=True), engine.train("depth", steps=150, **other)
    gain = (viewer.jobs[0].run.score - rival.score) * (-1 if own else 1)
    assert re.search(
        rf"of {rival.settings.hidden} units, about as large, gets? {rival.score:.1%}", frame.text
    )
    assert ("depth helped" in frame.text) == (gain >= 0.005)
    assert ("depth hurt" in frame.text) == (gain <= -0.005)
    assert ("layer-2-forward" in frame.figures) == (not own)


def test_reverse_is_scored_at_every_length():
    bars = Frame(viewer_for("reverse", length=6, **SMALL)).figures["lengths"]["data"][0]
    assert bars["x"] == [3, 4, 5, 6]


def test_a_long_input_is_abridged_and_a_bad_one_is_named():
    viewer = viewer_for("word-sense", **SMALL)
    frame = Frame(viewer, input="the " * 900 + "spring flows")
    assert 5 < len(answers(frame.figures["wiring"])) <= MOST_STEPS
    assert "…" in texts(frame.figures["wiring"]) and "Only the first" in frame.text
    frame = Frame(viewer, input="the <b>old")
    assert "never seen “<b>old”" in frame.text and "<b>old" not in frame.html


def test_direction_is_not_blamed_where_both_ways_fails_too():
    viewer = viewer_for("word-sense", bidirectional="false", layers=4, steps=50)
    text = Frame(viewer, every_tab=True).text
    assert "cannot show what direction costs" in text and "No training lets" not in text


@pytest.mark.parametrize("layers", [2, 3])
def test_a_deeper_network_learns_word_sense_both_ways(layers):
    assert engine.train("word-sense", layers=layers).score >= 0.99


@pytest.mark.parametrize(
    ("preset", "taught", "untaught", "hint"),
    [
        ("numbers", "a thousand five hundred", "fifteen hundred", "“one thousand five hundred”"),
        ("dates", "March 3rd, 1987", "3/3/1987", "“3 Mar 1987”"),
        ("dates", "1 may 2099", "1 may 1789", "from 1900 to 2099"),
        ("reverse", "123", "1234567890123", "from 3 to 12 digits"),
    ],
)
def test_a_form_that_was_never_taught_is_named(preset, taught, untaught, hint):
    viewer = viewer_for(preset, trained=False, samples=500)
    assert hint in Frame(viewer, input=untaught).text
    assert "never taught" not in Frame(viewer, input=taught).text


@pytest.mark.parametrize(
    ("preset", "settings"), [("numbers", {}), ("dates", {}), ("dates", {"language": "ko"})]
)
def test_every_row_that_is_trained_on_counts_as_taught(preset, settings):
    task = engine.start(preset, samples=2000, **settings).task
    assert not any(task.warning(task.train.x[row]) for row in range(len(task.train)))
