"""`chart` gives the app's charts outside the app, with the run's own numbers."""

import numpy as np
import plotly.graph_objects as go
import pytest

from gatelab import engine
from gatelab.ui.boards.drawing import BOARDS
from gatelab.ui.figures import chart, chart_names, race
from gatelab.ui.navigation import PAGES
from support.boards import Frame, viewer_for

SENTENCE = "I hate durian"


@pytest.fixture(scope="module")
def run():
    return engine.train("durian", steps=20)


def column(figure, head):
    table = figure.layout.meta["table"]
    return [float(row[table["head"].index(head)]) for row in table["rows"]]


def test_every_page_of_presets_has_its_board():
    assert set(BOARDS) == {name for name, page in PAGES.items() if page.presets}


@pytest.mark.parametrize(
    ("preset", "on_request"),
    [
        ("one-sample", {"belt-rnn"}),
        ("melody", {"belt-rnn"}),
        ("forecast", {"belt-rnn"}),
        ("word2vec-toy", {"map-3d", "map-sides", "map-tsne"}),
    ],
)
def test_the_names_are_those_of_the_pages_charts(preset, on_request):
    viewer = viewer_for(preset, trained=False)
    in_app, run = set(Frame(viewer, every_tab=True).figures), engine.start(preset)
    assert set(chart_names(run)) == in_app | on_request
    assert all(isinstance(chart(run, name), go.Figure) for name in in_app)


def test_the_belt_holds_the_numbers_of_the_input_the_unit_and_the_force(run):
    belt = chart(run, "belt", input=SENTENCE, unit=run.settings.hidden, forces="f=0@2")
    trace = run.trace(SENTENCE, engine.Force("f", 0, step=2))
    assert column(belt, "forget gate f") == pytest.approx(trace.f[:, -1], rel=0.01, abs=1e-6)
    assert column(belt, "cell state c") == pytest.approx(trace.c[:, -1], rel=0.01)


def test_a_snapshot_is_drawn_with_its_own_weights(run):
    untrained = run.inspect(SENTENCE, snapshot=0).layers[0].c[:, 0]
    belt = chart(run, "belt", input=SENTENCE, unit=1, snapshot=0)
    assert column(belt, "cell state c") == pytest.approx(untrained, rel=0.01)


def test_the_input_may_be_an_array():
    x = np.random.default_rng(0).normal(size=(40, 3, 2))
    run = engine.fit(x, x[:, 0, 0] > 0, hidden=2, steps=2)
    belt = chart(run, "belt", input=x[0])
    assert column(belt, "cell state c") == pytest.approx(run.trace(x[0]).c[:, 0], rel=0.01)


def test_a_chart_that_needs_slow_work_waits_for_it(run):
    assert chart(run, "belt-rnn").layout.meta["kind"] == "belt"
    assert "belt-rnn" not in chart_names(engine.start("durian", cell="rnn"))


def test_a_race_has_the_race_pages_charts():
    runs = race(steps=2, length=5, samples=40)
    assert {"race", "reach", "distance"} <= set(chart_names(runs))
    assert {5, 10} <= {x for trace in chart(runs, "distance").data for x in trace.x}
    with pytest.raises(engine.GatelabError, match="adding"):
        race("durian")


@pytest.mark.parametrize(
    ("name", "view", "message"),
    [
        ("belts", {}, "no chart “belts”.*belt-back"),
        ("belt", {"units": 2}, "does not read units"),
        ("belt", {"unit": 999}, "unit must be a number from 1 to"),
        ("belt", {"input": "I hate zzz"}, "zzz"),
        ("belt", {"forces": "q=1"}, "no gate “q”"),
        ("belt-back", {"target": 99}, "target must be one of"),
        ("loss", {"snapshot": 999}, "only .* snapshots"),
    ],
)
def test_what_a_page_would_pass_over_is_refused(run, name, view, message):
    with pytest.raises(engine.GatelabError, match=message):
        chart(run, name, **view)


@pytest.mark.parametrize(("name", "key"), [("analogy", "a"), ("map", "word"), ("map", "follow")])
def test_an_unknown_word_is_named(name, key):
    with pytest.raises(engine.GatelabError, match="zzz"):
        chart(engine.start("word2vec-toy"), name, **{key: "zzz"})
