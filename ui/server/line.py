"""Where the scripts of many pages wait for one another."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from gatelab.ui.server.helpers import Waiting

TURN_SECONDS = 0.5

_turns = threading.Semaphore(2)


@contextmanager
def script_turn() -> Iterator[None]:
    """A hall that opens the page at once would otherwise leave the frames no time at all.

    A script that takes longer than its turn runs on, but no longer holds up the next.
    """
    held = [_turns.release]

    def give_back() -> None:
        with suppress(IndexError):
            held.pop()()

    _turns.acquire()
    (timer := threading.Timer(TURN_SECONDS, give_back)).start()
    try:
        yield
    finally:
        timer.cancel()
        give_back()


class Line:
    """Each script in it is told its place."""

    def __init__(self) -> None:
        self._tickets: list[threading.Event] = []
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._tickets)

    @contextmanager
    def turn(self, may_go: Callable[[int], bool], waiting: Waiting) -> Iterator[None]:
        """Waits until `may_go` holds of the place in line, from 1, and keeps that place inside."""
        with self._lock:
            self._tickets.append(moved := threading.Event())
        try:
            while not may_go(place := self._tickets.index(moved) + 1):
                if not moved.wait(1):
                    waiting(place)
                moved.clear()
            yield
        finally:
            with self._lock:
                self._tickets.remove(moved)
                for ticket in self._tickets[:3]:
                    ticket.set()
