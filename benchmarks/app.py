"""What the benchmarks of the running app share."""

import sys
from pathlib import Path

import psutil

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.harness import GATELAB, App, Tab, running_app, running_chromium

__all__ = ["GATELAB", "App", "Tab", "megabytes", "running_app", "running_chromium"]


def megabytes(app: App) -> float:
    """Resident memory of the server and its workers, with shared pages counted for each."""
    server = psutil.Process(app.process.pid)
    return sum(one.memory_info().rss for one in [server, *server.children(recursive=True)]) / 1e6
