"""Every shipped lesson's claims against the engine, and what a teacher's own file can get wrong."""

import re
from contextvars import copy_context
from functools import cache
from urllib.parse import parse_qsl

import pytest

from gatelab.engine.messages import LANGUAGES, GatelabError, reader_language
from gatelab.ui.lessons.banner import facts_of
from gatelab.ui.lessons.facts import FACTS, SYMBOLS, Facts
from gatelab.ui.lessons.files import SHIPPED, find_place, read_lesson, said
from gatelab.ui.link import address
from gatelab.ui.live.html import Html
from support.boards import Frame, open_page, viewer_for
from support.harness import ROOT

LESSONS = {path.stem: read_lesson(path) for path in sorted(SHIPPED.glob("*.toml"))}
PLACES = [f"{name}.{k + 1}" for name, lesson in LESSONS.items() for k in range(len(lesson.steps))]
GUIDE = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"```toml\n(.*?)```", GUIDE, re.S)[1]


@cache
def shared_viewer(query):
    return viewer_for(trained=False, **dict(parse_qsl(query)))


def viewer_at(where, language="en", train=None, **changes):
    """As the step's link opens it. Steps with the same settings share their runs."""
    step = find_place(where).step
    choice, view, _options = step.opens(language)
    viewer = shared_viewer(address(choice, {}, changes))
    if step.train if train is None else train:
        for job in viewer.jobs:
            job.run.advance()
        viewer.go_to(viewer.last)
    else:
        viewer.go_to(0)
    viewer.view, viewer.options = view, {"lesson": where}
    return viewer


def strip_of(viewer, language="en", **view):
    frame = Frame(viewer, language=language, **(viewer.view | view))
    strip = re.search('class="strip lesson">(.*?)</div>', frame.html)[1]
    return Html(strip).striptags()


@pytest.fixture
def own_lesson(tmp_path, monkeypatch):
    monkeypatch.setenv("GATELAB_LESSONS", str(tmp_path))

    def write(text, encoding="utf-8"):
        (tmp_path / "mine.toml").write_text(text, encoding=encoding)
        return tmp_path / "mine.toml"

    return write


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("where", PLACES)
def test_the_run_bears_out_the_expected_answer_and_no_other(where, language):
    step = find_place(where).step
    viewer = viewer_at(f"{where}.{step.expected}", language)
    facts = facts_of(viewer.scene(), step)
    holding = [k for k, answer in enumerate(step.answers, 1) if answer.holds(facts)]
    assert holding == [step.expected], step.measured["en"].format_map(facts)

    run = viewer.jobs[0].run
    if run.preset.uses("language") and run.preset.name != "word2vec":  # its books are English
        assert run.settings.language == language
    frame = Frame(viewer, language=language, **viewer.view)
    assert "✓" in frame.text and step.why[language] in frame.text
    assert 'class="warning"' not in frame.html


def test_the_lessons_fill_the_class_that_the_guide_describes():
    assert sum(lesson.minutes for lesson in LESSONS.values()) == 90
    for lesson in LESSONS.values():
        assert f"| {lesson.title['en']} | {lesson.minutes} |" in GUIDE
        assert len({step.expected for step in lesson.steps}) > 1
        texts = [lesson.title, lesson.about]
        for step in lesson.steps:
            texts += [step.question, step.measured, step.why, *(a.text for a in step.answers)]
        assert all(re.search("[가-힣]", text["ko"]) and text["en"] for text in texts)


def test_the_guide_lists_every_fact():
    families = {re.sub(rf"^[{SYMBOLS}](?=_|$)", "f", re.sub("[23]$", "1", name)) for name in FACTS}
    assert [name for name in families if f"`{name}`" not in GUIDE] == []


def test_the_answer_waits_for_the_run_and_a_wrong_guess_is_corrected():
    before = strip_of(viewer_at("1-falling-loss.1.1", train=False))
    assert "You predicted: Nearly always." in before and "coin" not in before
    viewer = viewer_at("1-falling-loss.1.1")
    after = strip_of(viewer)
    assert "Your run says otherwise: Half the time" in after
    assert f"{viewer.jobs[0].run.score:.1%}" in after


def test_changed_settings_change_the_answer_and_withhold_the_explanation():
    text = strip_of(viewer_at("1-falling-loss.2.1", samples="20000"))
    assert "As you predicted: Almost 0 as well." in text
    assert "comes out differently" in text and "overfitting" not in text


