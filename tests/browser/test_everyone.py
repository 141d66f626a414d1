"""For everyone in the room: projector, phone, keyboard and screen reader."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from gatelab.ui.navigation import PAGES

PATHS = [name.replace("train", "") for name, page in PAGES.items() if page.presets]
PHONE = {"width": 390, "height": 844, "has_touch": True, "is_mobile": True}
SMALLEST_TYPE = """() => {
  const texts = document.createTreeWalker(document.querySelector(".gatelab"), NodeFilter.SHOW_TEXT);
  const found = [];
  while (texts.nextNode()) {
    const { data, parentElement: element } = texts.currentNode;
    const isIndex = element.closest("sub, sup, tspan[dy][style*='70%']");
    const isShown = element.getBoundingClientRect().width && /[^\\s\\u200b]/.test(data);
    if (isShown && !isIndex) found.push([parseFloat(getComputedStyle(element).fontSize), data]);
  }
  return found.sort(([a], [b]) => a - b)[0];
}"""


def serious_faults(tab):
    found = Axe().run(tab.page).response["violations"]
    return [
        (fault["id"], node["html"][:200])
        for fault in found
        if fault["impact"] in ("serious", "critical")
        for node in fault["nodes"]
    ]


def main_picture(tab):
    return tab.page.locator("[role=tabpanel] [data-chart]:visible").first


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("path", PATHS)
def test_axe_finds_no_serious_fault(new_tab, path, theme):
    assert serious_faults(new_tab(path, color_scheme=theme)) == []


def test_axe_finds_none_among_the_lessons_or_in_full_screen_and_would_notice_one(new_tab):
    tab = new_tab()
    tab.page.locator(".figure:has([data-chart=loss]) .enlarge").click()
    tab.button("Table").click()
    assert serious_faults(tab) == []
    tab.button("Close").click()
    tab.page.get_by_role("link", name="Lessons").click()
    tab.page.wait_for_selector(".gatelab", state="detached")
    tab.page.wait_for_selector("[data-test-script-state=notRunning]")
    assert serious_faults(tab) == []
    tab.page.evaluate("document.body.append(document.createElement('button'))")
    assert serious_faults(tab) == [("button-name", "<button></button>")]


@pytest.mark.parametrize("path", PATHS)
def test_on_a_projector_the_picture_fits_in_large_type(new_tab, path):
    tab = new_tab(f"{path}?projector=1")
    box = main_picture(tab).bounding_box()
    assert box["y"] + box["height"] <= 768 and box["x"] + box["width"] <= 1366
    size, text = tab.page.evaluate(SMALLEST_TYPE)
    assert size >= 18, text


@pytest.mark.parametrize("path", PATHS)
def test_on_a_phone_the_picture_fits_the_width(new_tab, path):
    tab = new_tab(path, **PHONE)
    box = main_picture(tab).bounding_box()
    assert box["x"] + box["width"] <= 390
    assert tab.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390


def test_on_a_phone_an_analogy_names_its_answer_inside_the_screen(new_tab):
    tab = new_tab("word2vec?view.tab=analogy", **PHONE).train()
    box = main_picture(tab).get_by_text("queen", exact=True).bounding_box()
    assert 0 <= box["x"] < box["x"] + box["width"] <= 390


def test_on_a_phone_the_decoder_and_its_answer_are_in_view(new_tab):
    tab = new_tab("architectures?preset=dates&steps=300", **PHONE).train()
    texts = tab.page.locator("[data-chart^=wiring]:visible .textpoint text:visible")
    boxes = [text.bounding_box() for text in texts.all()]
    assert "∎" in texts.all_text_contents() and "and answers “" in tab.text()
    assert all(box["x"] >= 0 and box["x"] + box["width"] <= 390 for box in boxes)


def test_a_term_explains_itself_on_hover_focus_and_tap(new_tab):
    tab = new_tab(has_touch=True)
    term, meaning = tab.page.locator(".heading .term").last, tab.page.locator(".term-meaning")
    for ask in (term.hover, term.focus, term.tap):
        assert not meaning.is_visible()
        ask()
        assert meaning.is_visible() and "One place in a sequence" in meaning.inner_text()
        tab.page.keyboard.press("Escape")


def test_the_dark_theme_draws_the_colours_twins(new_tab):
    tab = new_tab("race", color_scheme="dark")
    dot = tab.page.locator("[data-chart=race] .scatterlayer .point").last
    name = tab.page.locator("td b", has_text="LSTM")
    assert dot.evaluate("dot => dot.style.fill") == "rgb(58, 156, 254)"
    assert name.evaluate("name => getComputedStyle(name).color") == "rgb(58, 156, 254)"


def test_arrow_keys_pick_the_timestep_and_the_unit(new_tab):
    tab = new_tab("?view.step=2&view.unit=1")
    tab.page.locator("[data-chart=belt]").focus()
    for key in ("ArrowRight", "ArrowRight", "ArrowDown"):
        tab.page.keyboard.press(key)
    tab.page.wait_for_url(lambda url: "view.step=4" in url and "view.unit=2" in url)
