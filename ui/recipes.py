"""Recipes: small descriptions from which any process builds the same task or run."""

import threading
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from cachetools import cached

from gatelab.engine.data.source import Source
from gatelab.engine.learning import Task
from gatelab.engine.presets import PRESETS
from gatelab.engine.run import Progress, Record, Run
from gatelab.engine.saving import from_bytes
from gatelab.ui.storage import Snapshots, Stored, Upload, bytes_of

Opener = Callable[[Source], Run]


@dataclass(eq=False)
class TaskFile:
    file: Stored
    bytes: int  # in memory
    from_file: bool
    is_trainable: bool

    @classmethod
    def of(cls, task: Task, file: Stored) -> "TaskFile":
        file.dump(task)
        size = max(bytes_of(task), file.path.stat().st_size)
        return cls(file, size, task.from_file, task.is_trainable)

    @cached(WeakValueDictionary(), lambda self: self.file.path, condition=threading.Condition())
    def load(self) -> Task:
        """The runs of one process share one copy."""
        return self.file.load()


class Checkpoint(NamedTuple):
    progress: Progress
    state: Stored

    @classmethod
    def of(cls, run: Run, state: Stored) -> "Checkpoint":
        state.path.write_bytes(run.learner.state.data)
        return cls(copy(run.progress), state)

    def restore(self, run: Run) -> None:
        self.state.read_into(run.learner.state)
        run.progress = copy(self.progress)


class Recipe(NamedTuple):
    preset: str
    settings: Any
    task: TaskFile
    checkpoint: Checkpoint | None = None  # None until the run has begun
    history: Sequence[Record] = ()
    snapshots: Snapshots | None = None

    def blank_run(self, begin: bool = False) -> Run:
        return Run(PRESETS[self.preset], self.settings, self.task.load(), begin)


def read_task(preset: str, settings: Any, data: Any, test: Any, into: Stored) -> TaskFile:
    return TaskFile.of(PRESETS[preset].make_task(settings, _opened(data), _opened(test)), into)


def read_run(
    saved: Source, task: Stored, state: Stored, snapshots: Stored, opener: Opener = from_bytes
) -> Recipe:
    run, kept = opener(saved), Snapshots(snapshots)
    for snapshot in run.snapshots:
        kept.append(snapshot)
    stored = TaskFile.of(run.task, task), Checkpoint.of(run, state)
    return Recipe(run.preset.name, run.settings, *stored, run.history, kept)


def call_on_files(function: Callable[..., Any], *arguments: Any) -> Any:
    return function(*map(_opened, arguments))


def _opened(value: Any) -> Any:
    return value.read() if isinstance(value, Upload) else value
