"""The workers, and whose turn it is."""

import logging
import threading
import time
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress

from gatelab.ui.server import worker
from gatelab.ui.server.jobs import Job
from gatelab.ui.server.processes import DiedError, Process
from gatelab.ui.server.viewers import Viewer

NICENESS = 10  # answering clicks comes before training
IDLE_SECONDS = 5  # after which a worker lets go of the runs that it kept


class Pool:
    """Shares the workers' time evenly among the browsers that are waiting for training.

    A run that needs more than a worker's `room` is large. Only the first worker takes those, so
    one is in memory at a time, and the other workers stay free for everyone else.
    """

    def __init__(self, viewers: Callable[[], Iterable[Viewer]], lock: threading.Condition) -> None:
        self._viewers, self._lock = viewers, lock
        self.workers: list[Process] = []
        self.room = 0.0
        self.line: dict[Job, int] = {}  # the place of each job that is waiting for a turn
        self.compiling: set[int] = set()  # the workers that are at code which is new to them
        self._compiled: dict[int, set[Hashable]] = {}
        self._threads: list[threading.Thread] = []
        self._taking_turns: set[int] = set()
        self._clock = 0.0
        self._open = False

    def start(self, count: int, memory_bytes: float) -> None:
        """One worker now. The rest, up to `count`, start when they are first needed."""
        self._open, self.room = True, memory_bytes / count
        self.workers = [Process(NICENESS)]
        self._threads = [
            threading.Thread(target=self._drive, args=(k,), daemon=True) for k in range(count)
        ]
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        with self._lock:
            self._open = False
            self._lock.notify_all()
            for process in self.workers:
                process.kill()
        for thread in self._threads:
            thread.join()

    def _drive(self, k: int) -> None:
        if k and not self._start_when_needed(k):
            return
        self._warm_up(k)
        while self._open:
            with self._lock:
                found = self._lock.wait_for(lambda: self._next(k) or not self._open, IDLE_SECONDS)
                if isinstance(found, tuple):
                    found[1].busy = True
                    self._taking_turns.add(k)
                    if len(self.line) > 1 and len(self.workers) < len(self._threads):
                        self._lock.notify_all()
            if isinstance(found, tuple):
                self._take_turn(k, *found)
            elif self._open:
                with suppress(DiedError):
                    self.workers[k].call(worker.forget)
        self.workers[k].stop()

    def _start_when_needed(self, k: int) -> bool:
        """That is when a run waits while all the workers before this one are at other runs."""
        with self._lock:
            self._lock.wait_for(
                lambda: not self._open or (len(self._taking_turns) == k and self._next(k))
            )
            if self._open:
                self.workers.append(Process(NICENESS))
            return self._open

    def _next(self, k: int) -> tuple[Viewer, Job] | None:
        """For the browser that has had least, the run that is furthest behind."""
        waiting: dict[Job, Viewer] = {}
        for viewer in sorted(self._viewers(), key=lambda viewer: viewer.browser.served):
            if job := viewer.next_job():
                waiting.setdefault(job, viewer)
        self.line = {job: place for place, job in enumerate(waiting, 1)}
        fitting = (job for job in waiting if k == 0 or job.worker_bytes <= self.room)
        return next(((waiting[job], job) for job in fitting), None)

    def _take_turn(self, k: int, viewer: Viewer, job: Job) -> None:
        began, before = time.monotonic(), job.run.progress.seconds
        code = type(job.run.learner).__name__, getattr(job.run.settings, "cell", None)
        if is_new := code not in self._compiled[k]:
            self.compiling.add(k)
        try:
            order = job.order(viewer.wanted(job))
            job.absorb(self.workers[k].call(worker.take_turn, order, self.room))
            self._compiled[k].add(code)
        except Exception as error:  # whatever broke the turn, this thread must go on serving
            if not isinstance(error, DiedError):
                logging.getLogger(__name__).exception("A turn of training failed")
            job.crashes += 1
            self._replace(k)
        self.compiling.discard(k)
        spent = job.run.progress.seconds - before if is_new else time.monotonic() - began
        with self._lock:
            # A browser that is new or was paused gets no credit for the time that it missed.
            self._clock = max(viewer.browser.served, self._clock)
            viewer.browser.served = self._clock + spent
            job.busy = False
            self._taking_turns.remove(k)
            self._lock.notify_all()

    def _warm_up(self, k: int) -> None:
        self._compiled[k] = set()
        self.compiling.add(k)
        with suppress(DiedError):
            self.workers[k].call(worker.warm_up)
        self.compiling.discard(k)

    def _replace(self, k: int) -> None:
        self.workers[k].stop()
        with self._lock:
            if self._open:
                self.workers[k], self._compiled[k] = Process(NICENESS), set()
