"""A real cut, a real restart, and the clicks, runs and files that must outlast them."""

import re
import time
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from support.harness import running_app
from support.registries import NAMES
from support.relay import Relay

SENTENCE = "I hate durian but I like apples"
SERIES = "day,sales\n" + "".join(f"{k},{k % 7 + k / 50}\n" for k in range(300))
SESSION_SECONDS = 1


def upload(tab, name, content):
    file = {"name": name, "mimeType": "text/plain", "buffer": content}
    tab.page.locator("input[type=file]").first.set_input_files(file)
    return tab


def address_has(tab, *parts):
    expect(tab.page).to_have_url(re.compile(".*".join(parts)), timeout=60_000)


def choose(tab, preset):
    box = tab.page.get_by_test_id("stSidebar").get_by_role("combobox").first
    box.fill(preset)
    tab.page.get_by_role("option").first.click()
    return tab.settle()


def reloaded(tab, cause):
    """The page reloads by itself."""
    with tab.page.expect_event("load", timeout=90_000):
        cause()
    tab.page.wait_for_selector(".gatelab .js-plotly-plot", timeout=60_000)
    return tab.settle()


@pytest.fixture
def forgetful():
    """The app behind a relay. Streamlit gives up a cut session after a second, not two minutes."""
    with running_app(
        env={"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": f"{SESSION_SECONDS}"}
    ) as app:
        relay = Relay(app)
        yield relay
        relay.cut()
        assert "Traceback" not in app.log()


def test_after_a_long_cut_the_page_is_as_it_was_and_a_click_during_it_counts(new_tab, forgetful):
    tab = new_tab("inside?preset=durian&hidden=3&view.open=True&view.forces=f%3D1", on=forgetful)
    tab.set("Hidden units", 2).train().page.get_by_label("Your sentence").fill(SENTENCE)
    tab.settle().page.get_by_label("Rewind").fill("40")
    step = tab.settle().step()
    address_has(tab, f"at={step}")
    forgetful.cut()
    tab.page.locator("""[data-set='{"do":"step"}']""").click()
    tab.page.get_by_text("does not answer").wait_for()
    time.sleep(2 * SESSION_SECONDS)
    reloaded(tab, forgetful.restore)
    assert tab.page.get_by_label("Rewind").input_value() == "41"
    assert tab.page.get_by_label("Your sentence").input_value() == SENTENCE
    assert "(forced)" in tab.text()
    tab.button("Share").click()
    tab.page.get_by_role("dialog").locator("code", has_text="hidden=2").last.wait_for()


def test_after_a_restart_the_run_catches_up_and_only_a_file_is_asked_for_again(new_tab):
    with running_app() as first:
        tab = new_tab("inside?preset=durian&view.forces=f%3D1", on=first).set("Hidden units", 2)
        tab.train().page.get_by_label("Your sentence").fill(SENTENCE)
        tab.settle().page.get_by_text("한국어").click()
        address_has(tab, "lang=ko", "apples")
        before = tab.settle().step(), tab.text()
        own = new_tab("text?preset=names&steps=30", on=first).unfold("Your own data")
        upload(own, "mine.txt", NAMES)
        address_has(own.settle().train(), "own=", "at=30")
    with tab.page.expect_event("load", timeout=90_000):
        again = running_app(port=urlsplit(first.url).port)
        again.__enter__()
    try:
        tab.page.wait_for_selector(".gatelab .js-plotly-plot", timeout=60_000)
        assert (tab.settle().step(), tab.text()) == before
        own.page.get_by_text("forgets them when it restarts").wait_for(timeout=60_000)
        upload(own.settle().unfold("Your own data"), "mine.txt", NAMES)
        address_has(own, "own=", "at=30")
        assert own.settle().step() == 30
    finally:
        again.__exit__(None, None, None)


def test_train_counts_when_it_is_clicked_straight_after_typing_a_setting(new_tab):
    tab = new_tab("?preset=sum-threshold&steps=10")
    for rate in ("0.011", "0.012", "0.013", "0.014", "0.015"):
        tab.page.locator("input[aria-label='Learning rate']").fill(rate)
        tab.page.click(".run-controls .train", delay=(int(rate[-1]) - 1) * 40)
        address_has(tab, f"lr={rate}", "at=10")
        assert tab.settle().step() == 10


def test_a_file_and_its_run_outlast_another_preset(new_tab):
    tab = new_tab("text?preset=names&steps=30").unfold("Your own data")
    address_has(upload(tab, "mine.txt", NAMES), "own=")
    tab.settle().train()
    address_has(choose(tab, "Forecast"), "preset=forecast")
    address_has(choose(tab, "names"), "preset=names", "own=", "at=30")
    assert tab.set("Hidden units", 3).step() == 0
    tab.button("Back to the preset's settings").click()
    address_has(tab, "preset=names&own=")


def test_a_series_that_was_uploaded_under_sentiment_is_offered_to_forecast(new_tab):
    tab = new_tab("text?preset=sentiment").unfold("Your own data")
    upload(tab, "sales.csv", SERIES.encode()).page.get_by_text("Chosen: sales.csv").wait_for()
    choose(tab.settle(), "Forecast").button("Use sales.csv").click()
    address_has(tab, "preset=forecast", "own=")


def test_charts_appear_after_a_failed_download_of_plotly(new_tab):
    tab = new_tab()
    tab.page.route("**/plotly.js", lambda route: route.abort(), times=1)
    assert tab.open().figure("loss")


def test_a_heavy_view_is_drawn_by_a_helper_and_answers_clicks(new_tab):
    tab = new_tab("?preset=sum-threshold&hidden=512&length=30&samples=100&steps=3").train()
    assert tab.step() == 3
    assert len(tab.figure("loss")["data"][0]["x"]) == 4
