"""A learner takes a lesson in a real browser."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect
SLOW = {"timeout": 60_000}


def lessons_page(new_tab, query="", **context):
    tab = new_tab(**context)
    tab.page.goto(f"{tab.app.url}/lessons{query}")
    return tab


def predict(tab, answer):
    tab.button(answer).click()
    tab.page.wait_for_selector(".lesson", **SLOW)
    return tab.settle().page.locator(".lesson")


def test_a_lesson_from_the_list_to_its_end_with_reloads(new_tab):
    tab = lessons_page(new_tab)
    tab.button("Start (10 min)").first.click()
    strip = predict(tab, "Nearly always.")
    expect(strip).to_contain_text("You predicted: Nearly always. Now press Train.")
    assert "preset=one-sample" in tab.page.url
    tab.train()
    expect(strip).to_contain_text("Your run says otherwise: Half the time")
    expect(strip).to_contain_text(tab.page.inner_text(".big"))
    revealed = strip.inner_text()
    assert strip.bounding_box()["height"] < 80

    tab.page.reload()
    expect(strip).to_have_text(revealed, use_inner_text=True, **SLOW)
    tab.settle().button("Next question").click()
    tab.page.wait_for_url(lambda url: url.endswith("/lessons?lesson=1-falling-loss.2"))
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
    expect(tab.page.get_by_role("heading", name="Falling loss")).to_contain_text("✓", **SLOW)
    assert "lesson=" not in tab.page.url


def test_a_shared_lesson_link_opens_in_the_readers_language_and_can_be_left(new_tab):
    korean = lessons_page(new_tab, "?lesson=4-gates-and-belt.3", locale="ko-KR")
    strip = predict(korean, "사과입니다.")
    korean.train()
    expect(strip).to_contain_text("예측이 맞았습니다")
    assert "language=ko" in korean.page.url

    english = new_tab(korean.page.url)
    expect(english.page.locator(".lesson")).to_contain_text("You predicted: Apples.")
    english.button("Leave the lesson").click()
    expect(english.page.locator(".lesson")).to_have_count(0)
    english.page.wait_for_url(lambda url: "lesson=" not in url)
