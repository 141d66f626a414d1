"""The very first start, with nothing compiled yet: python -m benchmarks.start"""

import tempfile
import time

import psutil

from benchmarks.app import Tab, megabytes, running_app, running_chromium
from benchmarks.page import show


def main() -> None:
    print("| With an empty cache | Measured | Target |\n|---|--:|--:|")
    with running_chromium() as browser, tempfile.TemporaryDirectory() as cache:
        began = time.perf_counter()
        with running_app(env={"NUMBA_CACHE_DIR": cache}) as app:
            tab = Tab(browser, app)
            tab.page.goto(app.url)
            tab.page.wait_for_selector(".js-plotly-plot")
            show("From the command to a chart", 1000 * (time.perf_counter() - began), "ms", 3000)
            tab.page.click(".run-controls .train")
            tab.page.wait_for_selector(".counter:not([data-step='0'])", timeout=60_000)
            show("From the command to training", 1000 * (time.perf_counter() - began), "ms", 8000)
            tab.settle()
            show("Server and workers after the first run", megabytes(app), "MB", 600)
            libraries = psutil.Process(app.process.pid).memory_maps()
            assert not any("llvmlite" in one.path for one in libraries), "the server has Numba"


if __name__ == "__main__":
    main()
