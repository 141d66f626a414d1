"""The first page and the live panel, in Chromium."""

import csv
import json

import numpy as np

from gatelab import engine

SHORT = "?preset=sum-threshold&steps=400"


def curve(tab, chart, name):
    return next(trace for trace in tab.figure(chart)["data"] if trace.get("name") == name)


def download(tab, label):
    with tab.page.expect_download() as pending:
        tab.button(label).click()
    return pending.value.path()


def test_a_newcomer_presses_train_and_sees_the_engines_own_numbers(new_tab, app):
    tab = new_tab()
    tab.button("Train").click()
    tab.settle()
    run = engine.train("sum-threshold")
    assert tab.step() == 4000
    assert curve(tab, "loss", "held out")["y"] == [r.held_out_loss for r in run.history]
    assert f"{run.score:.1%}" in tab.text()
    assert "Learnt" in tab.text()
    assert "The load of unit" in tab.text()
    assert all(url.startswith((app.url, "blob:", "data:")) for url in tab.requests)
    assert tab.page.evaluate("document.documentElement.scrollWidth") == 1366


def test_a_chart_out_of_sight_waits_until_the_run_stops(new_tab):
    tab = new_tab(height=500)
    tab.button("Train").click()
    tab.page.wait_for_function("document.querySelector('.counter').dataset.step > 100")
    assert curve(tab, "loss", "training")["x"] == [0]
    tab.button("Pause").click()
    assert curve(tab.settle(), "loss", "training")["x"][-1] == tab.step()


def test_no_click_is_lost_or_doubled(new_tab):
    tab = new_tab("?preset=sum-threshold&seed=11")
    for _ in range(25):
        tab.button("Step").click()
    assert tab.settle().step() == engine.start("sum-threshold").marks[25]
    tab.button("Reset").click()
    assert tab.settle().step() == 0


def test_charts_keep_their_element_and_zoom_while_training(new_tab):
    tab = new_tab()
    page, plot = tab.page, "document.querySelector('[data-chart=loss] > div')"
    page.evaluate(f"{plot}.marked = true")
    box = page.locator("[data-chart=loss]").bounding_box()
    page.mouse.move(box["x"] + 60, box["y"] + 50)
    page.mouse.down()
    page.mouse.move(box["x"] + 200, box["y"] + 50, steps=4)
    page.mouse.up()
    zoomed = page.evaluate(f"{plot}.layout.xaxis.range")
    assert zoomed[1] < 3000
    tab.train()
    assert page.evaluate(f"[{plot}.marked, {plot}.layout.xaxis.range]") == [True, zoomed]


def test_pause_holds_and_rewind_moves_every_chart(new_tab):
    tab = new_tab()
    tab.page.keyboard.press("t")
    tab.page.wait_for_function("document.querySelector('.counter').dataset.step > 20")
    tab.page.keyboard.press("p")
    paused = tab.settle().step()
    tab.page.wait_for_timeout(300)
    assert tab.step() == paused < 4000
    belt = tab.figure("belt")
    tab.page.get_by_label("Rewind").fill("3")
    assert tab.settle().step() == 3
    assert curve(tab, "score", "model")["x"] == [0, 1, 2, 3]
    assert tab.figure("belt") != belt


def test_a_change_starts_a_fresh_run_with_the_last_run_and_a_bad_one_keeps_the_run(new_tab):
    tab = new_tab(SHORT).train()
    before = curve(tab, "loss", "training")["y"]
    assert "from 1e-09" in tab.set("Learning rate", "**fast**").text()
    assert "**fast**" in tab.text()
    assert tab.step() == 400
    assert tab.set("Learning rate", 1e5).step() == 0
    assert curve(tab, "loss", "last run")["y"] == before
    assert "Diverged" in tab.train().text()


def test_one_sample_is_called_memorised(new_tab):
    assert "stays at chance" in new_tab("?preset=one-sample").train().text()


def test_a_dataset_downloads_whole_and_as_typed(new_tab):
    tab = new_tab().unfold("Dataset")
    tab.page.locator("input[aria-label=Samples]").fill("30")
    tab.page.locator("input[aria-label=Threshold]").fill("7")
    tab.button("Generate").click()
    assert "threshold 7" in tab.settle().text()
    tab.page.locator("input[aria-label=Samples]").fill("50")  # and not generated
    with download(tab, "Download as CSV").open(encoding="utf-8") as file:
        rows = [row for row in csv.reader(file) if row[0] == "train"]
    x = engine.start("sum-threshold", samples=50).task.grids().reshape(50, 15)
    assert np.array_equal(np.array([row[3:] for row in rows], np.float32), x)
    assert [row[1] == "above" for row in rows] == (x.sum(axis=1) > 7).tolist()


def test_a_run_downloads_and_loads_again_on_its_own_page(new_tab, tmp_path):
    tab = new_tab("inside?preset=counter&steps=100&hidden=2").train().unfold("Save and load")
    saved = download(tab, "Download the run")
    assert engine.load(saved).history == engine.train("counter", steps=100, hidden=2).history
    other = new_tab(SHORT).train().unfold("Save and load")
    (tmp_path / "cut").write_bytes(saved.read_bytes()[:-9])
    other.page.locator("input[type=file]").set_input_files(tmp_path / "cut")
    other.page.get_by_text("cut short or damaged").wait_for()
    assert other.settle().step() == 400
    other.page.locator("input[type=file]").set_input_files(saved)
    other.page.wait_for_url("**/inside?preset=counter*")
    assert other.settle().step() == 100
    assert other.figure("belt") == tab.figure("belt")


def test_the_report_opens_offline_with_its_charts(new_tab, browser, tmp_path):
    typed = json.dumps([[0.5, 0.25, 1]] * 5)
    tab = new_tab(f"{SHORT}&view.input={typed}").train().unfold("Report")
    (tmp_path / "report.html").write_bytes(download(tab, "Report (HTML)").read_bytes())
    page = browser.new_context(offline=True).new_page()
    page.goto((tmp_path / "report.html").as_uri())
    assert page.locator(".js-plotly-plot").count() == 9
    assert "true total is 8.75" in page.inner_text("body")
    assert "gatelab train sum-threshold --set steps=400" in page.inner_text("body")
    page.context.close()


def test_frames_and_plotly_arrive_compressed(new_tab):
    sizes = new_tab().page.evaluate("""() => ["frame", "plotly.js"].map((name) => {
        const fetched = performance.getEntriesByType("resource");
        const first = fetched.find((entry) => entry.name.endsWith(name));
        return first.encodedBodySize / first.decodedBodySize;
    })""")
    assert max(sizes) < 0.5
