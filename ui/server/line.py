"""A line of scripts that wait, each of which is told its place."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from gatelab.ui.server.helpers import Waiting


class Line:
    def __init__(self) -> None:
        self._tickets: list[threading.Event] = []
        self._lock = threading.Lock()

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
