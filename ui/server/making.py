"""Makes the tasks and jobs that a choice asks for. Equal ones are made once, and shared."""

import threading
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

from cachetools import LRUCache, cachedmethod

from gatelab.engine.learning import Task
from gatelab.engine.messages import GatelabError, _
from gatelab.engine.presets import PRESETS, Preset
from gatelab.ui.choice import Choice
from gatelab.ui.recipes import Recipe, TaskFile, read_task
from gatelab.ui.server import worker
from gatelab.ui.server.jobs import Job
from gatelab.ui.storage import Stored

LIGHT_DATA = 5  # times the preset's own size: generated data up to this is made in the server

Offload = Callable[[Hashable, Callable[[], Any]], Any]  # a key and a call, for a helper


class Maker:
    def __init__(self) -> None:
        self._made: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()  # while in use
        self._corpora: LRUCache = LRUCache(32)  # on disk, so shipped data is not read again
        self._making = threading.Condition()

    def slow_task(self, browser: str, choice: Choice, settings: Any, offload: Offload) -> Any:
        """The task's file if a helper has to make it, or else None."""
        preset = PRESETS[choice.preset]
        if choice.saved and _has_the_data(choice, choice.saved, settings):
            return choice.saved.task
        if not (preset.task.takes_files or choice.has_own_data or _is_large(preset, settings)):
            return None
        files = (browser, choice.data, choice.test) if choice.has_own_data else ()
        key = (*_data_key(preset, settings), *files)
        read = partial(read_task, preset.name, settings, choice.data, choice.test, Stored())
        task = self._made.get(key) or offload(key, read)
        with self._making:
            task = self._made.setdefault(key, task)
            if not files:
                self._corpora[key] = task
        return task

    def job(self, choice: Choice, settings: Any, task: TaskFile | None) -> Job:
        preset, saved = PRESETS[choice.preset], choice.saved
        if saved and (saved.settings, saved.task) == (settings, task):
            return self._once(("loaded", task), partial(Job, saved))
        if task is None:
            make = partial(read_task, preset.name, settings, None, None)
            task = self._once(_data_key(preset, settings), lambda: make(Stored()))
        key = (preset.name, settings, task)
        return self._once(key, partial(Job, Recipe(preset.name, settings, task)))

    @cachedmethod(lambda self: self._made, lambda _self, key, make: key, None, lambda s: s._making)
    def _once(self, key: Hashable, make: Callable[[], Any]) -> Any:
        return make()


def begin_quickly(job: Job) -> None:
    """Record step 0 here, unless that is slow or would need the compiler."""
    is_pretrained = getattr(job.run.settings, "embeddings", None) == "word2vec"
    if not (job.run.history or job.is_heavy or is_pretrained):
        job.absorb(worker.begin(job.recipe(), Stored()))


def begin_in_a_helper(jobs: list[Job], offload: Offload) -> None:
    """Those that have no step 0 yet: the light ones together, and the heavy ones one by one."""
    light = [job for job in jobs if not (job.run.history or job.is_heavy)]
    heavy = [[job] for job in jobs if job.is_heavy and not job.run.history]
    for group in filter(None, [light, *heavy]):
        call = partial(_begin_all, [(job.recipe(), Stored()) for job in group])
        for job, turn in zip(group, offload(("begin", *(job.number for job in group)), call)):
            job.absorb(turn)


def _begin_all(starts: list[tuple[Recipe, Stored]]) -> list[worker.Turn]:
    return [worker.begin(*start) for start in starts]


def data_values(task: Task | type[Task], settings: Any) -> tuple[Any, ...]:
    return tuple(getattr(settings, name) for name in task.data_settings)


def _data_key(preset: Preset, settings: Any) -> tuple[Any, ...]:
    seed = settings.seed if preset.task.reads_seed else None
    return preset.task, seed, data_values(preset.task, settings)


def _is_large(preset: Preset, settings: Any) -> bool:
    growth = 1.0
    for usual, value in zip(*(data_values(preset.task, s) for s in (preset.settings(), settings))):
        if isinstance(value, int) and value > 1:
            growth *= max(value / (usual or 1), 1)
    return growth > LIGHT_DATA


def _has_the_data(choice: Choice, saved: Recipe, settings: Any) -> bool:
    """Whether the loaded run's data still suits the settings."""
    task = PRESETS[choice.preset].task
    same_seed = saved.task.from_file or settings.seed == saved.settings.seed
    same_data = data_values(task, settings) == data_values(task, saved.settings)
    if same_seed and same_data and not choice.test:
        return True
    if saved.task.from_file:
        raise GatelabError(
            _("This change needs the file that the loaded run was made from. Upload it.")
        )
    return False
