import numpy as np
import pytest

from gatelab import engine
from gatelab.engine.recurrent.reach import gradient_by_distance
from gatelab.ui.choice import Choice
from gatelab.ui.panels.contestants import contestants, plan
from gatelab.ui.panels.race import verdict
from support.boards import Frame, open_page, viewer_for

BRIEF = {"length": 5, "samples": 300, "steps": 12, "hidden": 3}
EASY = {"length": 5, "samples": 300, "steps": 60, "hidden": 8, "lr": 0.05, "forget_bias": 1}


def line(frame, chart, name):
    return {trace.get("name"): trace for trace in frame.figures[chart]["data"]}[name]


@pytest.fixture(scope="module")
def brief():
    return viewer_for("adding", **BRIEF, seed=3)


def test_every_contestant_trains_on_the_same_batches(brief):
    runs = [job.run for job in brief.jobs]
    assert [(run.settings.cell, run.settings.seed) for run in runs] == [
        (cell, seed) for cell in ("rnn", "gru", "lstm") for seed in range(3, 8)
    ]
    first, *others = (run.task.train.batch(run.learner.order.rows(11)).x for run in runs[1::5])
    assert all(np.array_equal(first, other) for other in others)


def test_the_chart_and_the_table_show_the_median_of_the_real_runs(brief):
    frame = Frame(brief)
    runs = [engine.train("adding", **BRIEF, cell="gru", seed=seed) for seed in range(3, 8)]
    median = np.median([run.score for run in runs])
    assert line(frame, "race", "GRU")["y"][-1] == median
    assert f"GRU{median:.1%}" in frame.text and f"0/5{runs[0].learner.parameters}" in frame.text
    assert "nobody succeeded" in frame.text
    sizes = np.median([gradient_by_distance(run.learner) for run in runs], axis=0)
    assert line(Frame(brief, tab="vanishing"), "reach-now", "GRU")["y"] == pytest.approx(sizes)
    by_distance = line(Frame(brief, tab="distance"), "distance", "GRU")
    further = engine.train("adding", **BRIEF | {"length": 10}, cell="gru", seed=3)
    assert (by_distance["x"], by_distance["y"]) == ([5, 10], [median, further.score])


def test_the_untrained_gradients_stand_beside_the_forget_biases():
    frame = Frame(viewer_for("first-symbol", trained=False, samples=100), every_tab=True)
    far = [line(frame, "biases", f"bias {bias}")["y"][39] for bias in (0, 1, "chrono", 3)]
    assert far == sorted(far) and far[2] == line(frame, "reach", "LSTM")["y"][39]
    assert "Untrained" in frame.text and "all but vanished for RNN" in frame.text
    assert line(frame, "distance", "LSTM")["x"] == []


def test_the_gradient_is_seen_to_vanish_after_the_default_race_too():
    viewer = viewer_for("adding", trained=False)
    for job in viewer.jobs[:5]:  # the plain RNN's
        job.run.advance()
    viewer.go_to(viewer.last)
    frame = Frame(viewer, tab="vanishing")
    assert line(frame, "reach", "RNN")["y"][-1] < 1e-3 < line(frame, "reach-now", "RNN")["y"][-1]
    assert "all but vanished for RNN" in frame.text and "opened a way back for RNN" in frame.text
    assert "chrono" not in frame.text


@pytest.fixture(scope="module")
def easy():
    return viewer_for("first-symbol", **EASY)


@pytest.mark.parametrize(
    ("losers", "said", "unsaid"),
    [
        ((), ["everyone succeeded"], "won"),
        (("GRU", "LSTM"), ["plain RNN won", "LSTM can fail"], "fell behind"),
        (("GRU",), ["did as well"], "LSTM can fail"),
        (("RNN",), ["fell behind"], "won"),
    ],
)
def test_the_verdict_follows_the_results(easy, losers, said, unsaid):
    field = [
        c._replace(records=[seed[:1] for seed in c.records]) if c.name in losers else c
        for c in contestants(easy.scene())
    ]
    text = " ".join(verdict(field, ended=True))
    assert all(words in text for words in said) and unsaid not in text


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"1.steps": 1}, "does not tell which cell is best: Updates."),
        ({"1.lr": 1e9}, "RNN, Learning rate 1e+09 diverged in 5 of 5"),
    ],
)
def test_a_cell_is_not_blamed_for_its_settings(changes, said):
    text = Frame(viewer_for("first-symbol", **EASY, **changes)).text
    assert said in text and "fell behind" not in text


def test_a_setting_for_all_three_reaches_a_contestant_that_was_edited():
    app = open_page("race", preset="adding", **BRIEF)
    app.number_input(key="race.en.2.hidden").set_value(5).run()
    app.number_input(key="race.en.hidden").set_value(2).run()
    viewer = app.session_state["session"].pages["race"].viewer
    assert {job.run.settings.hidden for job in viewer.jobs} == {2}


def test_contestants_are_named_by_what_sets_them_apart():
    biases = {"cell": "lstm", "1.forget_bias": 0, "2.forget_bias": "chrono", "3.forget_bias": 0}
    text = Frame(viewer_for("adding", trained=False, **BRIEF, **biases)).text
    assert all(f"LSTM, Forget bias {end}" in text for end in ("0 #1", "chrono", "0 #3"))


def test_contestants_may_differ_in_size_and_steps():
    viewer = viewer_for("adding", **BRIEF, **{"1.steps": 1, "2.layers": 2, "3.bidirectional": True})
    frame = Frame(viewer, every_tab=True)
    ends = [trace["x"][-1] for trace in frame.figures["race"]["data"][-3:]]
    assert ends == [1, 12, 12]


def test_contestants_may_not_differ_in_their_data():
    with pytest.raises(engine.GatelabError, match="set “Length” for all"):
        plan(Choice("adding", {"2.length": 9}))


@pytest.mark.parametrize(("scale", "said"), [(1, "does not explode"), (8, "gradient explodes")])
def test_the_explosion_is_told_as_it_was_measured(scale, said):
    frame = Frame(viewer_for("adding", trained=False, samples=300), tab="exploding", scale=scale)
    assert said in frame.text
    free, clipped = (max(line(frame, "clipping", name)["y"]) for name in ("not clipped", "clipped"))
    assert (free > 100 * clipped) == (scale == 8)


def test_the_slider_sets_the_distance_of_every_run():
    app = open_page("race", preset="adding", **BRIEF)
    app.slider(key="race.distance").set_value(7).run()
    viewer = app.session_state["session"].pages["race"].viewer
    assert {job.run.settings.length for job in viewer.jobs} == {7}


@pytest.mark.parametrize(
    "changes",
    [
        {"length": 2, "samples": 1, "batch": 1, "hidden": 1, "seed": 2**32 - 1},
        {"lr": 1e9, "clip": 0, "optimizer": "sgd", "forget_bias": 10},
        {"hidden": 100, "steps": 2, "clip_by": "entry"},  # measured in the background
    ],
)
def test_every_tab_draws_at_the_extremes(changes):
    viewer = viewer_for("adding", **BRIEF | changes)
    for place in (0, 1, viewer.last):
        viewer.go_to(place)
        frame = Frame(viewer, every_tab=True, scale=1e99)
        assert len(frame.figures) == 7 + bool(place) and "Measuring" not in frame.text
        assert None not in line(frame, "reach", "LSTM")["y"]
