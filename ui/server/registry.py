"""Everyone who is using the app, and their runs.

The registry owns the viewers. Scripts, routes and workers' threads all change them through it,
under its one lock.
"""

import threading
import time
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from typing import Any

from cachetools import TTLCache, cachedmethod

from gatelab.engine.messages import GatelabError, _
from gatelab.ui.live.scene import Scene
from gatelab.ui.navigation import PAGES
from gatelab.ui.server import memory
from gatelab.ui.server.crowd import Crowd
from gatelab.ui.server.helpers import Helpers, Waiting
from gatelab.ui.server.jobs import Job
from gatelab.ui.server.line import Line
from gatelab.ui.server.making import Maker, begin_in_a_helper, begin_quickly, data_values
from gatelab.ui.server.pool import Pool
from gatelab.ui.server.viewers import Browser, LastRun, Viewer

ABANDONED_SECONDS = 600  # an open page calls in at least once a minute
ABANDONED_WHEN_FULL_SECONDS = 120
VIEWERS_A_PAGE = 8  # for one browser: its tabs
RECENT_RUNS = 4  # that a browser can go back to
PREPARING_AT_ONCE = 2
SOON_SECONDS = 0.1


class FullError(Exception):
    """Its argument is the memory and the disk that have to come free."""


class RunRegistry:
    def __init__(self) -> None:
        self.lock = threading.Condition()
        self.browsers: dict[str, Browser] = {}
        self.viewers: dict[str, Viewer] = {}
        self.memory_bytes = memory.limit_bytes()
        self.pool = Pool(self.viewers.values, self.lock)
        self.helpers = Helpers(lambda: memory.helpers_room(self.memory_bytes, self.pool.workers))
        self._maker = Maker()
        self._arriving: list[Viewer] = []  # they have room, but no step 0 yet
        self._preparing, self._when_full = Line(), Line()
        self.crowd = Crowd()
        self._pacing: TTLCache = TTLCache(1, 0.1)

    def start(self, workers: int) -> None:
        self.pool.start(workers, memory.WORKERS_SHARE * self.memory_bytes)

    def stop(self) -> None:
        self.helpers.stop()
        self.pool.stop()

    def browser(self, name: str) -> Browser:
        with self.lock:
            browser = self.browsers.setdefault(name, Browser(name))
            browser.seen = time.monotonic()
            return browser

    def offload(
        self, browser: Browser, waiting: Waiting, key: Hashable, call: Callable[[], Any]
    ) -> Any:
        """The result of a call in a helper process."""
        return self.helpers.result(self.helpers.ask(browser.name, key, call), waiting)

    # Opening runs

    def open(
        self,
        viewer: Viewer,
        wanted: tuple[Sequence[Any], Sequence[Any]],
        instead_of: Viewer | None = None,
        waiting: Waiting = lambda place: None,
    ) -> None:
        """Give a new viewer its jobs and extras, from their settings. Waits while it cannot."""
        offload, settings = partial(self.offload, viewer.browser, waiting), [*wanted[0], *wanted[1]]
        tasks = [
            self._maker.slow_task(viewer.browser.name, viewer.choice, one, offload)
            for one in settings
        ]
        self._refuse_too_much(sum(task.bytes for task in set(tasks) if task))
        try:
            while True:
                try:
                    with self._preparing.turn(lambda place: place <= PREPARING_AT_ONCE, waiting):
                        jobs = [
                            self._maker.job(viewer.choice, *two) for two in zip(settings, tasks)
                        ]
                        self._reserve(viewer, jobs, len(wanted[0]), instead_of)
                        self._begin_here(viewer.jobs)
                except FullError as full:
                    jobs, lacking = [], full.args[0]  # nothing is held while it waits
                else:
                    break
                with self._when_full.turn(partial(self._has_room, lacking, instead_of), waiting):
                    pass
            begin_in_a_helper(viewer.jobs, offload)
            self.admit(viewer, instead_of)
        finally:
            with self.lock:
                self._arriving = [other for other in self._arriving if other is not viewer]

    def _begin_here(self, jobs: list[Job]) -> None:
        """While others wait, a race's many runs are left to a helper, on another core."""
        if len(jobs) == 1 or len(self._preparing) <= PREPARING_AT_ONCE:
            for job in jobs:
                begin_quickly(job)

    def admit(self, viewer: Viewer, instead_of: Viewer | None = None) -> None:
        with self.lock:
            browser = viewer.browser = self.browser(viewer.browser.name)
            others = browser.viewers_on(viewer.page)
            if instead_of:
                _carry_over(instead_of, viewer)
            browser.viewers.append(viewer)
            browser.remember(viewer.choice)
            self.viewers[viewer.token] = viewer
            self._release([instead_of] if instead_of else others[VIEWERS_A_PAGE - 1 :])

    # Changing and reading a viewer

    def act(self, viewer: Viewer, actions: Sequence[dict[str, Any]]) -> None:
        with self.lock:
            viewer.seen = viewer.browser.seen = time.monotonic()
            for action in actions:
                viewer.act(action)
            was_playing = viewer.playing
            # A click is answered first, with less to redraw, unless the next frame is far off.
            if not (actions and viewer.playing and self.frame_seconds() < SOON_SECONDS):
                viewer.tick(self.frame_seconds())
            if (actions or not was_playing or not viewer.playing) and viewer.next_job():
                self.lock.notify_all()

    def update(self, viewer: Viewer, actions: Sequence[dict[str, Any]], **fields: Any) -> None:
        """What a page's script has decided."""
        with self.lock:
            for name, value in fields.items():
                setattr(viewer, name, value)
            self.act(viewer, actions)

    def read_scene(
        self, viewer: Viewer, key: Hashable, read: Callable[[Scene], Any], waiting: Waiting
    ) -> Any:
        """What `read` finds in the viewer's scene. Only a helper has the weights of a heavy run."""
        with self.lock:
            call, key = partial(read, viewer.scene()), (key, viewer.scene_key())
        if not viewer.is_heavy:
            return call()
        errand = self.helpers.ask(viewer.browser.name, key, call, viewer.drawn_jobs)
        return self.helpers.result(errand, waiting)

    @cachedmethod(lambda self: self._pacing)
    def frame_seconds(self) -> float:
        """How often a playing page should ask."""
        since = time.monotonic() - 1
        watching = sum(one.playing and one.seen > since for one in list(self.viewers.values()))
        return round(self.crowd.frame_seconds(watching), 2)  # so that more replies are equal

    # Memory

    def free_abandoned(self, idle_seconds: float = ABANDONED_SECONDS, spare: int = 0) -> None:
        """The `spare` browsers that were here last keep their runs however long they are away.

        Any run can catch up again, but a file cannot, so files stay while the disk has room.
        """
        keeps_files = memory.free_disk() > 0
        with self.lock:
            since = time.monotonic() - idle_seconds
            by_recency = sorted(self.browsers.values(), key=lambda browser: -browser.seen)
            here = [one for k, one in enumerate(by_recency) if k < spare or one.seen >= since]
            # While a browser is here, its latest viewer on each page is kept, in view or not.
            latest = {one for each in here for page in PAGES for one in each.viewers_on(page)[:1]}
            self._release([v for v in self.viewers.values() if v.seen < since and v not in latest])
            for browser in set(by_recency).difference(here):
                browser.recent = []
                if not (keeps_files and browser.has_files):
                    del self.browsers[browser.name]

    def _release(self, viewers: Sequence[Viewer]) -> None:
        for viewer in viewers:
            if self.viewers.pop(viewer.token, None):
                viewer.browser.viewers.remove(viewer)
        self.lock.notify_all()

    def _reserve(self, viewer: Viewer, jobs: list[Job], main: int, old: Viewer | None) -> None:
        def own() -> float:
            browser = viewer.browser
            return self._need([*browser.viewers, *browser.recent], old, jobs).memory

        with self.lock:
            self._refuse_too_much(self._need([], None, jobs).memory)
            # Past its share, a browser gives up its own earlier runs, the oldest first.
            while own() > memory.BROWSER_SHARE * self.memory_bytes:
                if viewer.browser.recent:
                    del viewer.browser.recent[0]
                else:
                    others = (one for one in viewer.browser.viewers if one is not old)
                    self._release([min(others, key=lambda one: one.seen)])
            before, after = (self._need(self._holders(), old, more) for more in ([], jobs))
            more = memory.Need(after.memory - before.memory, after.disk - before.disk)
            if any(more) and not self._has_room(more, old):
                raise FullError(more)
            viewer.jobs, viewer.extras = jobs[:main], jobs[main:]
            self._arriving.append(viewer)

    def _has_room(self, more: memory.Need, old: Viewer | None, _place: int = 1) -> bool:
        def fits() -> bool:
            now = self._need(self._holders(), old)
            room = memory.RUNS_SHARE * self.memory_bytes
            return now.memory + more.memory <= room and now.disk + more.disk <= memory.free_disk()

        with self.lock:
            if not fits():
                self.free_abandoned(ABANDONED_WHEN_FULL_SECONDS)
                for browser in self.browsers.values():
                    browser.recent = []
            return fits()

    def _holders(self) -> list[Viewer]:
        recent = (viewer for browser in self.browsers.values() for viewer in browser.recent)
        return [*self.viewers.values(), *self._arriving, *recent]

    def _need(
        self, viewers: Iterable[Viewer], without: Viewer | None, more: Sequence[Job] = ()
    ) -> memory.Need:
        viewers = list(viewers)
        jobs = (job for one in viewers if one is not without for job in one.jobs + one.extras)
        pinned = (one.pinned.job for one in viewers if one.pinned)  # the next run inherits it
        return memory.need_of([*jobs, *pinned, *more], self.pool.room)

    def _refuse_too_much(self, needed: float) -> None:
        if needed > (share := memory.BROWSER_SHARE * self.memory_bytes):
            raise GatelabError(
                _(
                    "This run needs about {need:,.0f} MB of memory, and one browser may use "
                    "{share:,.0f} MB. Try a smaller run, or start gatelab with a larger --memory.",
                    need=needed / 1e6,
                    share=share / 1e6,
                )
            )


