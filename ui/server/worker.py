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
from weakref import WeakValueDictionary

from gatelab.engine.learning import Array, Task
from gatelab.engine.presets import PRESETS
from gatelab.engine.run import Progress, Run
from gatelab.ui.server.jobs import Turn

TURN_SECONDS = 0.03
CHECKPOINT_SECONDS = 3.0
SMALL_STATE_BYTES = 500_000
SCRATCH_BYTES = 150_000_000  # of working memory that runs may keep between their turns


class Recipe(NamedTuple):
    preset: str
    settings: Any
    task: Task
    task_key: int  # equal for the jobs that share a task
    checkpoint: tuple[Progress, Array]


class Order(NamedTuple):
    job: int | None
    until: int = 0
    recipe: Recipe | None = None  # for a job that is new to this worker
    forget: frozenset[int] = frozenset()


class Trainer:
    def __init__(self) -> None:
        self.runs: dict[int, Run] = {}
        self.tasks: WeakValueDictionary[int, Task] = WeakValueDictionary()
        self.warm: list[int] = []  # the jobs that hold working memory, the latest last
        self.checkpointed = time.monotonic()

    def obey(self, order: Order) -> Turn | None:
        self.runs = {job: run for job, run in self.runs.items() if job not in order.forget}
        if order.job is None:
            return None
        if recipe := order.recipe:
            task = self.tasks.setdefault(recipe.task_key, recipe.task)
            self.runs[order.job] = Run(PRESETS[recipe.preset], recipe.settings, task, begin=False)
            self.runs[order.job].restore(*recipe.checkpoint)
        run = self.runs[order.job]
        self._make_room(order.job)
        run.history, run.snapshots = [], []  # the server keeps them
        run.advance(order.until - run.step, TURN_SECONDS)
        checkpoint = run.checkpoint() if self._is_checkpoint_due(run, order) else None
        return Turn(run.history, run.snapshots, run.step, checkpoint)

    def _make_room(self, job: int) -> None:
        """Runs that have not had a turn for longest give up their working memory."""
        others = [other for other in self.warm if other != job and other in self.runs]
        while sum(self.runs[other].learner.working_bytes for other in others) > SCRATCH_BYTES:
            old = self.runs[cold := others.pop(0)]
            self.runs[cold] = Run(old.preset, old.settings, old.task, begin=False)
            self.runs[cold].restore(old.progress, old.learner.state)
        self.warm = [*others, job]

    def _is_checkpoint_due(self, run: Run, order: Order) -> bool:
        if run.ended or run.step >= order.until or run.learner.state.nbytes < SMALL_STATE_BYTES:
            return True
        if time.monotonic() - self.checkpointed < CHECKPOINT_SECONDS:
            return False
        self.checkpointed = time.monotonic()
        return True


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which then stops us
    orders, reports, trainer = sys.stdin.buffer, sys.stdout.buffer, Trainer()
    sys.stdout = sys.stderr
    try:
        while True:
            pickle.dump(trainer.obey(pickle.load(orders)), reports, pickle.HIGHEST_PROTOCOL)
            reports.flush()
    except (EOFError, BrokenPipeError):
        os._exit(0)  # a normal exit would try to flush the broken pipe again
