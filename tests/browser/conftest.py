import os

import pytest

from support.harness import Tab, find_chromium, running_app, running_chromium


@pytest.fixture(scope="module")
def browser():
    """For one module only: while Playwright is open, its event loop keeps `asyncio.run` out."""
    if not find_chromium():
        reason = "no Chromium or Chrome on PATH, so the browser tests cannot run"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    with running_chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def app():
    with running_app() as app:
        yield app


@pytest.fixture
def plain_tab(browser, app):
    """Opens tabs, each in a browser profile of its own. None may end with an error."""
    tabs, logged = [], len(app.log())

    def open_tab(path="", on=app, **context):
        tabs.append(Tab(browser, on, **context))
        tabs[-1].page.goto(path if "://" in path else f"{on.url}/{path}")
        return tabs[-1]

    yield open_tab
    faults = [fault for tab in tabs for fault in tab.faults()]
    for tab in tabs:
        tab.context.close()
    assert not faults
    assert "Traceback" not in app.log()[logged:]


@pytest.fixture
def new_tab(plain_tab):
    """The same, for a page with a live panel, which it waits for."""

    def open_tab(path="", **context):
        tab = plain_tab(path, **context)
        tab.page.wait_for_selector(".gatelab .js-plotly-plot", timeout=60_000)
        return tab.settle()

    return open_tab
