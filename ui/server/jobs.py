"""A job: one run as the server sees it, shared by everyone who asked for the same run."""

import threading
from itertools import count
from typing import NamedTuple
from weakref import WeakKeyDictionary

from cachetools import LRUCache

from gatelab.engine.learning import Array, Task
from gatelab.engine.run import Progress, Record, Run

_numbers = count()
_task_keys: WeakKeyDictionary[Task, int] = WeakKeyDictionary()  # unlike an id, never used again


class Turn(NamedTuple):
    """What a worker did in one turn."""

    records: list[Record]
    snapshots: list[Array]
    step: int
    checkpoint: tuple[Progress, Array] | None  # a large model's comes only now and then


class Job:
    """`run` gathers the records as they arrive. Its weights are those of the last checkpoint."""

    def __init__(self, run: Run) -> None:
        self.number, self.run = next(_numbers), run
        self.wanted: dict[str, int] = {}  # by viewer: the record that it wants trained up to
        self.reached = run.step
        self.worker: int | None = None  # the one that took the last turn
        self.busy = False
        self.served = 0.0  # seconds on the pool's clock; the least served goes next
        self.crashes = 0
        self._changing = threading.Lock()
        self.memo: LRUCache = LRUCache(24)  # what panels have worked out about it
        self.task_key = _task_keys.setdefault(run.task, self.number)
        self.task_bytes = sum(array.nbytes for array in run.task.pack()[1].values())

    @property
    def failed(self) -> bool:
        return self.crashes >= 3

    @property
    def over(self) -> bool:
        return self.run.ended or self.failed

    @property
    def until(self) -> int:
        """The step that someone is waiting for."""
        marks = self.run.marks
        return marks[min(max(self.wanted.values(), default=0), len(marks) - 1)]

    @property
    def can_move(self) -> bool:
        """Whether another worker could go on without repeating steps."""
        return self.reached == self.run.step

    @property
    def kept_bytes(self) -> int:
        """Its snapshots, and its state in the server, in a worker and on the way between them."""
        return len(self.run.marks) * self.run.snapshot_bytes + 4 * self.run.learner.state.nbytes

    def begin(self) -> None:
        """Record step 0. Another run does that, and takes the memory that it needed with it."""
        with self._changing:
            if not self.run.history:
                first = Run(self.run.preset, self.run.settings, self.run.task)
                self.run.progress, self.run.snapshots = first.progress, first.snapshots
                self.run.history = first.history

    def absorb(self, turn: Turn) -> None:
        run = self.run
        for record, snapshot in zip(turn.records, turn.snapshots):
            if record.step > run.history[-1].step:  # a new worker may repeat a few
                run.snapshots.append(snapshot)  # first: a reader goes by the history's length
                run.history.append(record)
        if turn.checkpoint:
            with self._changing:
                run.restore(*turn.checkpoint)
            self.crashes = 0
        self.reached = turn.step

    def whole_run(self) -> Run:
        """The run as far as it has trained, able to go on from there."""
        source = self.run
        run = Run(source.preset, source.settings, source.task, begin=False)
        with self._changing:
            run.restore(*source.checkpoint())
        run.history = [record for record in source.history if record.step <= run.step]
        run.snapshots = source.snapshots[: len(run.history)]
        return run