def _carry_over(old: Viewer, new: Viewer) -> None:
    """A changed setting starts a fresh run, but the view, the last curve and a pinned run stay.

    Going back to a recent run finds it where it was left.
    """
    before, after, recent = old.jobs[0].run, new.jobs[0].run, new.browser.recent
    again = next((viewer for viewer in [old, *recent] if viewer.jobs == new.jobs), None)
    new.pace, new.download = old.pace, old.download
    if again:
        new.view, new.furthest = dict(again.view), again.furthest
        new.go_to(again.place)
    kept = [old] if old.furthest or old.choice.has_own_data else []
    recent[:] = [viewer for viewer in recent + kept if viewer is not again][-RECENT_RUNS:]
    if type(before.task) is type(after.task) and len(new.jobs) == 1:
        new.pinned = old.pinned
    old.pinned = None
    if again is old:
        new.last_run, new.earlier, new.playing = old.last_run, old.earlier, old.playing
    elif type(before.task) is type(after.task):
        task = before.task
        if data_values(task, before.settings) == data_values(task, after.settings):
            new.view = dict(old.view)
        elif "tab" in old.view:
            new.view["tab"] = old.view["tab"]
        new.earlier = old.results()
        trained = LastRun(old.jobs[0].number, before.history[: old.furthest + 1])
        new.last_run = trained if old.furthest else old.last_run


REGISTRY = RunRegistry()
