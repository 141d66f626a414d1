"""A class on one machine, all on loopback: python -m benchmarks.load [--soak MINUTES]

Scripted students and one real browser share the cores with the server and its workers.
"""

import argparse
import asyncio
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack

import numpy as np

from benchmarks.app import App, megabytes, running_app, running_chromium
from benchmarks.page import opened
from benchmarks.students import Student

FIRST_LESSON = "preset=one-sample&lesson=1-falling-loss.1.1"
CLASSES = {
    "100 on the first lesson": [FIRST_LESSON] * 100,
    "100 on the default run": ["preset=sum-threshold"] * 100,
    "30 with a seed each": [f"preset=sum-threshold&seed={100 + k}" for k in range(30)],
}
CLICKING_SECONDS = 2  # everyone presses Train within this time


def real_browser(app: App, query: str, ready: threading.Event, go: threading.Event) -> float:
    with running_chromium() as browser:
        tab = opened(browser, app, f"?{query}")
        ready.set()
        go.wait()
        tab.page.evaluate("probe.frames = []")
        tab.button("Train").click()
        frames = tab.settle().page.evaluate("probe.frames")
        assert not tab.faults()
    return 1000 * (len(frames) - 1) / (frames[-1] - frames[0])


async def teach(app: App, queries: list[str], go: threading.Event) -> tuple[list[Student], float]:
    async def attend(student: Student, rng: random.Random) -> None:
        await asyncio.sleep(rng.random() * CLICKING_SECONDS)
        await student.watch_a_run(rng)

    async with AsyncExitStack() as room:
        students = await asyncio.gather(
            *(room.enter_async_context(Student(app.url, q)) for q in queries)
        )
        go.set()
        lesson = asyncio.gather(*(attend(one, random.Random(k)) for k, one in enumerate(students)))
        peak = 0.0
        while not (await asyncio.wait([lesson], timeout=0.5))[0]:
            peak = max(peak, megabytes(app))
        await lesson
    return students, peak


def measure(name: str, queries: list[str]) -> None:
    ready, go = threading.Event(), threading.Event()
    with running_app() as app, ThreadPoolExecutor(1) as beside:
        watching = beside.submit(real_browser, app, queries[0], ready, go)
        ready.wait(60)
        try:
            students, peak = asyncio.run(teach(app, queries, go))
        finally:
            go.set()
        browser_rate = watching.result()
        assert "Traceback" not in app.log(), app.log()
    slowest = min(one.tally.frames / one.tally.playing_seconds for one in students)
    click = 1000 * np.percentile([s for one in students for s in one.tally.clicks], 95)
    print(f"| {name}: the slowest student | {slowest:.1f} frames/s | at least 5 frames/s |")
    print(f"| {name}: the real browser | {browser_rate:.1f} frames/s | at least 5 frames/s |")
    print(f"| {name}: 95% of clicks | {click:.0f} ms | at most 300 ms |")
    print(f"| {name}: peak memory | {peak:,.0f} MB | at most 1,500 MB |", flush=True)


async def soak(app: App, minutes: float) -> None:
    """A new student every 3 s, half with a seed of their own. Each watches a run and leaves."""

    async def visit(k: int) -> None:
        async with Student(app.url, f"preset=sum-threshold&seed={k * (k % 2)}") as student:
            await student.watch_a_run(random.Random(k))

    print("| Minute | Students so far | MB |\n|--:|--:|--:|")
    began = time.monotonic()
    async with asyncio.TaskGroup() as visits:
        for k in range(int(minutes * 20) + 1):
            await asyncio.sleep(began + 3 * k - time.monotonic())
            visits.create_task(visit(k))
            if k % 40 == 0:
                print(f"| {k // 20} | {k} | {megabytes(app):.0f} |", flush=True)
    assert "Traceback" not in app.log(), app.log()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--soak", type=float, metavar="MINUTES")
    if minutes := parser.parse_args().soak:
        with running_app() as app:
            asyncio.run(soak(app, minutes))
        return
    print("| A class | Measured | Target |\n|---|--:|--:|")
    for name, queries in CLASSES.items():
        measure(name, queries)


if __name__ == "__main__":
    main()
