"""Taking a lesson, and leading a class, in a real browser."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=60_000)
PHONE = {"width": 390, "height": 750}
COIN, ALWAYS = "Half the time, like a coin.", "Nearly always."  # answers to the first question


def strip_of(tab):
    return tab.page.locator(".st-key-lesson")


def predict(tab, answer):
    tab.button(answer).click()
    tab.page.wait_for_selector(".gatelab .js-plotly-plot", timeout=60_000)
    return strip_of(tab.settle())


def start_class(teacher):
    """Returns the code."""
    teacher.button("Start a class").click()
    return teacher.page.inner_text(".class-code").replace(" ", "")


def vote(phone, answer):
    phone.page.get_by_role("button", name=answer).click()
    expect(phone.page.locator("[aria-pressed=true]")).to_have_text(answer)


def saved_by(tab, button):
    with tab.page.expect_download(timeout=60_000) as download:
        button.click()
    return download.value
