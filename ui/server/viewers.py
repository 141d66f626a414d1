"""A viewer: one tab's place in a page's runs, and what it is looking at.

Only the registry changes a viewer, and only under its lock.
"""

import secrets
import time
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from gatelab.engine.run import Record
from gatelab.ui.choice import MAX_VIEW_KEYS, MAX_VIEW_TEXT, Choice, View
from gatelab.ui.live.controls import Panel
from gatelab.ui.live.scene import Result, Scene
from gatelab.ui.server.jobs import Job

PACES = {"slow": 5.0, "normal": 20.0, "full": 1e9}  # snapshots a second


class LastRun(NamedTuple):
    """The curve of the run before."""

    job: int
    history: list[Record]


@dataclass(eq=False)
class Browser:
    name: str
    language: str | None = None
    viewers: list["Viewer"] = field(default_factory=list)
    seen: float = field(default_factory=time.monotonic)

    def viewers_on(self, page: str) -> list["Viewer"]:
        """The latest used first."""
        return sorted((s for s in self.viewers if s.page == page), key=lambda viewer: -viewer.seen)


@dataclass(eq=False)
class Viewer:
    browser: Browser
    page: str
    choice: Choice
    jobs: list[Job]  # they advance together
    extras: list[Job]  # these train afterwards, and count only once they have ended
    board: Panel
    view: View = field(default_factory=dict)
    last_run: LastRun | None = None
    earlier: tuple[Result, ...] = ()  # runs that ended on this page under other settings
    language: str = "en"
    options: dict[str, str] = field(default_factory=dict)  # what else the address holds
    token: str = field(default_factory=secrets.token_urlsafe)
    seen: float = field(default_factory=time.monotonic)
    pace: str = "normal"
    playing: bool = False
    place: int = 0  # the record on show
    furthest: int = 0
    _aim: float = 0.0  # where the place will be once the workers have got there
    _ticked: float = 0.0

    @property
    def last(self) -> int:
        """The place of the final record, as far as that is known."""
        return max(len(j.run.history if j.over else j.run.marks) for j in self.jobs) - 1

    @property
    def ready(self) -> int:
        """The furthest place that every run has reached."""
        training = [len(job.run.history) - 1 for job in self.jobs if not job.over]
        return min(training, default=self.last)

    @property
    def at_end(self) -> bool:
        return self.place >= self.last and all(job.over for job in self.jobs)

    @property
    def busy(self) -> bool:
        """Whether there will be more to see without another click."""
        return self.playing or self.place < int(self._aim) or self._extras_pending()

    def copy(self) -> "Viewer":
        """For another tab of the same browser, or for the same tab after a reload."""
        return replace(
            self, view=dict(self.view), token=secrets.token_urlsafe(), seen=time.monotonic()
        )

    def scene(self, in_report: bool = False) -> Scene:
        runs, shown = [job.run for job in self.jobs], (self.place, self.at_end, self.playing)
        asked = (dict(self.view), self.options, self.language)
        before = self.last_run.history if self.last_run else []
        return Scene(runs, *shown, *asked, before, self.results(), self.jobs[0].memo, in_report)

    def scene_key(self) -> Hashable:
        """Equal for the viewers whose scenes are equal."""
        return (
            (self.page, self.language, self.place, self.at_end, self.playing),
            (*(job.number for job in self.jobs + self.extras), *self.results()),
            self.last_run and (self.last_run.job, len(self.last_run.history)),
            (frozenset(self.view.items()), frozenset(self.options.items())),
        )

    def act(self, action: dict[str, Any]) -> None:
        for key, value in action.items():
            if key == "do":
                self._press(value)
            elif key == "place" and isinstance(value, int):
                self.go_to(min(max(value, 0), self.furthest))
            elif key == "pace" and value in tuple(PACES):
                self.pace = value
            elif key == "view" and isinstance(value, dict):
                self.view = {}
                for pair in value.items():
                    self._set(*pair)
            else:
                self._set(key, value)
        self.post_wishes()

    def go_to(self, place: int) -> None:
        self.playing, self.place, self._aim = False, place, place
        self.furthest = max(self.furthest, place)

    def tick(self) -> None:
        """Move on by the time that has passed, but never beyond what has been trained."""
        now, ready = time.monotonic(), self.ready
        if self.playing:
            self._aim = min(self._aim + (now - self._ticked) * PACES[self.pace], ready + 1)
        self._aim, self._ticked = min(self._aim, self.last), now
        self.place = min(int(self._aim), ready)
        self.furthest = max(self.furthest, self.place)
        if self.playing and self.at_end:
            self.playing = False
            self.post_wishes()

    def post_wishes(self) -> None:
        """Tell the jobs how far to train. One record ahead lets Step answer at once."""
        for job in self.jobs:
            job.wanted[self.token] = len(job.run.marks) if self.playing else int(self._aim) + 1
        for job in self.extras:
            job.wanted[self.token] = len(job.run.marks) if self.at_end else 0

    def results(self) -> tuple[Result, ...]:
        """Every run of a race that the viewer has seen end, the present ones included."""
        if len(self.jobs) == 1:
            return ()
        seen = [j for j in self.jobs if len(j.run.history) - 1 <= self.furthest]
        ended = [job.run for job in seen + self.extras * (self.furthest > 0) if job.run.ended]
        by_settings = dict(self.earlier) | {run.settings: run.score for run in ended}
        return tuple(Result(*pair) for pair in by_settings.items())[-500:]

    def _press(self, button: Any) -> None:
        if button == "train":
            if self.at_end:
                self.go_to(0)
            self.playing, self._ticked = True, time.monotonic()
        elif button == "pause":
            self.go_to(self.place)
        elif button == "step":
            self._aim = min((self.place if self.playing else int(self._aim)) + 1, self.last)
            self.playing = False
        elif button == "reset":
            self.go_to(0)
            self.furthest = 0

    def _set(self, key: str, value: Any) -> None:
        has_room = key in self.view or (len(key) < 40 and len(self.view) < MAX_VIEW_KEYS)
        if value is None:
            self.view.pop(key, None)
        elif isinstance(value, str | int | float) and has_room:
            self.view[key] = value[:MAX_VIEW_TEXT] if isinstance(value, str) else value

    def _extras_pending(self) -> bool:
        return any(job.wanted.get(self.token) and not job.over for job in self.extras)
