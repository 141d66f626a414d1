"""How `--memory` is shared out. docs/hosting.md says the same for those who host."""

import os
import shutil
from collections.abc import Iterable
from typing import NamedTuple

import psutil

from gatelab.ui.server.jobs import Job
from gatelab.ui.server.processes import Process
from gatelab.ui.storage import folder

MEMORY_MB = 3000  # GATELAB_MEMORY_MB overrides it
SERVER_BYTES, WORKER_BYTES = 400e6, 200e6  # the programs themselves, which come on top of it
RUNS_SHARE = 0.75  # what the server holds of all runs, and the one large run that is training
BROWSER_SHARE = 0.4  # the most of that which one browser may use
WORKERS_SHARE = 0.1  # the small runs that workers keep between their turns
HELPERS_SHARE = 0.15  # at least; they also get whatever the others leave
SPARE_DISK_BYTES = 500e6


class Need(NamedTuple):
    memory: float
    disk: float  # that is still to be written


def limit_bytes() -> float:
    return float(os.environ.get("GATELAB_MEMORY_MB", MEMORY_MB)) * 1e6


def need_of(jobs: Iterable[Job], worker_room: float) -> Need:
    """Runs that are only open cost little: a run's working memory is taken for a turn at a time."""
    unique = set(jobs)
    training = [job for job in unique if not job.over]
    tasks = sum(task.bytes for task in {job.task for job in unique})
    large = max((j.worker_bytes for j in training if j.worker_bytes > worker_room), default=0)
    held = tasks + sum(job.server_bytes for job in unique)
    return Need(held + large, sum(job.disk_bytes for job in training))


def free_disk() -> float:
    return shutil.disk_usage(folder().name).free - SPARE_DISK_BYTES


def helpers_room(limit: float, workers: list[Process]) -> float:
    """Measured, not estimated."""
    used = psutil.Process().memory_info().rss + sum(worker.bytes for worker in workers)
    return max(limit + SERVER_BYTES + WORKER_BYTES * len(workers) - used, HELPERS_SHARE * limit)
