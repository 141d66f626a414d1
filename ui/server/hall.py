"""Everyone who is using the app, their runs, and the memory that those may take."""

import os
import threading
import time
from collections.abc import Callable, Hashable, Sequence
from typing import Any
from weakref import WeakValueDictionary

from gatelab.engine.learning import Task
from gatelab.engine.messages import GatelabError, _
from gatelab.engine.presets import PRESETS
from gatelab.engine.run import Run
from gatelab.ui.choice import Choice
from gatelab.ui.server.jobs import Job
from gatelab.ui.server.pool import Pool
from gatelab.ui.server.seats import Ghost, Seat, Visitor

MEMORY_MB = 3000  # for all runs together; GATELAB_MEMORY_MB overrides it
ABANDONED_SECONDS = 600  # an open page calls in at least once a minute
ABANDONED_WHEN_FULL_SECONDS = 120
SEATS_A_PAGE = 8  # for one browser: its tabs


class Hall:
    def __init__(self) -> None:
        self.lock = threading.Condition()
        self.visitors: dict[str, Visitor] = {}
        self.seats: dict[str, Seat] = {}
        self.memory_bytes = float(os.environ.get("GATELAB_MEMORY_MB", MEMORY_MB)) * 1e6
        self.pool = Pool(self.jobs, self.lock)
        self._jobs: list[Job] = []
        # Tasks and jobs live as long as some seat uses them, and equal ones are made once.
        self._made: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
        self._making: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()

    def jobs(self) -> list[Job]:
        return self._jobs

    def visitor(self, name: str) -> Visitor:
        with self.lock:
            visitor = self.visitors.setdefault(name, Visitor(name))
            visitor.seen = time.monotonic()
            return visitor

    def job(self, visitor: Visitor, choice: Choice, settings: Any) -> Job:
        task = self._task(visitor, choice, settings)
        preset = PRESETS[choice.preset]
        key = (preset.name, settings, id(task))
        return self._once(key, lambda: Job(Run(preset, settings, task).rested()))

    def admit(self, seat: Seat, instead_of: Seat | None = None) -> None:
        """Give a seat its place, or refuse it where its runs would not fit in memory."""
        with self.lock:
            if not self._fits(seat, instead_of):
                self.free_abandoned(ABANDONED_WHEN_FULL_SECONDS)
            if not self._fits(seat, instead_of):
                raise GatelabError(
                    _(
                        "Sorry, the server is full: its runs may use {limit:,.0f} MB in all. "
                        "Try a smaller run, or try again in a few minutes.",
                        limit=self.memory_bytes / 1e6,
                    )
                )
            visitor = seat.visitor = self.visitor(seat.visitor.name)
            others = visitor.seats_on(seat.page)
            visitor.seats.append(seat)
            self.seats[seat.token] = seat
            seat.post_wishes()
            self._release([instead_of] if instead_of else others[SEATS_A_PAGE - 1 :])

    def act(self, seat: Seat, actions: Sequence[dict[str, Any]]) -> None:
        with self.lock:
            seat.seen = seat.visitor.seen = time.monotonic()
            for action in actions:
                seat.act(action)
            was_playing = seat.playing
            seat.tick()
            if actions or seat.playing != was_playing:
                self.lock.notify_all()

    def frame_seconds(self) -> float:
        """How often a playing page should ask. A crowd asks less often, so clicks stay quick."""
        since = time.monotonic() - 1
        watching = sum(seat.playing and seat.seen > since for seat in list(self.seats.values()))
        return min(0.04 + 0.003 * watching, 0.15)

    def free_abandoned(self, idle_seconds: float = ABANDONED_SECONDS) -> None:
        with self.lock:
            since = time.monotonic() - idle_seconds
            # While a browser is here, its latest seat on each page is kept, in view or not.
            idle = [seat for seat in self.seats.values() if seat.seen < since]
            self._release(
                [
                    s
                    for s in idle
                    if s.visitor.seen < since or s.visitor.seats_on(s.page)[0] is not s
                ]
            )
            self.visitors = {name: v for name, v in self.visitors.items() if v.seen >= since}

    def _release(self, seats: Sequence[Seat]) -> None:
        for seat in seats:
            if self.seats.pop(seat.token, None):
                seat.visitor.seats.remove(seat)
                for job in seat.jobs + seat.extras:
                    job.wanted.pop(seat.token, None)
        self._jobs = _jobs_of(list(self.seats.values()))
        self.lock.notify_all()

    def _fits(self, seat: Seat, instead_of: Seat | None) -> bool:
        seats = [seat, *(other for other in self.seats.values() if other is not instead_of)]
        files = {id(f): len(f.content) for s in seats for f in (s.choice.data, s.choice.test) if f}
        needed = sum(job.bytes() for job in _jobs_of(seats)) + sum(files.values())
        return needed <= self.memory_bytes

    def _task(self, visitor: Visitor, choice: Choice, settings: Any) -> Task:
        preset = PRESETS[choice.preset]
        if choice.saved:
            task, saved_with = choice.saved
            seed_matters = not choice.has_own_data and settings.seed != saved_with.seed
            if data_values(task, settings) == data_values(task, saved_with) and not seed_matters:
                return task
            if choice.has_own_data:
                raise GatelabError(
                    _("This change needs the file that the loaded run was made from. Upload it.")
                )
        files = (visitor.name, choice.data, choice.test) if choice.data or choice.test else ()
        key = (preset.task, settings.seed, data_values(preset.task, settings), *files)
        return self._once(key, lambda: preset.make_task(settings, choice.data, choice.test))

    def _once(self, key: Hashable, make: Callable[[], Any]) -> Any:
        with self.lock:
            turn = self._making.setdefault(key, threading.Semaphore())
        with turn:
            made = self._made.get(key)
            if made is None:
                made = self._made[key] = make()
            return made


def data_values(task: Task | type[Task], settings: Any) -> tuple[Any, ...]:
    return tuple(getattr(settings, name) for name in task.data_settings)


def carry_over(old: Seat, new: Seat) -> None:
    """A changed setting starts a fresh run, but the view and the last curve stay."""
    before, after = old.jobs[0].run, new.jobs[0].run
    new.pace = old.pace
    if type(before.task) is not type(after.task):
        return
    same_data = data_values(before.task, before.settings) == data_values(after.task, after.settings)
    new.view = dict(old.view) if same_data else {k: v for k, v in old.view.items() if k == "tab"}
    new.earlier = old.results()
    trained = Ghost(old.jobs[0].number, before.history[: old.furthest + 1])
    new.ghost = trained if old.furthest else old.ghost


def _jobs_of(seats: Sequence[Seat]) -> list[Job]:
    return list({job: None for seat in seats for job in seat.jobs + seat.extras})


HALL = Hall()
