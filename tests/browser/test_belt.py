"""The belt in Chromium: the first screen, clicks, keys, small screens and the moving load."""

import re

import numpy as np
import pytest

from gatelab import engine

SHORT = "?preset=sum-threshold&steps=400"
BELT = "[data-chart=belt]"
LONG = "inside?view.input=" + "I like apples and then I hate durian " * 5

# The text that can be seen without scrolling, charts and boxes included.
ON_SCREEN = """() => {
  const isSeen = (element) => {
    const box = element.getBoundingClientRect();
    const shown = element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    return shown && box.width > 1 && box.bottom > 0 && box.top < innerHeight;
  };
  const texts = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { parentElement, data } = walker.currentNode;
    const isListed = parentElement.closest("select, #js-plotly-tester");
    if (!isListed && isSeen(parentElement)) texts.push(data);
  }
  const boxes = [...document.querySelectorAll("input:not([type=range]), select")].filter(isSeen);
  return [...texts, ...boxes.map((box) => box.selectedOptions?.[0].text ?? box.value)].join(" ");
}"""


def click_on(tab, x, y, chart=BELT):
    """At a place in the chart's own coordinates."""
    pixels = """(plot, [x, y]) => {
        const { xaxis, yaxis } = plot._fullLayout, box = plot.getBoundingClientRect();
        return [box.x + xaxis._offset + xaxis.d2p(x), box.y + yaxis._offset + yaxis.d2p(y)];
    }"""
    tab.page.mouse.click(*tab.page.eval_on_selector(f"{chart} > div", pixels, [x, y]))
    return tab.settle()


def loads(tab):
    return [float(row[-1]) for row in tab.figure("belt")["layout"]["meta"]["table"]["rows"]]


def lettering(tab):
    """Each text of the belt that is drawn, with its box."""
    boxes = "all => all.map((text) => [text.textContent, text.getBoundingClientRect().toJSON()])"
    found = tab.page.eval_on_selector_all(f"{BELT} text", boxes)
    return [(text, box) for text, box in found if box["width"]]


@pytest.mark.parametrize("page", ["", "inside"])
def test_the_first_screen_has_few_numbers_and_still_shows_loss_gates_and_belt(new_tab, page):
    tab = new_tab(page)
    assert not re.search("Right|✓|✗", tab.text())
    for _ in ("untrained", "trained"):
        seen = tab.page.evaluate(ON_SCREEN)
        assert 20 < len(re.findall(r"(?<![a-z])\d+(?:[.,]\d+)*", seen)) <= 55
        assert all(words in seen for words in ("Loss", "forget gate", "cell state", "keeps"))
        if not tab.step():
            tab.train()
    assert "✓" in tab.text()


def test_clicks_open_a_cell_and_turn_a_dial_and_edits_reach_the_model(new_tab):
    tab, run = new_tab(SHORT).train(), engine.train("sum-threshold", steps=400)
    assert "c = f * c_prev + i * g" in click_on(tab, 3, 35).text()
    assert "Timestep 3." in tab.text()
    dial = tab.figure("belt")["layout"]["meta"]["belt"]["dials"][0]
    assert "keeps 0% of it" in click_on(tab, 4 + dial["x"], dial["y"]).text()
    tab.button("Release all").click()
    tab.page.locator("[data-key=unit]").select_option("4")
    tab.button("Its numbers").click()
    tab.page.get_by_label("timestep 1, feature 1").fill("3")
    boxes = tab.settle().page.locator(".grid input").all()
    x = np.reshape([float(box.input_value()) for box in boxes], (5, 3))
    assert x[0, 0] == 3
    assert loads(tab) == pytest.approx(run.trace(x).c[:, 3], rel=0.01)
    tab.button("One that it gets wrong").click()
    assert "✗" in tab.settle().text()


def test_the_unit_box_shows_the_belts_unit_while_it_has_the_focus(new_tab):
    tab = new_tab(f"{SHORT}&view.tab=numbers")
    box = tab.page.locator("[data-key=unit]")
    box.focus()
    assert (
        click_on(tab, 1, 2, "[data-chart=gates]").figure("gates")["layout"]["meta"]["picked"][
            "unit"
        ]
        == 3
    )
    assert box.input_value() == "3"


