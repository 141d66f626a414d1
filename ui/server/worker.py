"""A worker process: trains the runs that the server hands it, a short turn at a time.

Orders come in on standard input and reports leave on standard output. When the server ends,
however it ends, the input closes and so does the worker.
"""

import os
import pickle
import signal
import sys
import time
from typing import Any, NamedTuple

from gatelab.engine.learning import Array, Task
from gatelab.engine.presets import PRESETS
from gatelab.engine.run import Progress, Run
from gatelab.ui.server.jobs import Report

TURN_SECONDS = 0.03
CHECKPOINT_SECONDS = 3.0
SMALL_STATE_BYTES = 500_000


class Order(NamedTuple):
    job: int | None
    until: int = 0
    recipe: tuple[str, Any, Task, tuple[Progress, Array]] | None = None  # for a job new to it
    forget: frozenset[int] = frozenset()


class Trainer:
    def __init__(self) -> None:
        self.runs: dict[int, Run] = {}
        self.checkpointed = time.monotonic()

    def obey(self, order: Order) -> Report | None:
        self.runs = {job: run for job, run in self.runs.items() if job not in order.forget}
        if order.job is None:
            return None
        if order.recipe:
            preset, settings, task, start = order.recipe
            self.runs[order.job] = Run(PRESETS[preset], settings, task)
            self.runs[order.job].restore(*start)
        run = self.runs[order.job]
        run.history, run.snapshots = [], []  # the server keeps them
        run.advance(order.until - run.step, TURN_SECONDS)
        checkpoint = run.checkpoint() if self._is_checkpoint_due(run, order) else None
        return Report(run.history, run.snapshots, run.step, checkpoint)

    def _is_checkpoint_due(self, run: Run, order: Order) -> bool:
        if run.ended or run.step >= order.until or run.learner.state.nbytes < SMALL_STATE_BYTES:
            return True
        if time.monotonic() - self.checkpointed < CHECKPOINT_SECONDS:
            return False
        self.checkpointed = time.monotonic()
        return True


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which then stops us
    if hasattr(os, "nice"):
        os.nice(10)  # answering clicks comes before training
    orders, reports, trainer = sys.stdin.buffer, sys.stdout.buffer, Trainer()
    sys.stdout = sys.stderr
    try:
        while True:
            pickle.dump(trainer.obey(pickle.load(orders)), reports, pickle.HIGHEST_PROTOCOL)
            reports.flush()
    except (EOFError, BrokenPipeError):
        os._exit(0)  # a normal exit would try to flush the broken pipe again
