"""A class on one machine, all on loopback: python -m benchmarks.load [CLASS...] [--soak MINUTES]

Scripted students and one real browser share the cores with the server and its workers.
"""

import argparse
import asyncio
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from typing import NamedTuple

import numpy as np

from benchmarks.app import App, Tab, megabytes, memory_watch, running_app, running_chromium
from benchmarks.page import PROBE
from benchmarks.students import Student

CLICKING_SECONDS = 2  # everyone presses Train within this time
WATCHING_SECONDS = 15  # at most


class Class(NamedTuple):
    title: str
    links: list[str]
    arriving_seconds: float  # over which they open the page
    shares_a_run: bool  # only then are there targets for frames and for clicks


def seeds(link: str) -> list[str]:
    return [f"{link}&seed={100 * (k + 1)}" for k in range(60)]  # a race takes five seeds in a row


CLASSES = {
    "lesson": Class(
        "300 on a lesson", ["?preset=one-sample&lesson=1-falling-loss.1"] * 300, 20, True
    ),
    "race": Class("60 seeds on the race", seeds("race?preset=adding"), 10, False),
    "words": Class("60 seeds on word2vec", seeds("word2vec?preset=word2vec"), 10, False),
}


def real_browser(app: App, link: str, ready: threading.Event, go: threading.Event) -> float:
    """It opens the page first, as the teacher does."""
    with running_chromium() as browser:
        tab = Tab(browser, app)
        tab.page.add_init_script(PROBE)
        tab.page.goto(f"{app.url}/{link}")
        first = tab.page.wait_for_selector(
            "[class*=st-key-answer] button, .gatelab", timeout=60_000
        )
        if first.get_attribute("class") != "gatelab":
            first.click()
        tab.settle()
        ready.set()
        go.wait()
        tab.page.evaluate("probe.frames = []")
        tab.page.click(".run-controls .train")
        tab.page.wait_for_timeout(1000 * WATCHING_SECONDS)
        frames = tab.page.evaluate("probe.frames")
        assert not tab.faults()
    return 1000 * (len(frames) - 1) / (frames[-1] - frames[0]) if len(frames) > 1 else 0


async def teach(app: App, group: Class, go: threading.Event) -> list[Student]:
    async def arrive(k: int) -> Student:
        await asyncio.sleep(group.arriving_seconds * k / len(group.links))
        return await room.enter_async_context(Student(app.url, group.links[k]))

    async def attend(student: Student, rng: random.Random) -> None:
        await asyncio.sleep(rng.random() * CLICKING_SECONDS)
        await student.watch_a_run(rng, WATCHING_SECONDS)

    async with AsyncExitStack() as room:
        students = await asyncio.gather(*map(arrive, range(len(group.links))))
        go.set()
        await asyncio.gather(*(attend(one, random.Random(k)) for k, one in enumerate(students)))
    return students


def measure(group: Class) -> None:
    ready, go = threading.Event(), threading.Event()
    with running_app() as app, ThreadPoolExecutor(1) as beside, memory_watch(app, 0.5) as memory:
        watching = beside.submit(real_browser, app, group.links[0], ready, go)
        ready.wait(60)
        try:
            tallies = [student.tally for student in asyncio.run(teach(app, group, go))]
        finally:
            go.set()
        browser_rate = watching.result()
        assert "Traceback" not in app.log(), app.log()
    slowest = min(tally.frames / tally.playing_seconds for tally in tallies)
    click = 1000 * np.percentile([seconds for tally in tallies for seconds in tally.clicks], 95)
    opening = max(tally.opening_seconds for tally in tallies)
    rows = [("the slowest opening", f"{opening:.1f} s", "at most 5 s")]
    if group.shares_a_run:
        rows += [
            ("the slowest student", f"{slowest:.1f} frames/s", "at least 5 frames/s"),
            ("the real browser", f"{browser_rate:.1f} frames/s", "at least 5 frames/s"),
        ]
    click_ms, most_mb = (200, 1200) if group.shares_a_run else (300, 3800)
    rows += [
        ("95% of clicks", f"{click:.0f} ms", f"at most {click_ms} ms"),
        ("peak memory", f"{max(memory):,.0f} MB", f"at most {most_mb:,} MB"),
    ]
    for what, measured, target in rows:
        print(f"| {group.title}: {what} | {measured} | {target} |", flush=True)


async def soak(app: App, minutes: float) -> None:
    """A new student every 3 s, half with a seed of their own. Each watches a run and leaves."""

    async def visit(k: int) -> None:
        async with Student(app.url, f"?preset=sum-threshold&seed={k * (k % 2)}") as student:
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
    parser.add_argument("classes", nargs="*", metavar="CLASS", help=", ".join(CLASSES))
    given = parser.parse_args()
    if minutes := given.soak:
        with running_app() as app:
            asyncio.run(soak(app, minutes))
        return
    print("| A class | Measured | Target |\n|---|--:|--:|")
    for name in given.classes or CLASSES:
        measure(CLASSES[name])


if __name__ == "__main__":
    main()
