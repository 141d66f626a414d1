import re
from dataclasses import replace

import numpy as np
import pytest

from gatelab.engine.data.source import Source
from support.boards import Frame, open_page, viewer_for

SMALL = {"steps": 30, "hidden": 4}


@pytest.mark.parametrize("cell", ["lstm", "gru", "rnn"])
@pytest.mark.parametrize("preset", ["sentiment", "names", "shakespeare", "pairs", "forecast"])
def test_every_tab_draws_without_a_warning(preset, cell):
    frame = Frame(viewer_for(preset, cell=cell, steps=2, hidden=3, layers=2), every_tab=True)
    assert "belt" in frame.figures
    assert "How it was read" in frame.text
    assert 'class="warning"' not in frame.html


def test_the_confusion_matrix_adds_up_to_the_score_and_its_mistakes_are_real():
    viewer = viewer_for("sentiment", **SMALL)
    run, frame = viewer.jobs[0].run, Frame(viewer, every_tab=True)
    counts = np.array([int(count) for count in frame.figures["confusion"]["data"][1]["text"]])
    assert counts.sum() == len(run.task.held_out)
    assert (counts[0] + counts[3]) / counts.sum() == pytest.approx(run.score)
    text, true = re.search(r"<td>([^<…]*)</td><td>(negative|positive)</td>", frame.html).groups()
    assert run.inspect(text).output[true] < 0.5


def test_the_verdict_is_the_models_and_unknown_words_are_marked():
    viewer = viewer_for("sentiment", **SMALL)
    answer = viewer.jobs[0].run.inspect("a great zzyzx").output
    label = max(answer, key=answer.get)
    frame = Frame(viewer, input="a great zzyzx")
    assert f"→ {label} {answer[label]:.0%}" in frame.text
    assert "⟨zzyzx⟩" in frame.text


@pytest.mark.parametrize("both_ways", [False, True])
def test_a_long_review_has_a_belt_to_its_last_word(both_ways):
    viewer = viewer_for("sentiment", bidirectional=both_ways, **SMALL)
    frame = Frame(viewer, every_tab=True, input="good " * 499 + "bad")
    assert frame.figures["belt"]["layout"]["meta"]["table"]["rows"][-1][:2] == [500, "bad"]
    assert "16 of the 500 timesteps are in view" in frame.text


def test_a_text_of_unknown_words_gets_no_verdict():
    frame = Frame(viewer_for("sentiment", **SMALL), input="great zzyzx qwfp")
    assert "knows only 1 of these 3 words" in frame.text
    assert "data-verdict" not in frame.html


@pytest.mark.parametrize(("language", "positive"), [("en", "positive"), ("ko", "긍정")])
def test_blue_is_positive_in_both_languages(language, positive):
    viewer = viewer_for("sentiment", language=language, **SMALL)
    assert f"blue for “{positive}”" in Frame(viewer).text


def test_the_two_starts_are_two_real_runs():
    viewer = viewer_for("sentiment", language="ko", **SMALL, **{"2.embeddings": "word2vec"})
    random, word2vec = (job.run for job in viewer.jobs)
    assert word2vec.settings == random.settings.changed({"embeddings": "word2vec"})
    frame = Frame(viewer, tab="embeddings")
    assert "model-written and model-labelled" in frame.text
    curves = frame.figures["starts-score"]["data"]
    assert [curve["y"][-1] for curve in curves] == pytest.approx([random.score, word2vec.score])


def test_samples_follow_the_prompt_the_temperature_and_the_unit():
    viewer = viewer_for("names", **SMALL)
    run = viewer.jobs[0].run
    reading = run.inspect("ma")
    assert reading.output[:30] in Frame(viewer, input="ma", temperature=0).text
    frame = Frame(viewer, input="ma", temperature=1, unit=3, text="own")
    assert frame.figures["next"]["data"][0]["y"][0] == pytest.approx(reading.answers[-1].max())
    assert f'title="h = {reading.layers[0].h[1, 2]:+.2f}">m<' in frame.html


def test_the_colouring_outlasts_a_forces_slider_and_opens_from_an_old_link():
    viewer = viewer_for("names", trained=False, **SMALL)
    assert 'title="f = ' in Frame(viewer, by="f", value=0.5).html
    assert 'title="c = ' in Frame(viewer, value="c").html


@pytest.mark.parametrize("preset", ["sentiment", "names", "shakespeare", "pairs"])
def test_a_users_markup_stays_text(preset):
    app = open_page("text", preset=preset, steps=1, hidden=2)
    state = app.session_state["session"].pages["text"]
    rows = "".join(f"<s> **x** =1+{k}\t{'<img src=a>' if k % 2 else '<s>'}\n" for k in range(20))
    state.choice = replace(state.choice, data=Source("<s>.txt", rows.encode()))
    app.run()
    frame = Frame(state.viewer, every_tab=True)
    assert "<s> **x** =1+0" in frame.text
    assert not re.search("<s>|<img", frame.html + str(frame.figures))
