"""A job: one run as the server sees it, shared by everyone who asked for the same run."""

from itertools import count
from typing import NamedTuple

from gatelab.engine.learning import Array
from gatelab.engine.run import Progress, Record, Run
from gatelab.ui.live.memo import Memo

_numbers = count()


class Report(NamedTuple):
    """What a worker did in one turn."""

    records: list[Record]
    snapshots: list[Array]
    step: int
    checkpoint: tuple[Progress, Array] | None  # a large model's comes only now and then


class Job:
    """`run` gathers the records as they arrive. Its weights are those of the last checkpoint."""

    def __init__(self, run: Run) -> None:
        self.number, self.run = next(_numbers), run
        self.wanted: dict[str, int] = {}  # by seat: the record that it wants trained up to
        self.reached = run.step
        self.worker: int | None = None  # the one that took the last turn
        self.busy = False
        self.served = 0.0  # seconds on the pool's clock; the least served goes next
        self.crashes = 0
        self.memo = Memo(24)  # what panels have worked out about it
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

    def bytes(self) -> int:
        """An upper estimate of its memory, in the server and in a worker."""
        run = self.run
        kept = len(run.marks) * run.snapshots[0].nbytes + 2 * run.learner.state.nbytes
        working = self.task_bytes + run.learner.working_bytes + run.learner.state.nbytes
        return self.task_bytes + kept + (0 if self.over else working)

    def absorb(self, report: Report) -> None:
        run = self.run
        for record, snapshot in zip(report.records, report.snapshots):
            if record.step > run.history[-1].step:  # a new worker may repeat a few
                run.snapshots.append(snapshot)  # first: a reader goes by the history's length
                run.history.append(record)
        if report.checkpoint:
            run.restore(*report.checkpoint)
            self.crashes = 0
        self.reached = report.step

    def run_at(self, place: int) -> Run:
        """The run as it stood at one of its records, able to go on from there."""
        source = self.run
        if source.ended and place >= len(source.history) - 1:
            return source
        # Snapshots leave out the optimiser's state, but the same steps give it again.
        run = Run(source.preset, source.settings, source.task)
        return run.advance(source.history[min(place, len(source.history) - 1)].step)