def test_a_cell_without_the_gate_says_so_and_the_lesson_can_go_on():
    text = strip_of(viewer_at("4-gates-and-belt.2.1", cell="rnn"))
    assert "no “f_elsewhere” to measure" in text and "Next question" in text


def test_the_answer_stays_while_the_learner_explores():
    viewer = viewer_at("2-the-loop.3.1")
    assert strip_of(viewer) == strip_of(viewer, input="I like durian")
    untrained = strip_of(viewer_at("4-gates-and-belt.1.1"))
    assert strip_of(viewer_at("4-gates-and-belt.1.1", train=True)) == untrained


def test_switching_language_keeps_the_sentence_of_the_run():
    assert "예측이 맞았습니다: 사과입니다." in strip_of(viewer_at("2-the-loop.3.1", "en"), "ko")


def test_facts_are_the_engines_own_numbers():
    viewer = viewer_at("4-gates-and-belt.1.1", train=True)
    viewer.view = {"input": "I like apples then I hate durian", "step": 3, "unit": 2}
    facts, reading = Facts(viewer.scene()), viewer.jobs[0].run.inspect(viewer.view["input"])
    gate = reading.layers[0].i
    assert (facts["i"], facts["i_highest"]) == pytest.approx((gate[2, 1], gate[2].max()))
    assert facts["probability2"] == pytest.approx(reading.output["durian"])
    assert (facts["answer"], facts["inputs"]) == ("durian", 7)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_guides_example_is_a_lesson_that_holds(own_lesson, encoding):
    step = read_lesson(own_lesson(EXAMPLE, encoding)).steps[0]
    text = strip_of(viewer_at(f"mine.1.{step.expected}"))
    assert "As you predicted" in text and said(step.why) in text


def test_a_link_may_be_a_whole_address(own_lesson):
    whole = EXAMPLE.replace('link = "', 'link = "http://localhost:8501/inside?view.input=up?&')
    choice, view, _options = read_lesson(own_lesson(whole)).steps[0].opens()
    assert (choice.preset, view["input"]) == ("counter", "up?")


@pytest.mark.parametrize(
    ("right", "wrong", "named"),
    [
        ("[[steps]]", "[[steps]", "line 5"),
        ("question =", "# question =", "steps 1 question: This is missing"),
        ("minutes =", "minuets =", "minuets: Lessons have no such key"),
        ("minutes = 5", 'minutes = "a few"', "minutes"),
        ("preset=counter", "preset=count", "no preset “count”"),
        ("preset=counter", "preset=counter&hidden=0", "hidden cannot be “0”"),
        ("preset=counter", "preset=counter&data=notes.txt", "no setting “data”"),
        ("score > 0.9", "score is high", "Cannot read “score is high”"),
        ("score > 0.9", "scroe > 0.9", "“scroe” is not a fact"),
        ("score > 0.9", "answer > 0.9", "“answer” is not a fact"),
        ("{score:.1%}", "{scroe}", "“scroe” is not a fact"),
        ("{score:.1%}", "{score", "Write each fact like"),
        ("{score:.1%}", "{answer:.1%}", "Write each fact like"),
        ("{score:.1%}", "{}", "Write each fact like"),
        ("expected = 1", "expected = 3", "expected must be"),
    ],
)
def test_a_faulty_file_names_its_fault(own_lesson, right, wrong, named):
    assert right in EXAMPLE
    with pytest.raises(GatelabError, match=r"mine\.toml") as raised:
        read_lesson(own_lesson(EXAMPLE.replace(right, wrong)))
    assert named in str(raised.value)


def test_a_lesson_in_one_language_serves_the_other(own_lesson):
    def title_in_korean():
        reader_language.set("ko")
        return said(read_lesson(own_lesson(EXAMPLE)).title)

    assert copy_context().run(title_in_korean) == "Counting"


def test_a_faulty_file_leaves_the_other_lessons_in_the_list(own_lesson):
    own_lesson("title = ")
    page = open_page("lessons")
    assert len(page.error) == 1 and len(page.button) == len(LESSONS)


@pytest.mark.parametrize("where", ["nowhere.1", "1-falling-loss.9", "1-falling-loss.1.7", "x"])
def test_a_link_to_no_question_says_so_and_shows_the_list(where):
    page = open_page("lessons", lesson=where)
    assert "does not exist" in page.error[0].value and len(page.button) == len(LESSONS)
