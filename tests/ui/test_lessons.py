"""Every shipped lesson's claims against the engine, and what a teacher's own file can get wrong."""

import re
from contextvars import copy_context
from dataclasses import replace
from functools import cache
from urllib.parse import parse_qsl

import pytest

from gatelab.engine.messages import LANGUAGES, GatelabError, reader_language
from gatelab.ui.lessons import views
from gatelab.ui.lessons.database import query
from gatelab.ui.lessons.facts import FACTS, SYMBOLS, Facts
from gatelab.ui.lessons.files import SHIPPED, find_place, lesson_files, places_of, read_lesson, said
from gatelab.ui.lessons.notebook import MOST_ROWS, Notebook
from gatelab.ui.lessons.results import Result, facts_of, is_asked_about, measure
from gatelab.ui.link import address
from support.boards import Frame, open_page, viewer_for
from support.harness import ROOT

LESSONS = {
    path.stem: read_lesson(path) for path in lesson_files().values() if path.parent == SHIPPED
}
PLACES = [f"{name}.{k + 1}" for name, lesson in LESSONS.items() for k in range(len(lesson.steps))]
GUIDE = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"```toml\n(.*?)```", GUIDE, re.S)[1]


@cache
def shared_viewer(link):
    return viewer_for(trained=False, **dict(parse_qsl(link)))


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
    viewer.view = view
    return viewer


def result_at(where, viewer=None):
    return measure((viewer or viewer_at(where)).scene(), find_place(where).step)


def outcome_of(where, guess, viewer=None):
    return views.outcome(find_place(where), guess, result_at(where, viewer)).striptags()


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
    viewer = viewer_at(where, language)
    facts = facts_of(viewer.scene(), step)
    holding = [k for k, answer in enumerate(step.answers, 1) if answer.holds(facts)]
    assert holding == [step.expected], step.measured["en"].format_map(facts)

    run = viewer.jobs[0].run
    if run.preset.uses("language") and run.preset.name != "word2vec":  # its books are English
        assert run.settings.language == language
    assert is_asked_about(viewer.choice, step) and result_at(where, viewer).right == step.expected
    assert 'class="warning"' not in Frame(viewer, language=language, **viewer.view).html


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("seed", range(8, 13))  # the margins were chosen on seeds 0 to 7
def test_the_lesson_on_the_backward_pass_holds_over_seeds(seed, language):
    for place in places_of("9-backward-pass"):
        viewer = viewer_at(str(place), language, seed=seed)
        assert result_at(str(place), viewer).right == place.step.expected, place.number


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize("where", ["10-attention", "11-language-model.1", "11-language-model.3"])
def test_attention_and_truncation_hold_over_seeds(where, seed):
    """The trained language model takes too long for here: benchmarks.course has its seeds."""
    for place in [find_place(where)] if "." in where else places_of(where):
        viewer = viewer_at(str(place), seed=5 * seed)
        assert result_at(str(place), viewer).right == place.step.expected, place.number


@pytest.mark.parametrize("seed", [8, 9])  # the margins were chosen on seeds 0 to 2
def test_the_lessons_on_counting_and_bias_hold_over_seeds(seed):
    for place in [*places_of("12-counting"), *places_of("13-bias")]:
        viewer = viewer_at(str(place), seed=seed)
        assert result_at(str(place), viewer).right == place.step.expected, str(place)


def test_the_facts_of_the_backward_pass_are_the_engines_gradients():
    viewer = viewer_at("9-backward-pass.3")
    facts, run = Facts(viewer.scene()), viewer.jobs[0].run
    gradients = run.gradients(viewer.view["input"], "durian")
    dc, da = abs(gradients.dc[:, 0]), abs(gradients.da_g[:, 0])
    assert facts["gradient_reach"] == pytest.approx(dc[2] / dc[-1], rel=1e-3)
    assert facts["last_share"] == pytest.approx(da[-1] / da.sum(), rel=1e-3)


def test_the_lessons_fill_the_class_that_the_guide_describes():
    assert sum(lesson.minutes for lesson in list(LESSONS.values())[:8]) == 90
    for lesson in LESSONS.values():
        assert f"| {lesson.title['en']} | {lesson.minutes} |" in GUIDE
        assert len({step.expected for step in lesson.steps}) > 1
        texts = [lesson.title, lesson.about]
        for step in lesson.steps:
            texts += [step.explain, step.show]
            texts += [step.question, step.measured, step.why, *(a.text for a in step.answers)]
        assert all(re.search("[가-힣]", text["ko"]) and text["en"] for text in texts)
        assert not any(re.search(r"\bsteps?\b", text["en"]) for text in texts)  # it has two senses


def test_the_guide_lists_every_fact():
    families = {
        re.sub(rf"^({'|'.join(SYMBOLS)})(?=_|$)", "f", re.sub("[23]$", "1", name)) for name in FACTS
    }
    assert [name for name in families if f"`{name}`" not in GUIDE] == []


def test_a_wrong_guess_is_corrected_with_the_runs_own_number():
    text = outcome_of("1-falling-loss.1", 1)
    assert "The run says otherwise: Half the time" in text
    assert f"{viewer_at('1-falling-loss.1').jobs[0].run.score:.1%}" in text


