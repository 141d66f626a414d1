"""The workers, and whose turn it is."""

import contextlib
import os
import pickle
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable

import psutil

from gatelab.ui.server.jobs import Job, Turn
from gatelab.ui.server.worker import SCRATCH_BYTES, Order, Recipe


class Worker:
    """A plain subprocess: multiprocessing would run whichever page is `__main__` in the child."""

    def __init__(self) -> None:
        self.jobs: set[int] = set()  # those that the process holds
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", "from gatelab.ui.server.worker import main; main()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
        )
        # Answering clicks comes before training. Windows has classes where others have numbers.
        with contextlib.suppress(psutil.Error):
            psutil.Process(self.process.pid).nice(
                getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10)
            )

    def ask(self, order: Order) -> Turn | None:
        assert self.process.stdin and self.process.stdout
        pickle.dump(order, self.process.stdin, pickle.HIGHEST_PROTOCOL)
        self.process.stdin.flush()
        return pickle.load(self.process.stdout)

    def stop(self) -> None:
        self.process.kill()
        with contextlib.suppress(OSError), self.process:  # closes the pipes and waits
            pass


class Pool:
    """Shares the workers' time evenly among the jobs that someone is waiting for."""

    def __init__(self, jobs: Callable[[], list[Job]], lock: threading.Condition) -> None:
        self._jobs, self._lock = jobs, lock
        self.workers: list[Worker] = []
        self._threads: list[threading.Thread] = []
        self._clock = 0.0
        self._open = False

    def start(self, count: int) -> None:
        self._open = True
        self.workers = [Worker() for _ in range(count)]
        self._threads = [
            threading.Thread(target=self._drive, args=(k,), daemon=True) for k in range(count)
        ]
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        with self._lock:
            self._open = False
            self._lock.notify_all()
            for worker in self.workers:
                worker.process.kill()
        for thread in self._threads:
            thread.join()

    def bytes_for(self, jobs: set[Job]) -> int:
        """An upper estimate of the memory that some jobs take, in the server and the workers."""
        training, count = [job for job in jobs if not job.over], max(len(self.workers), 1)
        working = sorted(job.run.learner.working_bytes for job in training)
        scratch = min(sum(working), count * SCRATCH_BYTES + sum(working[-count:]))
        copies = Counter(job.task_key for job in training)  # at most one in each worker
        sizes = {job.task_key: job.task_bytes for job in jobs}
        tasks = sum(size * (1 + min(copies[key], count)) for key, size in sizes.items())
        return scratch + tasks + sum(job.kept_bytes for job in jobs)

    def _drive(self, k: int) -> None:
        while self._open:
            self._take_turn(k)
        self.workers[k].stop()

    def _take_turn(self, k: int) -> None:
        with self._lock:
            job = self._next_job(k)
            order = self._order(k, job)
            if job is None and not order.forget:
                if self._open:
                    self._lock.wait(5)
                return
        began, turn = time.monotonic(), None
        try:
            turn = self.workers[k].ask(order)
        except Exception:  # whatever broke the exchange, this thread must go on serving
            self._replace(k, job)
        if job:
            with self._lock:
                if turn:
                    job.absorb(turn)
                job.served += time.monotonic() - began
                job.busy = False
                self._lock.notify_all()

    def _next_job(self, k: int) -> Job | None:
        waiting = [j for j in self._jobs() if not (j.busy or j.over) and j.reached < j.until]
        own = [job for job in waiting if job.worker in (k, None)]
        job = min(own or [j for j in waiting if j.can_move], key=lambda j: j.served, default=None)
        if job:  # one that is new or was paused gets no credit for the time that it missed
            self._clock = job.served = max(job.served, self._clock)
            job.busy = True
        return job

    def _order(self, k: int, job: Job | None) -> Order:
        worker = self.workers[k]
        kept = {j.number for j in self._jobs() if j.worker == k and not j.over}
        forget, worker.jobs = frozenset(worker.jobs - kept), worker.jobs & kept
        if job is None:
            return Order(None, forget=forget)
        if job.number in worker.jobs:
            return Order(job.number, job.until, forget=forget)
        job.worker, run = k, job.run
        worker.jobs.add(job.number)
        recipe = Recipe(run.preset.name, run.settings, run.task, job.task_key, run.checkpoint())
        return Order(job.number, job.until, recipe, forget)

    def _replace(self, k: int, culprit: Job | None) -> None:
        """The worker died. Its jobs go on from their checkpoints."""
        self.workers[k].stop()
        with self._lock:
            if not self._open:
                return
            self.workers[k] = Worker()
            if culprit:
                culprit.crashes += 1
            for job in self._jobs():
                if job.worker == k:
                    job.worker, job.reached = None, job.run.step
