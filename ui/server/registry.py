"""Everyone who is using the app, their runs, and the memory that those may take.

The registry owns the viewers. Scripts, routes and workers' threads all change them through it.
"""

import os
import threading
import time
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

from cachetools import cachedmethod

from gatelab.engine.learning import Task
from gatelab.engine.messages import GatelabError, _
from gatelab.engine.presets import PRESETS, Preset
from gatelab.engine.run import Run
from gatelab.ui.choice import Choice
from gatelab.ui.live.scene import Scene
from gatelab.ui.navigation import PAGES
from gatelab.ui.server.jobs import Job
from gatelab.ui.server.pool import Pool
from gatelab.ui.server.viewers import Browser, LastRun, Viewer

MEMORY_MB = 3000  # for all runs together; GATELAB_MEMORY_MB overrides it
ABANDONED_SECONDS = 600  # an open page calls in at least once a minute
ABANDONED_WHEN_FULL_SECONDS = 120
VIEWERS_A_PAGE = 8  # for one browser: its tabs


class RunRegistry:
    def __init__(self) -> None:
        self.lock = threading.Condition()
        self.browsers: dict[str, Browser] = {}
        self.viewers: dict[str, Viewer] = {}
        self.memory_bytes = float(os.environ.get("GATELAB_MEMORY_MB", MEMORY_MB)) * 1e6
        self._jobs: list[Job] = []
        self.pool = Pool(lambda: self._jobs, self.lock)
        # Tasks and jobs live as long as some viewer uses them, and equal ones are made once.
        self._made: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
        self._making = threading.Condition()

    def browser(self, name: str) -> Browser:
        with self.lock:
            browser = self.browsers.setdefault(name, Browser(name))
            browser.seen = time.monotonic()
            return browser

    def prepare(
        self, browser: Browser, choice: Choice, wanted: Sequence[Any], instead_of: Viewer | None
    ) -> list[Job]:
        """A job for each of the settings. What will not fit is refused before any of it runs."""
        preset, jobs = PRESETS[choice.preset], []
        for settings in wanted:
            task = self._task(browser, choice, settings)
            key = (preset.name, settings, id(task))
            jobs.append(self._once(key, partial(_new_job, preset, settings, task)))
            self._make_room(choice, jobs, instead_of)
        for job in jobs:
            job.begin()
        return jobs

    def admit(self, viewer: Viewer, instead_of: Viewer | None = None) -> None:
        with self.lock:
            self._make_room(viewer.choice, viewer.jobs + viewer.extras, instead_of)
            browser = viewer.browser = self.browser(viewer.browser.name)
            others = browser.viewers_on(viewer.page)
            if instead_of:
                _carry_over(instead_of, viewer)
            browser.viewers.append(viewer)
            self.viewers[viewer.token] = viewer
            viewer.post_wishes()
            self._release([instead_of] if instead_of else others[VIEWERS_A_PAGE - 1 :])

    def update(self, viewer: Viewer, actions: Sequence[dict[str, Any]], **fields: Any) -> None:
        """What a page's script has decided."""
        with self.lock:
            for name, value in fields.items():
                setattr(viewer, name, value)
            self.act(viewer, actions)

    def scene(self, viewer: Viewer, in_report: bool = False) -> Scene:
        with self.lock:
            return viewer.scene(in_report)

    def act(self, viewer: Viewer, actions: Sequence[dict[str, Any]]) -> None:
        with self.lock:
            viewer.seen = viewer.browser.seen = time.monotonic()
            for action in actions:
                viewer.act(action)
            was_playing = viewer.playing
            if not (actions and viewer.playing):  # a click is answered first, with less to redraw
                viewer.tick()
            if actions or viewer.playing != was_playing:
                self.lock.notify_all()

    def frame_seconds(self) -> float:
        """How often a playing page should ask. A crowd asks less often, so clicks stay quick."""
        since = time.monotonic() - 1
        watching = sum(
            viewer.playing and viewer.seen > since for viewer in list(self.viewers.values())
        )
        return min(0.04 + 0.002 * watching, 0.13)

    def free_abandoned(self, idle_seconds: float = ABANDONED_SECONDS, spare: int = 0) -> None:
        """The `spare` browsers that were here last keep their runs however long they are away."""
        with self.lock:
            since = time.monotonic() - idle_seconds
            by_recency = sorted(self.browsers.values(), key=lambda browser: -browser.seen)
            here = {v.name: v for k, v in enumerate(by_recency) if k < spare or v.seen >= since}
            # While a browser is here, its latest viewer on each page is kept, in view or not.
            idle = [viewer for viewer in self.viewers.values() if viewer.seen < since]
            latest = {s for v in here.values() for page in PAGES for s in v.viewers_on(page)[:1]}
            self._release([viewer for viewer in idle if viewer not in latest])
            self.browsers = here

    def _release(self, viewers: Sequence[Viewer]) -> None:
        for viewer in viewers:
            if self.viewers.pop(viewer.token, None):
                viewer.browser.viewers.remove(viewer)
                for job in viewer.jobs + viewer.extras:
                    job.wanted.pop(viewer.token, None)
        self._jobs = _jobs_of(list(self.viewers.values()))
        self.lock.notify_all()

    def _make_room(self, choice: Choice, jobs: list[Job], instead_of: Viewer | None) -> None:
        def needed() -> int:
            viewers = [viewer for viewer in self.viewers.values() if viewer is not instead_of]
            choices = [choice, *(viewer.choice for viewer in viewers)]
            files = {id(f): len(f.content) for c in choices for f in (c.data, c.test) if f}
            return self.pool.bytes_for({*jobs, *_jobs_of(viewers)}) + sum(files.values())

        with self.lock:
            if needed() > self.memory_bytes:
                self.free_abandoned(ABANDONED_WHEN_FULL_SECONDS)
                if needed() > self.memory_bytes:
                    raise GatelabError(
                        _(
                            "Sorry, the server is full: its runs may use {limit:,.0f} MB in all. "
                            "Try a smaller run, or try again in a few minutes.",
                            limit=self.memory_bytes / 1e6,
                        )
                    )

    def _task(self, browser: Browser, choice: Choice, settings: Any) -> Task:
        preset = PRESETS[choice.preset]
        if choice.saved:
            task, saved_with = choice.saved
            same_seed = choice.has_own_data or settings.seed == saved_with.seed
            same_data = data_values(task, settings) == data_values(task, saved_with)
            if same_seed and same_data and not choice.test:
                return task
            if task.from_file:
                raise GatelabError(
                    _("This change needs the file that the loaded run was made from. Upload it.")
                )
        files = (browser.name, choice.data, choice.test) if choice.data or choice.test else ()
        key = (preset.task, settings.seed, data_values(preset.task, settings), *files)
        return self._once(key, lambda: preset.make_task(settings, choice.data, choice.test))

    @cachedmethod(lambda self: self._made, lambda _self, key, make: key, None, lambda s: s._making)
    def _once(self, key: Hashable, make: Callable[[], Any]) -> Any:
        return make()


def data_values(task: Task | type[Task], settings: Any) -> tuple[Any, ...]:
    return tuple(getattr(settings, name) for name in task.data_settings)


def _carry_over(old: Viewer, new: Viewer) -> None:
    """A changed setting starts a fresh run, but the view and the last curve stay."""
    before, after = old.jobs[0].run, new.jobs[0].run
    new.pace = old.pace
    if type(before.task) is not type(after.task):
        return
    same_data = data_values(before.task, before.settings) == data_values(after.task, after.settings)
    new.view = dict(old.view) if same_data else {k: v for k, v in old.view.items() if k == "tab"}
    new.earlier = old.results()
    trained = LastRun(old.jobs[0].number, before.history[: old.furthest + 1])
    new.last_run = trained if old.furthest else old.last_run


def _new_job(preset: Preset, settings: Any, task: Task) -> Job:
    return Job(Run(preset, settings, task, begin=False))


def _jobs_of(viewers: Sequence[Viewer]) -> list[Job]:
    return list({job: None for viewer in viewers for job in viewer.jobs + viewer.extras})


REGISTRY = RunRegistry()
