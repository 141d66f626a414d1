"""The real app on loopback, and a real Chromium to drive it. The benchmarks use these too."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[2]
GATELAB = [sys.executable, "-m", "gatelab.cli"]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))
ADDRESS_IS_WRITTEN = """() => {
  const panel = document.querySelector(".gatelab")?.parentElement.panel;
  return !panel?.addressTimer || panel.address === location.search;
}"""


def find_chromium():
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    return next(filter(None, map(shutil.which, names)), None)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class App:
    def __init__(self, process, url, log):
        self.process, self.url, self._log = process, url, log

    def log(self):
        return self._log.read_text(encoding="utf-8")


@contextmanager
def running_app(*options, command=GATELAB, cwd=ROOT, base="", env=None, port=None):
    port = port or free_port()
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "log"
        with log.open("wb") as file:
            process = subprocess.Popen(
                [*command, "--port", str(port), "--no-browser", *options],
                cwd=cwd,
                stdout=file,
                stderr=file,
                env={"GATELAB_HOME": folder} | os.environ | (env or {}),
            )
        try:
            app = App(process, f"http://127.0.0.1:{port}{base}", log)
            wait_until_up(app)
            yield app
        finally:
            process.terminate()
            try:
                process.wait(20)
            finally:
                process.kill()


def wait_until_up(app):
    for _ in range(3000):
        try:
            return OPENER.open(f"{app.url}/_stcore/health").close()
        except OSError:
            assert app.process.poll() is None, app.log()
            time.sleep(0.02)
    raise TimeoutError(app.log())


@contextmanager
def running_chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)
        yield browser
        browser.close()


class Tab:
    """A page in a browser profile of its own, which notes every error and request."""

    def __init__(self, browser, app, width=1366, height=768, **context):
        self.app = app
        self.context = browser.new_context(viewport={"width": width, "height": height}, **context)
        self.page = self.context.new_page()
        self.errors, self.requests = [], []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("response", self._note)

    def _note(self, response):
        self.requests.append(response.url)
        if response.status >= 500:
            self.errors.append(f"{response.status} {response.url}")

    def open(self, path=""):
        self.page.goto(path if "://" in path else f"{self.app.url}/{path}")
        self.page.wait_for_selector(".gatelab .js-plotly-plot", timeout=60_000)
        return self.settle()

    def settle(self):
        """Wait until neither Streamlit nor the live panel has anything left to do."""
        self.page.wait_for_timeout(120)
        self.page.wait_for_selector("[data-test-script-state=notRunning]", timeout=120_000)
        self.page.wait_for_selector(".gatelab[aria-busy=false]", timeout=240_000)
        self.page.wait_for_function(ADDRESS_IS_WRITTEN)
        return self

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def train(self):
        """To the end, at full speed."""
        self.page.select_option("[data-key=pace]", '"full"')
        self.page.click(".run-controls .train")
        return self.settle()

    def show(self, tab):
        self.page.get_by_role("tab", name=tab, exact=True).click()
        return self.settle()

    def set(self, label, value):
        """Type a setting into the sidebar."""
        box = self.page.get_by_test_id("stSidebar").locator(f"input[aria-label='{label}']")
        box.fill(str(value))
        box.press("Enter")
        return self.settle()

    def unfold(self, title):
        self.page.get_by_test_id("stSidebar").locator("summary", has_text=title).click()
        self.page.wait_for_timeout(400)
        return self

    def step(self):
        return int(self.page.get_attribute(".counter", "data-step"))

    def token(self):
        return self.page.eval_on_selector(".gatelab", "root => root.parentElement.panel.data.token")

    def text(self):
        return self.page.inner_text("[data-testid=stMain]")

    def figure(self, name):
        return self.page.eval_on_selector(f"[data-chart='{name}'] > div", "plot => plot.figure")

    def faults(self):
        return self.errors + self.page.get_by_test_id("stException").all_inner_texts()
