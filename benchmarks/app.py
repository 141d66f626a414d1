"""What the benchmarks of the running app share."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.harness import GATELAB, App, Tab, running_app, running_chromium

__all__ = ["GATELAB", "App", "Tab", "megabytes", "memory_watch", "running_app", "running_chromium"]


def megabytes(app: App) -> float:
    """Resident memory of the server and all its processes, with shared pages counted for each."""
    server = psutil.Process(app.process.pid)
    total = 0
    for one in [server, *server.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):  # helpers come and go
            total += one.memory_info().rss
    return total / 1e6


@contextmanager
def memory_watch(app: App, seconds: float = 0.1) -> Iterator[list[float]]:
    """A list that gathers the app's megabytes meanwhile."""
    seen, over = [megabytes(app)], threading.Event()

    def watch() -> None:
        while not over.wait(seconds):
            seen.append(megabytes(app))

    (watcher := threading.Thread(target=watch)).start()
    try:
        yield seen
    finally:
        over.set()
        watcher.join()
