"""What every page shares: its opening, its words, its charts' titles, folding and pinning."""

import re
from contextvars import copy_context

import pytest

from gatelab import engine
from gatelab.engine.messages import reader_language
from gatelab.ui.charts.curves import loss_chart, score_chart
from gatelab.ui.live.html import say
from gatelab.ui.navigation import PAGES
from gatelab.ui.panels.questions import OPENINGS
from support.boards import Frame, open_page, viewer_for
from support.catalogue import source_messages

SHOWN = [(name, preset) for name, page in PAGES.items() for preset in page.presets]
# A cell's function is called `step`, and so is the button.
ABOUT_CODE = re.compile(r"^Step$|step_back|function step|step (must|takes)|pause and step")


def changed(page, label, value, **query):
    """The viewer after a run was trained and pinned, and then one setting was changed."""
    app = open_page(page, **query)
    state = app.session_state["session"].pages[page]
    state.viewer.jobs[0].run.advance()
    state.viewer.go_to(state.viewer.last)
    state.viewer.act({"do": "pin"})
    before = Frame(state.viewer)
    next(box for box in app.number_input if box.label == label).set_value(value).run()
    return before, state.viewer


@pytest.mark.parametrize(("page", "preset"), SHOWN)
def test_a_preset_opens_on_a_question_and_its_charts_name_their_axes(page, preset):
    question, task = OPENINGS[preset]
    assert question.endswith("?") and len(re.findall(r"\.( |$)", task)) == 2
    small = {"corpus": "austen", "dim": 8} if preset == "word2vec" else {}
    frame = Frame(viewer_for(preset, trained=False, page=page, **small), every_tab=True)
    heading = re.search("<header.*</header>", frame.html)[0]
    assert "?</h1>" in heading and not re.search("None|[{}]", heading)
    unnamed = [
        (name, axis)
        for name, figure in frame.figures.items()
        for axis in ("xaxis", "yaxis")
        if not (layout := figure["layout"]).get("meta", {}).keys() & {"axes", "table"}
        and layout.get(axis, {}).get("visible", True)
        and "title" not in layout.get(axis, {})
    ]
    assert unnamed == []


def test_no_message_says_step_or_names_a_setting_by_its_key():
    prose = [re.sub(r"\{.*?\}", "", message) for message in source_messages()]
    prose = [message for message in prose if not ABOUT_CODE.search(message)]
    keys = r"(?i)(?<!\()\b(steps?|lr|dim|min_count|embedding_size|forget_bias)\b(?!=)"
    assert [message for message in prose if re.search(keys, message)] == []


def test_a_refused_setting_is_called_what_its_control_is_called():
    app = open_page("train")
    app.text_input(key="train.en.lr").set_value("fast").run()
    assert app.error[0].value.startswith("Learning rate cannot be")
    with pytest.raises(engine.GatelabError, match="lr cannot be"):
        engine.start("sum-threshold", lr="fast")


def marked_terms(text):
    return re.findall(r'class="term"[^>]*>([^<]*)', say(text))


def test_terms_are_marked_once_each_and_text_stays_text():
    text = "<b>Forget gates</b> navigate the loss, a lossy gate, the loss"
    assert marked_terms(text) == ["Forget gates", "loss", "gate"]
    assert "<b>" not in say(text)
    korean = copy_context()
    korean.run(reader_language.set, "ko")
    assert korean.run(marked_terms, "LSTM의 망각 게이트가 열립니다") == ["LSTM", "망각 게이트"]


def test_the_curves_fold_away_when_the_run_ends():
    viewer = viewer_for("reverse", steps=3, hidden=3)
    folded = Frame(viewer)
    assert "loss" not in folded.figures and "exact answers" in folded.text
    assert "loss" in Frame(viewer, curves=True).figures
    viewer.go_to(1)
    assert "loss" in Frame(viewer).figures


@pytest.mark.parametrize("chart", [loss_chart, score_chart])
def test_the_last_run_does_not_set_the_axes(chart):
    run, wild = (engine.train("sum-threshold", steps=20), engine.train("adding", steps=40, lr=50))
    alone, after = chart(run)["layout"], chart(run, last_run=wild.history)["layout"]
    assert alone["xaxis"] == after["xaxis"]
    assert alone["yaxis"]["range"] == after["yaxis"]["range"]


def test_a_pinned_run_keeps_its_belt_and_names_both_curves():
    before, viewer = changed("train", "Hidden units", 2, steps=20)
    frame = Frame(viewer)
    assert frame.figures["pinned-belt"] == before.figures["belt"] != frame.figures["belt"]
    pinned, present = frame.figures["score"]["data"]
    assert (pinned["name"], present["name"]) == ("Hidden units 4", "Hidden units 2")
    assert pinned["y"] == [r.score for r in engine.train("sum-threshold", steps=20).history]
    viewer.act({"do": "unpin"})
    assert "pinned-belt" not in Frame(viewer).figures


def test_two_word_maps_stand_side_by_side():
    before, viewer = changed("word2vec", "Window", 2, epochs=1)
    frame = Frame(viewer)
    assert frame.figures["pinned-map"] == before.figures["map"] != frame.figures["map"]
    assert "Now: Window 2" in frame.text
