"""Every control on every page, at its extremes. The fixture fails a test on any traceback."""

import pytest

from gatelab.ui.navigation import PAGES

# Short runs: the controls are under test here, not the training.
LINKS = [
    f"{page}?preset={preset}&{'epochs=1&corpus=toy' if page == 'word2vec' else 'steps=3'}"
    for page in PAGES
    for preset in PAGES[page].presets
]
# Works every control of the open tab, and waits for the server's frame after each.
WORK_THE_PANEL = """async () => {
  const root = document.querySelector(".gatelab"), board = root.lastChild;
  const answered = async () => {
    do await new Promise((resolve) => setTimeout(resolve, 5));
    while (root.ariaBusy === "true" && root.querySelector(":scope > .notice").hidden);
  };
  const controls = () => board.querySelectorAll("input, select, button[data-set]:not([role=tab])");
  // Controls that set the same keys, such as the words of a list, count as one.
  const kind = ({ dataset }) => dataset.key ?? `button ${Object.keys(JSON.parse(dataset.set))}`;
  const done = new Set();
  let worked = 0, control;
  while ((control = [...controls()].find((one) => !done.has(kind(one))))) {
    done.add(kind(control));
    const values = {
      number: [control.max || 1e6, control.min || -1e6],
      range: [control.max, control.min],
      text: ["", "<s> **x** ![a](b) =1+1 ".repeat(400), control.value],
      "select-one": [control.lastChild?.value, control.firstChild?.value],
    }[control.type];
    for (const value of values ?? [null]) {
      if (value === null) control.click();
      else Object.assign(control, { value }).dispatchEvent(new Event("input"));
      await answered();
      worked++;
    }
  }
  return worked;
}"""


@pytest.mark.parametrize("link", LINKS)
def test_the_live_panels_controls(new_tab, link):
    tab = new_tab(link.removeprefix("train")).train()
    worked = 0
    names = tab.page.locator(".tabs").first.get_by_role("tab").all_inner_texts()
    for name in names:
        worked += tab.show(name).page.evaluate(WORK_THE_PANEL)
    assert worked
    assert tab.show(names[0]).page.locator(".js-plotly-plot").count()


@pytest.mark.parametrize("page", [page for page in PAGES if PAGES[page].presets])
def test_the_sidebars_boxes(new_tab, page):
    tab = new_tab(page.removeprefix("train"), height=4000)
    sidebar = tab.page.get_by_test_id("stSidebar")
    for fold in sidebar.locator("summary").all():
        if fold.inner_text()[-1] not in "23":  # the race's contestants all have the same boxes
            fold.click()
    tab.page.wait_for_timeout(600)
    boxes = sidebar.locator(
        "[data-testid=stNumberInput] input:visible, [data-testid=stTextInput] input:visible"
    )
    assert boxes.count() > 5
    for box in boxes.all():
        extremes = [box.get_attribute("max") or "1e9", box.get_attribute("min") or "-1"]
        for value in (*extremes, box.input_value()):
            box.fill(value)
            box.press("Enter")
            assert not tab.settle().faults()
    tab.button("Step").click()
    assert tab.settle().step() > 0