def test_keys_pick_a_timestep_and_a_unit_and_turn_a_dial(new_tab):
    tab = new_tab(f"{SHORT}&view.unit=2")
    tab.page.focus(BELT)
    for key in ("ArrowRight", "ArrowDown", "1", "1", "Enter"):
        tab.page.keyboard.press(key)
        tab.settle()
    assert re.search("f = 1, timestep 3, unit [13]", tab.text())
    assert "keeps 100% of it" in tab.text()
    assert "Whole cell" in tab.text()


def test_the_load_moves_smoothly_with_a_sentence_for_each_timestep(new_tab):
    tab = new_tab(SHORT)
    tab.button("Run the belt").click()
    tab.page.get_by_text("Timestep 3.").wait_for()
    places = tab.page.evaluate("""async () => {
        while (!document.querySelector(".load")?.getAnimations()[0]?.playState.match("running"))
            await new Promise(requestAnimationFrame);
        const load = document.querySelector(".load"), [ride] = load.getAnimations();
        const placeAt = (time) => (ride.currentTime = time, load.getBoundingClientRect().x);
        return [0, 300, 600, 900].map(placeAt);
    }""")
    assert (np.diff(places) > 5).all()
    tab.page.get_by_text("Timestep 5.").wait_for()
    tab.page.wait_for_selector(".load", state="detached")


@pytest.mark.parametrize(
    ("path", "width"),
    [
        ("?", 390),
        (f"{LONG}&", 390),
        (f"{LONG}&", 1366),
        ("?projector=1&", 1366),
        ("inside?projector=1&", 1366),
    ],
    ids=["phone", "long on a phone", "long", "projector", "inside on a projector"],
)
def test_the_belt_and_its_answer_fit_the_screen(new_tab, path, width):
    tab = new_tab(f"{path}steps=20", width=width).train()
    texts = lettering(tab)
    assert any("Answer" in text for text, _box in texts)
    assert all(box["left"] >= 0 and box["right"] <= width for _text, box in texts)
    assert any(" more" in text for text, _box in texts) == path.startswith(LONG)
    if "projector" in path:
        sentence = tab.page.locator(".told").bounding_box()
        assert sentence["y"] + sentence["height"] <= 768
        sizes = "all => all.map((text) => parseFloat(getComputedStyle(text).fontSize))"
        assert min(tab.page.eval_on_selector_all(f"{BELT} text", sizes)) >= 18


def test_a_long_belt_scrolls_to_its_first_word_with_the_answer_in_view(new_tab):
    tab = new_tab(LONG)
    assert any(text.startswith("◂") for text, _box in lettering(tab))
    tab.page.get_by_label("Timestep").fill("1")
    texts = [text for text, _box in lettering(tab.settle())]
    assert any(re.match(r"\d+ more", text) for text in texts)
    assert not any(text.startswith("◂") for text in texts)
    assert any("guess" in text for text in texts)


def test_the_browser_draws_each_dial_as_a_round_shape(new_tab):
    tab = new_tab()
    rims = tab.page.eval_on_selector_all(
        "[data-chart=belt] .shapelayer path", "paths => paths.map(p => p.getAttribute('d'))"
    )
    pieces = [re.findall(r"([\d.]+),([\d.]+)", piece) for d in rims for piece in d.split("M")]
    sizes = [np.ptp(np.array(piece, float), axis=0) for piece in pieces if len(piece) == 25]
    assert np.array(sizes) == pytest.approx(np.full((15, 2), 28), abs=1)  # 3 gates, 5 timesteps


def test_the_backward_belt_is_cut_where_truncation_stops_the_gradient(plain_tab):
    tab = plain_tab("text?preset=shakespeare&truncate=4&view.tab=belt&view.belt=backward")
    tab.page.locator("[data-chart=belt-back]").get_by_text("✂").first.wait_for(timeout=60_000)