def test_a_tiny_number_is_written_as_a_power_of_ten():
    assert re.search(r"is \d×10⁻¹[⁰¹²] times", outcome_of("3-why-it-forgets.1", 1))


def test_an_unusual_run_is_reported_and_the_explanation_withheld():
    text = outcome_of("1-falling-loss.2", 1, viewer_at("1-falling-loss.2", samples="20000"))
    assert "As you predicted: Almost 0 as well." in text
    assert "unusual" in text and "overfitting" not in text


@pytest.mark.parametrize(
    ("changes", "asked"),
    [
        ({}, True),
        ({"seed": 7}, True),
        ({"length": 40}, False),
        ({"cell": "gru"}, False),
        ({"1.cell": "lstm"}, False),
    ],
)
def test_a_prediction_is_judged_only_on_the_questions_settings(changes, asked):
    step = find_place("3-why-it-forgets.3").step
    choice = step.opens().choice
    assert is_asked_about(replace(choice, changes=choice.changes | changes), step) == asked


def test_the_answer_is_measured_where_the_question_asks_wherever_the_learner_has_clicked():
    asked, viewer = result_at("2-the-loop.3"), viewer_at("2-the-loop.3")
    viewer.view = {"input": "I like durian"}
    assert result_at("2-the-loop.3", viewer) == asked
    assert asked.measured["ko"].startswith("이제 P(사과)")
    first = "4-gates-and-belt.1"
    assert result_at(first) == result_at(first, viewer_at(first, train=True))


def test_the_first_prediction_and_result_stand_until_the_question_is_rewritten(own_lesson):
    own_lesson(EXAMPLE)
    book, place = Notebook("a browser"), find_place("mine.1")
    results = [Result(right=k, measured={"en": str(k)}) for k in (1, 2)]
    for guess, result in zip((2, 1), results):
        book.predict(place, guess)
        book.record(place, result)
    assert book.entry(place) == (2, results[0]) and not Notebook("another").entry(place)
    own_lesson(EXAMPLE.replace("Yes.", "Perhaps."))
    assert not book.entry(find_place("mine.1"))


def test_the_oldest_predictions_make_room(fresh_home, monkeypatch):
    monkeypatch.setitem(MOST_ROWS, "predictions", 2)
    place, books = find_place(PLACES[0]), [Notebook(name) for name in "abc"]
    for book in books:
        book.predict(place, 1)
    assert [bool(book.entry(place)) for book in books] == [False, True, True]


def test_an_introduction_marks_terms_and_keeps_a_teachers_text_as_text(own_lesson):
    own_lesson(EXAMPLE.replace("*cell state*", "*<i>* 2 * 3 * 4").replace("down", "<script>"))
    html = views.introduction(find_place("mine.1"))
    assert "<b>&lt;i&gt;</b> 2 * 3 * 4" in html and "<script>" not in html
    assert '<td class="box picked">yes</td>' in html


def test_a_lesson_without_an_introduction_and_a_link_with_a_guess_still_open(own_lesson):
    own_lesson(re.sub(r"explain =.*(?=question =)", "", EXAMPLE, flags=re.S))
    page = open_page("lessons", lesson="mine.1.2")
    assert [button.key for button in page.main.button][:2] == ["answer1", "answer2"]
    assert page.query_params["lesson"] in ("mine.1", ["mine.1"])


def test_facts_are_the_engines_own_numbers():
    viewer = viewer_at("4-gates-and-belt.1", train=True)
    viewer.view = {"input": "I like apples then I hate durian", "step": 3, "unit": 2}
    facts, reading = Facts(viewer.scene()), viewer.jobs[0].run.inspect(viewer.view["input"])
    gate = reading.layers[0].i
    assert (facts["i"], facts["i_highest"]) == pytest.approx((gate[2, 1], gate[2].max()))
    assert facts["probability2"] == pytest.approx(reading.output["durian"])
    assert (facts["answer"], facts["inputs"]) == ("durian", 7)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_guides_example_is_a_lesson_that_holds(own_lesson, encoding):
    step = read_lesson(own_lesson(EXAMPLE, encoding)).steps[0]
    text = outcome_of("mine.1", step.expected)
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


def count_lessons(page):
    return sum(button.label.endswith("min)") for button in page.button)


def test_a_tick_in_an_older_link_is_shown():
    headings = [one.value for one in open_page("lessons", done="2-the-loop").markdown]
    assert ["loop" in heading for heading in headings if "✓" in heading] == [True]


@pytest.mark.parametrize("page", ["lessons", "train"])
def test_a_store_that_fails_is_named_and_the_page_stands(fresh_home, page):
    for table in ("predictions", "writing", "classes"):
        query(f"DROP TABLE {table}")
    assert "could not store" in open_page(page).error[0].value


def test_a_faulty_file_leaves_the_other_lessons_in_the_list(own_lesson):
    own_lesson("title = ")
    page = open_page("lessons")
    assert len(page.error) == 1 and count_lessons(page) == len(LESSONS)


@pytest.mark.parametrize("where", ["nowhere.1", "1-falling-loss.9", "1-falling-loss.9.1", "x"])
def test_a_link_to_no_question_says_so_and_shows_the_list(where):
    page = open_page("lessons", lesson=where)
    assert "does not exist" in page.error[0].value and count_lessons(page) == len(LESSONS)
