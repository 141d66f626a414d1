"""Any figure full screen: live, in words, as a table and as a file."""

from xml.etree import ElementTree

import pytest

from gatelab import engine
from gatelab.ui.navigation import PAGES

# The charts whose legend lies on the area that their curves are drawn in.
OVERPRINTED = """
() => [...document.querySelectorAll("[data-chart]:has(.legend)")].filter((chart) => {
  const legend = chart.querySelector(".legend .bg").getBoundingClientRect();
  const area = chart.querySelector(".nsewdrag").getBoundingClientRect();
  return legend.bottom > area.top + 2 && legend.top < area.bottom - 2;
}).map((chart) => chart.dataset.chart)"""


def enlarge(tab, chart):
    tab.page.locator(f".figure:has([data-chart='{chart}']) .enlarge").press("Enter")
    return tab.page.get_by_role("dialog")


def saved(tab, label):
    with tab.page.expect_download() as pending:
        tab.button(label).click()
    return pending.value.path().read_bytes()


def test_a_figure_fills_the_screen_stays_live_and_reads_as_a_table(new_tab):
    tab = new_tab("?steps=30")
    dialog = enlarge(tab, "loss")
    assert dialog.locator(".main-svg").first.bounding_box()["width"] > 1300
    tab.page.keyboard.press("t")
    tab.page.wait_for_selector(".counter[data-step='30']")
    tab.settle().button("Table").click()
    history = engine.train("sum-threshold", steps=30).history
    head, *rows = (row.split("\t") for row in dialog.locator("tr").all_inner_texts())
    assert head == ["updates", "training", "held out"]
    assert [float(row[2]) for row in rows] == pytest.approx(
        [record.held_out_loss for record in history], rel=0.006
    )
    summary = f"held out: starts at {rows[0][2]}, ends at {rows[-1][2]}"
    assert summary in dialog.inner_text()
    tab.page.keyboard.press("Escape")
    chart = tab.page.locator("[data-chart=loss]").first
    chart.focus()
    assert summary in chart.get_attribute("aria-description")


def test_a_figure_saves_on_white_with_its_axis_titles(new_tab):
    tab = new_tab("?steps=30", color_scheme="dark").train()
    enlarge(tab, "score")
    svg = saved(tab, "Save as SVG")
    texts = set(ElementTree.fromstring(svg).itertext())
    assert {"updates", "accuracy", "baseline", "On held-out data: accuracy"} <= texts
    assert b"rgb(1, 100, 211)" in svg
    assert saved(tab, "Save as PNG").startswith(b"\x89PNG")


@pytest.mark.parametrize("page", [name for name, page in PAGES.items() if page.presets])
def test_every_chart_of_every_tab_has_a_table_and_a_legend_clear_of_its_curves(new_tab, page):
    tab = new_tab(page.replace("train", ""))
    tab.button("Step").click()
    for name in tab.settle().page.get_by_role("tablist").first.get_by_role("tab").all_inner_texts():
        assert tab.show(name).page.evaluate(OVERPRINTED) == []
        for button in tab.page.locator(".enlarge:visible").all():
            button.click()
            tab.button("Table").click()
            text = tab.page.get_by_role("dialog").inner_text()
            assert tab.page.locator("dialog td").count(), text
            assert not any(word in text for word in ("undefined", "NaN", "nothing to show")), text
            tab.button("Close").click()
            tab.page.wait_for_selector("dialog", state="detached")


def test_a_pinned_run_stands_beside_the_next(new_tab):
    tab = new_tab("?steps=30").train()
    belt = tab.figure("belt")
    tab.button("Pin").click()
    tab.set("Hidden units", 2).train()
    names = [trace["name"] for trace in tab.figure("score")["data"]]
    assert {"Hidden units 4", "Hidden units 2"} <= set(names)
    assert tab.figure("pinned-belt")["data"] == belt["data"] != tab.figure("belt")["data"]
    tab.button("Unpin").click()
    assert tab.settle().page.locator("[data-chart=pinned-belt]").count() == 0
