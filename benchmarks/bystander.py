"""A bystander clicks while others do the heaviest things: python -m benchmarks.bystander [CASE...]

The others use a real browser. The bystander is scripted, and no two of its clicks share a frame.
"""

import asyncio
import random
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.app import App, Tab, memory_watch, running_app, running_chromium
from benchmarks.students import Student

ON_TOP_MB = 800  # the stated constant, for a server with two workers
PATIENCE_MS = 200_000
LARGE_WORD2VEC = "word2vec?preset=word2vec&dim=400&min_count=1&epochs=1"


def uploads(browser: Any, app: App) -> str:
    """Three browsers each upload a CSV of 198 MB."""
    rng = random.Random(0)
    words = [f"word{k}" for k in range(5000)]
    rows = "".join(f"{' '.join(rng.choices(words, k=20))},{k % 2}\n" for k in range(5000))
    tabs = [Tab(browser, app).open("text?preset=sentiment") for _ in range(3)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "large.csv"
        path.write_text("text,label\n" + rows * (198_000_000 // len(rows)), encoding="utf-8")
        for tab in tabs:
            tab.unfold("Your own data").page.locator("input[type=file]").first.set_input_files(path)
        ends = "[data-testid=stAlertContentError], :text('Read '):has-text('large.csv')"
        found = [tab.page.wait_for_selector(ends, timeout=PATIENCE_MS).inner_text() for tab in tabs]
    return " / ".join(dict.fromkeys(found))


def saving(browser: Any, app: App) -> str:
    """A word2vec run of 99 million weights is downloaded, exported and loaded again."""
    tab = Tab(browser, app)
    tab.page.goto(f"{app.url}/{LARGE_WORD2VEC}")
    tab.page.wait_for_selector(".js-plotly-plot", timeout=PATIENCE_MS)
    tab.unfold("Save and load")
    files = []
    for label in ("Download the run", "Export for gensim"):
        with tab.page.expect_download(timeout=PATIENCE_MS) as pending:
            tab.button(label).click()
        files.append(pending.value.path())
    other = Tab(browser, app).open().unfold("Save and load")
    other.page.locator("input[type=file]").set_input_files(files[0])
    other.page.wait_for_url("**/word2vec?*dim=400*", timeout=PATIENCE_MS)
    return "Saved {:.0f} MB, exported {:.0f} MB.".format(*(f.stat().st_size / 1e6 for f in files))


def influence(browser: Any, app: App) -> str:
    """Two tabs ask for the influence of 1,000 words on 512 units."""
    link = "inside?preset=durian&hidden=512&view.tab=influence&view.input="
    tabs = [Tab(browser, app) for _ in range(2)]
    for tab, word in zip(tabs, ("apples", "durian")):
        tab.page.goto(f"{app.url}/{link}{'+'.join(['I', 'like', word, 'and'] * 250)}")
    for tab in tabs:
        tab.page.wait_for_selector(
            ".gatelab [role=tabpanel], .gatelab .warning", timeout=PATIENCE_MS
        )
    return " / ".join({text for t in tabs for text in t.page.locator(".warning").all_inner_texts()})


def race(browser: Any, app: App) -> str:
    """One student opens the race with 512 units, and trains it for 10 seconds."""
    tab = Tab(browser, app)
    tab.page.goto(f"{app.url}/race?preset=adding&hidden=512")
    tab.page.click(".run-controls .train", timeout=PATIENCE_MS)
    tab.page.wait_for_timeout(10_000)
    return ""


CASES = {
    "uploads": (uploads, 1000),
    "saving": (saving, 3000),
    "influence": (influence, 3000),
    "race": (race, 3000),
}


async def stand_by(app: App, ready: threading.Event, over: threading.Event) -> list[float]:
    async with Student(app.url, "?preset=sum-threshold") as student:
        ready.set()
        for k in count():
            await student.click({"step": 1 + k % 5, "unit": 1 + k % 4, "clicks": k})
            await asyncio.sleep(0.1)
            if over.is_set():
                break
        return student.tally.clicks


def measure(name: str) -> None:
    heavy, memory_mb = CASES[name]
    ready, over = threading.Event(), threading.Event()
    with running_app("--memory", str(memory_mb)) as app, running_chromium() as browser:
        with ThreadPoolExecutor(1) as beside, memory_watch(app) as memory:
            clicking = beside.submit(asyncio.run, stand_by(app, ready, over))
            ready.wait(60)
            try:
                outcome = heavy(browser, app)
            finally:
                over.set()
        assert "Traceback" not in app.log(), app.log()
    usual, worst = 1000 * np.percentile(clicking.result(), [95, 100])
    print(f"{name}: {outcome}", file=sys.stderr)
    print(f"| {name}: 95% of clicks | {usual:.0f} ms | at most 300 ms |")
    print(f"| {name}: the slowest click | {worst:.0f} ms | at most 1,000 ms |")
    most = memory_mb + ON_TOP_MB
    print(f"| {name}: peak memory | {max(memory):,.0f} MB | at most {most:,} MB |", flush=True)


if __name__ == "__main__":
    print("| A bystander | Measured | Target |\n|---|--:|--:|")
    for case in sys.argv[1:] or CASES:
        measure(case)
