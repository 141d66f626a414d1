"""Runs a student's code under limits of time and memory. It guards against accidents only."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from ..messages import _

ATTEMPT = Path(__file__).with_name("attempt.py")
MOST_RESULT_BYTES = 5_000_000
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "VECLIB_MAXIMUM_THREADS": "1"}


class Limits(NamedTuple):
    seconds: float = 5
    megabytes: int = 1000


def run_attempt(job: dict[str, Any], limits: Limits) -> tuple[list[Any], str]:
    """The results of the functions that ended, and what to say of any that did not."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        job_file, results = Path(folder) / "job.json", Path(folder) / "results.json"
        job_file.write_text(json.dumps(job, default=lambda a: a.tolist()), encoding="utf-8")
        results.touch()
        process = psutil.Popen(
            [sys.executable, "-P", ATTEMPT, job_file, results],
            cwd=folder,
            env=os.environ | ONE_THREAD | {"MPLBACKEND": "Agg", "PYTHONUTF8": "1"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        why = _watch(process, limits)
        found = []
        with suppress(OSError, ValueError), results.open("rb") as file:
            for line in file.read(MOST_RESULT_BYTES).splitlines():
                found.append(json.loads(line))
        return found, why


def _watch(process: Any, limits: Limits) -> str:
    deadline, family = time.monotonic() + limits.seconds, {process}
    try:
        while process.poll() is None:
            with suppress(psutil.Error):  # any of them may end meanwhile
                family = {one for one in family if one.is_running()} | {*process.children(True)}
                if sum(one.memory_info().rss for one in family) > limits.megabytes * 1e6:
                    return _("It used more than {limit:,} MB of memory.", limit=limits.megabytes)
            if time.monotonic() > deadline:
                return _(
                    "It was still running after {limit:g} seconds. Is there an endless loop?",
                    limit=limits.seconds,
                )
            time.sleep(0.02)
        return _("It ended without an answer: it crashed, or returned far too much.")
    finally:
        for one in family:
            with suppress(psutil.Error):
                one.kill()
        process.wait()
