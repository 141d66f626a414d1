"""An errand: a call that the server leaves to a helper process, packed for the way there and back.

The call may refer to the runs of some jobs. They are not sent: the helper builds its own.
"""

import io
import pickle
import time
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future
from typing import Any

import cloudpickle  # type: ignore[import-untyped]
import numpy as np

from gatelab.engine.messages import reader_language
from gatelab.ui.recipes import Recipe
from gatelab.ui.server.jobs import Job

_jobs: dict[int, Job] = {}  # in a helper: those of its latest errand


class Errand(Future[Any]):
    def __init__(self, owner: Hashable, call: Callable[[], Any], jobs: Sequence[Job]) -> None:
        super().__init__()
        self.owner, self._call, self._jobs = owner, call, jobs  # the call keeps its files alive
        recipes = {job.number: job.recipe() for job in jobs}
        self.packed = (reader_language.get(), recipes, _pack(call, jobs))
        self.made = self.asked = time.monotonic()
        self.patience = 5.0  # it is dropped when nobody has asked after it for so many seconds
        self.needs_all_memory = False  # it did not fit beside others, so it waits for them to end
        self.is_dropped = False
        self.may_retry = False  # whether its helper was stopped for that

    def unpack(self, result: bytes) -> Any:
        return _unpack(result, self._jobs)


def carry_out(language: str, recipes: dict[int, Recipe], call: bytes) -> bytes:
    """Runs in the helper."""
    reader_language.set(language)
    for number in _jobs.keys() - recipes.keys():
        del _jobs[number]
    for number, recipe in recipes.items():
        if number not in _jobs:
            _jobs[number] = Job(recipe._replace(checkpoint=None), number)
        _jobs[number].catch_up(recipe, with_weights=True)
    jobs = [_jobs[number] for number in recipes]
    with np.errstate(all="ignore"):  # a diverged model may overflow
        return _pack(_unpack(call, jobs)(), jobs)


def _parts(jobs: Sequence[Job]) -> list[Any]:
    unique = dict.fromkeys(jobs)
    return [part for job in unique for part in (job, job.run, job.run.task, job.run.learner)]


def _pack(value: Any, jobs: Sequence[Job]) -> bytes:
    places = {id(part): place for place, part in enumerate(_parts(jobs))}

    class Pickler(cloudpickle.Pickler):  # which also takes lambdas, and the boards of scripts
        def persistent_id(self, part: Any) -> int | None:
            return places.get(id(part))

    Pickler(packed := io.BytesIO()).dump(value)
    return packed.getvalue()


def _unpack(packed: bytes, jobs: Sequence[Job]) -> Any:
    parts = _parts(jobs)

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, place: int) -> Any:
            return parts[place]

    return Unpickler(io.BytesIO(packed)).load()
