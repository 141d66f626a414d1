"""A learner takes a lesson alone in a real browser, shares it, and hands in a report."""

from datetime import date
from urllib.parse import urlsplit

from support.harness import running_app
from support.lessons import ALWAYS, COIN, expect, predict, saved_by, strip_of


def shared_link(tab):
    tab.button("Share").click()
    link = tab.page.locator(".copy code").first
    expect(link).to_contain_text("http")
    return link


def opened(download, tab, folder):
    download.save_as(folder / "report.html")
    tab.context.set_offline(True)
    tab.page.goto((folder / "report.html").as_uri())
    return tab.page


def test_a_lesson_from_the_list_to_its_end_with_reloads(plain_tab):
    tab = plain_tab("lessons")
    tab.button("Start (10 min)").first.click()
    expect(tab.page.locator(".example")).to_contain_text("Their sum")
    strip = predict(tab, ALWAYS)
    expect(strip).to_contain_text(f"You predicted: {ALWAYS} Press Train")
    tab.train()
    expect(strip).to_contain_text("The run says otherwise: Half the time")
    revealed = strip.inner_text()
    assert strip.bounding_box()["height"] < 80

    tab.page.reload()
    expect(strip).to_have_text(revealed, use_inner_text=True)
    tab.settle().button("Next question").click()
    tab.page.wait_for_url("**/lessons?lesson=1-falling-loss.2")
    tab.page.reload()

    for answer, onward in (
        ("Far higher.", "Next question"),
        ("Over 95% right.", "Finish the lesson"),
    ):
        predict(tab, answer)
        assert tab.step() == 0
        tab.train()
        expect(strip).to_contain_text(f"As you predicted: {answer}")
        tab.button(onward).click()
    heading = tab.page.get_by_role("heading", name="Falling loss")
    expect(heading).to_contain_text("✓")
    assert "lesson=" not in tab.page.url
    tab.page.reload()
    expect(heading).to_contain_text("✓")


def test_a_revealed_result_stands_through_changes_and_a_restart(plain_tab):
    with running_app() as app:
        tab = plain_tab("lessons?lesson=3-why-it-forgets.3", on=app)
        strip = predict(tab, "Now it gets through.")
        expect(strip).to_contain_text("As you predicted")
        revealed = strip.inner_text()
        tab.page.get_by_test_id("stSidebar").get_by_role("slider").first.press("End")
        tab.page.wait_for_url("**length=100*")
        assert strip.inner_text() == revealed
        address = tab.page.url
        tab.page.goto("about:blank")
    with running_app(port=urlsplit(app.url).port):
        expect(strip_of(tab.open(address))).to_have_text(revealed, use_inner_text=True)
        tab.page.goto("about:blank")


def test_a_heavy_run_is_judged_on_its_trained_weights(plain_tab):
    tab = plain_tab("lessons?lesson=12-counting.3")
    tab.page.locator(".st-key-answer1 button").click()
    strip = strip_of(tab.settle().train())
    nearest = tab.page.locator("td button").first.inner_text()
    expect(strip).to_contain_text(f"The nearest are: {nearest},")
    assert nearest.endswith("day")


def test_on_a_projector_the_first_lesson_shows_the_curves_that_it_speaks_of(plain_tab):
    tab = plain_tab("lessons?lesson=1-falling-loss.1&projector=1")
    predict(tab, COIN)
    expect(tab.page.locator("[data-chart=loss]")).to_be_in_viewport(ratio=0.95)


def test_other_settings_keep_the_strip_and_are_not_judged(plain_tab):
    tab = plain_tab("lessons?lesson=4-gates-and-belt.2")
    strip = predict(tab, "Near 1.")
    for label, option in (("Cell", "RNN"), ("Preset", "Counter")):
        tab.page.get_by_test_id("stSidebar").get_by_role("combobox", name=label).click()
        tab.page.get_by_role("option", name=option).first.click()
        tab.settle().train()
        expect(strip).to_contain_text("about other settings")
    tab.button("Use the question's settings").click()
    tab.page.wait_for_url("**preset=durian*")
    tab.settle().train()
    expect(strip).to_contain_text("As you predicted: Near 1.")


