"""A short pass in Firefox, driven through its own Marionette protocol."""

import os
import shutil

import pytest
from marionette_driver import By, Wait, errors
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from gatelab import engine
from gatelab.ui.navigation import PAGES
from support.harness import free_port

# The labels of any chart that run past its edges.
CUT_OFF = """
return [...document.querySelectorAll("[data-chart] :is(.textpoint, .legend) text")]
  .filter((text) => {
    const label = text.getBoundingClientRect();
    const chart = text.closest("[data-chart]").getBoundingClientRect();
    return label.width && (label.left < chart.left - 2 || label.right > chart.right + 2);
  }).map((text) => text.textContent);
"""


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        reason = "no Firefox on PATH"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    folder = tmp_path_factory.mktemp("firefox")
    places = {"workspace": str(folder), "gecko_log": str(folder / "log")}
    driver = Marionette(bin=os.path.realpath(program), port=free_port(), headless=True, **places)
    driver.start_session()
    driver.set_window_rect(width=1366, height=860)
    yield driver
    driver.quit(clean=True, in_app=False)


def find(firefox, selector):
    waiting = Wait(firefox, 90, ignored_exceptions=errors.NoSuchElementException)
    return waiting.until(lambda _driver: firefox.find_element(By.CSS_SELECTOR, selector))


def test_the_first_page_trains_and_its_figures_open(firefox, app):
    firefox.navigate(f"{app.url}/?steps=60")
    find(firefox, ".run-controls .train").click()
    find(firefox, ".gatelab[aria-busy=false] .counter[data-step='60']")
    assert f"{engine.train('sum-threshold', steps=60).score:.1%}" in find(firefox, ".big").text
    assert firefox.execute_script(CUT_OFF) == []
    assert find(firefox, "h1").rect["y"] < find(firefox, ".run-controls").rect["y"]

    find(firefox, "h1 .term").click()
    assert "Long short-term memory" in find(firefox, ".term-meaning").text
    find(firefox, ".figure:has([data-chart=loss]) .enlarge").send_keys(Keys.ENTER)
    assert find(firefox, "dialog .ytitle").get_property("textContent") == "loss"


@pytest.mark.parametrize("page", [name for name, page in PAGES.items() if page.presets][1:])
def test_every_other_page_draws(firefox, app, page):
    firefox.navigate(f"{app.url}/{page}")
    find(firefox, ".gatelab[aria-busy=false] .js-plotly-plot .trace")
    assert find(firefox, "h1").text.endswith("?")
    assert firefox.execute_script(CUT_OFF) == []
