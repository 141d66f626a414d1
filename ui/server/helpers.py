"""Helper processes take what is slow or large: reading files, heavy views, saving and exporting.

Nobody can tell in advance what such work will take, so their memory is measured as they go.
"""

import threading
import time
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import wait
from typing import Any

from gatelab.engine.messages import GatelabError, _, reader_language
from gatelab.ui.server.errands import Errand, carry_out
from gatelab.ui.server.jobs import Job
from gatelab.ui.server.processes import DiedError, Process

MOST_HELPERS = 3  # each browser may use one at a time
NICENESS = 5  # after clicks, but before training
IDLE_SECONDS = 20  # after which a helper ends
FAILURE_SECONDS = 60  # for which a failed errand is not tried again
WATCH_SECONDS = 0.02

Waiting = Callable[[int], None]  # is told the place in line again and again; 0 once work has begun


class Helpers:
    def __init__(self, room: Callable[[], float]) -> None:
        self._room = room  # the bytes that all helpers together may take just now
        self._lock = threading.RLock()
        self._errands: dict[Hashable, Errand] = {}
        self._line: list[Errand] = []
        self._working: dict[Errand, Process] = {}
        self._idle: dict[Process, tuple[Hashable, float]] = {}  # with whom it last served, and when
        self._watching = False

    def ask(
        self, owner: Hashable, key: Hashable, call: Callable[[], Any], jobs: Sequence[Job] = ()
    ) -> Errand:
        """The errand for this key, which is started unless somebody has asked for it already."""
        errand = self._errands.get(key) or Errand(owner, call, jobs)
        with self._lock:
            errand = self._errands.setdefault(key, errand)
            self.place_of(errand)
            if not (errand.done() or errand in self._working or errand in self._line):
                self._line.append(errand)
                self._start_next()
            if not self._watching:
                self._watching = True
                threading.Thread(target=self._watch, daemon=True).start()
        return errand

    def place_of(self, errand: Errand) -> int:
        """In line, or 0. Asking also keeps the errand from being dropped."""
        with self._lock:
            errand.asked = time.monotonic()
            return self._line.index(errand) + 1 if errand in self._line else 0

    def result(self, errand: Errand, waiting: Waiting = lambda place: None) -> Any:
        while not wait([errand], 0.25).done:
            waiting(self.place_of(errand))
        return errand.result()

    def stop(self) -> None:
        with self._lock:
            self._line.clear()
            for process in [*self._working.values(), *self._idle]:
                process.kill()

    def _start_next(self) -> None:
        while len(self._working) < MOST_HELPERS:
            busy = {errand.owner for errand in self._working}
            first = next((errand for errand in self._line if errand.owner not in busy), None)
            if first is None:
                return
            # Of one browser's errands, the latest wish goes first.
            errand = max((e for e in self._line if e.owner == first.owner), key=lambda e: e.asked)
            if busy and errand.needs_all_memory:
                return
            self._line.remove(errand)
            self._working[errand] = self._helper_for(errand.owner)
            threading.Thread(target=self._do, args=(errand,), daemon=True).start()

    def _helper_for(self, owner: Hashable) -> Process:
        alive = [process for process in self._idle if process.is_alive]
        if not alive:
            return Process(NICENESS)
        process = max(alive, key=lambda one: self._idle[one][0] == owner)  # it has their runs
        del self._idle[process]
        return process

    def _do(self, errand: Errand) -> None:
        process, result = self._working[errand], None
        failure: Exception | None = None
        reader_language.set(errand.packed[0])
        try:
            result = errand.unpack(process.call(carry_out, *errand.packed))
        except DiedError:
            process.stop()
            failure = GatelabError(_too_large(self._room()))
        except Exception as error:
            failure = error
        with self._lock:
            del self._working[errand]
            self._idle[process] = errand.owner, time.monotonic()
            if errand.done():  # it was dropped
                pass
            elif failure and errand.may_retry:
                errand.may_retry = False
                self._line.append(errand)
            elif failure:
                errand.patience = FAILURE_SECONDS
                errand.set_exception(failure)
            else:
                errand.set_result(result)
            self._start_next()

    def _watch(self) -> None:
        while True:
            time.sleep(WATCH_SECONDS if self._working else 0.5)
            room = self._room()
            with self._lock:
                self._drop_unwanted()
                ended = self._keep_within(room)
                is_needed = self._watching = bool(self._errands or self._working or self._idle)
            for process in ended:
                process.stop()
            if not is_needed:
                return

    def _drop_unwanted(self) -> None:
        now = time.monotonic()
        for key, errand in list(self._errands.items()):
            if now > errand.asked + errand.patience:
                del self._errands[key]
                if errand in self._line:
                    self._line.remove(errand)
                if errand in self._working:
                    self._working[errand].kill()
                if not errand.done():
                    errand.is_dropped = True
                    errand.set_exception(GatelabError(_("This was given up. Try it again.")))

    def _keep_within(self, room: float) -> list[Process]:
        """Idle helpers go first, and then the largest. Returns the idle ones that are to end."""
        sizes = {errand: one.bytes for errand, one in self._working.items()}
        is_short = sum(sizes.values()) + sum(process.bytes for process in self._idle) > room
        since = time.monotonic() - IDLE_SECONDS
        ended = [process for process, last in self._idle.items() if is_short or last[1] < since]
        for process in ended:
            del self._idle[process]
        if sum(sizes.values()) > room:
            largest = max(sizes, key=sizes.__getitem__)
            if not largest.needs_all_memory and sizes[largest] < 0.8 * room:  # alone it may fit
                largest.needs_all_memory = largest.may_retry = True
            self._working[largest].kill()
        return ended


def _too_large(room: float) -> str:
    return _(
        "This needs more than the {room:,.0f} MB of memory that the server has free. Use a smaller "
        "file, model or input, or start gatelab with a larger --memory.",
        room=room / 1e6,
    )