def test_back_returns_to_the_question_and_then_to_the_list(plain_tab):
    tab = plain_tab("lessons")
    tab.button("Start (10 min)").first.click()
    predict(tab, COIN)
    tab.page.go_back()
    expect(tab.button("Go to the run")).to_be_visible()
    tab.page.go_back()
    expect(tab.button("Continue")).to_be_visible()


def test_no_link_carries_a_prediction(plain_tab):
    teacher = plain_tab("lessons?lesson=1-falling-loss.1")
    expect(shared_link(teacher)).to_have_text(teacher.page.url)
    teacher.page.keyboard.press("Escape")
    predict(teacher, COIN)
    released = "?preset=one-sample&lesson=1-falling-loss.1.3"
    for link in (shared_link(teacher).inner_text(), teacher.page.url, released):
        student = plain_tab(link, locale="ko-KR")
        expect(predict(student, "거의 다 맞힙니다.")).to_contain_text("거의 다 맞힙니다.")
    student.button("수업 나가기").click()
    expect(strip_of(student)).to_have_count(0)
    student.page.wait_for_url(lambda url: "lesson=" not in url)


def test_share_offers_the_pages_own_controls_and_passes_on_what_is_hidden(new_tab):
    teacher = new_tab("race?preset=first-symbol&length=5")
    link = shared_link(teacher)
    teacher.page.get_by_role("dialog").get_by_role("combobox").click()
    options = teacher.page.get_by_role("option")
    expect(options.filter(has_text="Distance")).to_have_count(1)
    assert "Length" not in options.all_inner_texts()
    options.filter(has_text="Select all").click()
    expect(link).to_contain_text("hide=")
    hidden = link.inner_text().partition("hide=")[2]
    assert not {"samples", "files", "bidirectional"} & set(hidden.split(","))

    student = new_tab(link.inner_text())
    sidebar = student.page.get_by_test_id("stSidebar").inner_text()
    assert "Report" in sidebar and "Distance" not in sidebar
    expect(shared_link(student)).to_contain_text(f"hide={hidden}")


def test_copy_works_without_the_clipboard_of_secure_pages(plain_tab):
    tab = plain_tab("lessons")
    tab.page.add_init_script("delete Navigator.prototype.clipboard")  # as over plain http
    link = shared_link(tab.open("?preset=one-sample")).inner_text()
    tab.button("Copy").first.click()
    tab.page.goto("data:text/html,<textarea></textarea>")
    tab.page.press("textarea", "ControlOrMeta+v")
    assert tab.page.input_value("textarea") == link


def test_a_report_says_who_predicted_what_and_has_no_dead_controls(plain_tab, tmp_path):
    tab, name, found = (
        plain_tab("lessons?lesson=3-why-it-forgets.3"),
        "김민지 <b>/..",
        "It </script><i>stays",
    )
    expect(predict(tab, "It vanishes all the same.")).to_contain_text("says otherwise")
    tab.unfold("Report").page.get_by_label("Your name").fill(name)
    tab.page.get_by_label("What did you find?").fill(found)
    with_run = saved_by(tab, tab.button("Report (HTML)"))
    assert with_run.suggested_filename == "김민지-b-first-symbol.html"
    tab.page.goto(f"{tab.app.url}/lessons")
    tab.unfold("Report").button("Make the report").click()
    alone = saved_by(tab, tab.page.get_by_test_id("stDownloadButton").locator("button"))

    for download in (alone, with_run):
        page = opened(download, tab, tmp_path)
        for expected in (
            name,
            found,
            date.today().isoformat(),
            "each is only 5 symbols long",
            "You predicted: It vanishes all the same.",
            "The run says otherwise: Now it gets through.",
        ):
            assert expected in page.inner_text("body")
    assert page.locator("input, select, button:not(.enlarge)").count() == 0
    cells = page.locator("tr", has=page.get_by_role("cell", name="cell", exact=True))
    assert cells.locator("td").all_inner_texts() == ["cell", "rnn", "gru", "lstm"]
