"""A job: one run as the server sees it, shared by everyone who asked for the same run."""

import threading
from copy import copy
from itertools import count

from gatelab.ui.recipes import Checkpoint, Recipe
from gatelab.ui.server.worker import Order, Turn
from gatelab.ui.storage import Snapshots, Stored

# Past any of these a run is heavy: the server leaves its weights on disk, and helpers draw it.
LIGHT_WORKING_BYTES = 50e6
LIGHT_STATE_BYTES = 32e6
LIGHT_TASK_BYTES = 50e6
RECORD_BYTES = 500

_numbers = count()


class Job:
    """`run` gathers the records as they arrive."""

    def __init__(self, recipe: Recipe, number: int | None = None) -> None:
        self.number = next(_numbers) if number is None else number
        self.run = recipe.blank_run()
        self.task = recipe.task
        self._checkpoint: Checkpoint | None = None
        self.busy = False  # taking a turn
        self.crashes = 0
        self._changing = threading.Lock()
        state, working = self.run.learner.state.nbytes, self.run.learner.working_bytes
        self.is_heavy = (
            working > LIGHT_WORKING_BYTES
            or state > LIGHT_STATE_BYTES
            or self.task.bytes > LIGHT_TASK_BYTES
        )
        held = self.run.snapshot_bytes if self.is_heavy else state
        self.server_bytes = held + RECORD_BYTES * len(self.run.marks)
        self.worker_bytes = self.task.bytes + state + working
        self.disk_bytes = len(self.run.marks) * self.run.snapshot_bytes + 2 * state
        self.catch_up(recipe, with_weights=not self.is_heavy)

    @property
    def failed(self) -> bool:
        return self.crashes >= 3

    @property
    def over(self) -> bool:
        return self.run.ended or self.failed

    def recipe(self) -> Recipe:
        """The run as far as it has trained."""
        run = self.run
        with self._changing:
            past = run.history[:], copy(self._snapshots)
            return Recipe(run.preset.name, run.settings, self.task, self._checkpoint, *past)

    def catch_up(self, recipe: Recipe, with_weights: bool) -> None:
        self._snapshots = (
            Snapshots(Stored()) if recipe.snapshots is None else copy(recipe.snapshots)
        )
        self.run.history, self.run.snapshots = list(recipe.history), self._snapshots  # type: ignore[assignment]
        if recipe.checkpoint and recipe.checkpoint != self._checkpoint:
            if with_weights:
                recipe.checkpoint.restore(self.run)
            self.run.progress, self._checkpoint = (
                copy(recipe.checkpoint.progress),
                recipe.checkpoint,
            )

    def order(self, record: int) -> Order:
        """For a turn of training towards that record."""
        run = self.run
        recipe = Recipe(run.preset.name, run.settings, self.task, self._checkpoint)
        until = run.marks[min(record, len(run.marks) - 1)]
        return Order(self.number, recipe, until, Stored(), self.worker_bytes)

    def absorb(self, turn: Turn) -> None:
        """Readers take no lock: they go by the history's length, and then by whether it ended."""
        run = self.run
        with self._changing:
            if turn.records and run.history and turn.records[0].step <= run.history[-1].step:
                return  # two viewers began it at once
            if not self.is_heavy:
                turn.checkpoint.state.read_into(run.learner.state)
            for record, snapshot in zip(turn.records, turn.snapshots):
                self._snapshots.append(snapshot)
                run.history.append(record)
            self._checkpoint, self.crashes = turn.checkpoint, 0
            run.progress = copy(turn.checkpoint.progress)
            run.learner.compiler_failed = turn.compiler_failed
