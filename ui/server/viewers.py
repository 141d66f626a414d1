"""A viewer: one tab of a browser, and what it is looking at in a page's runs.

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
from gatelab.ui.server.errands import Errand
from gatelab.ui.server.jobs import LIGHT_WORKING_BYTES, Job
from gatelab.ui.server.playback import PACES, Playback
from gatelab.ui.storage import Upload

LIGHT_TEXT = 100  # characters of input that the largest light run may be shown in the server
REMEMBERED = 12  # choices, for each browser


class LastRun(NamedTuple):
    """The curve of the run before."""

    job: int
    history: list[Record]


class Pinned(NamedTuple):
    """A run that is kept to compare with, at the record where it was pinned."""

    job: Job
    place: int

    def scene(self, like: Scene) -> Scene:
        run = self.job.run
        at_end = run.ended and self.place == len(run.history) - 1
        shown = (self.place, at_end, False)
        return Scene([run], *shown, like.view, {}, like.language, [], (), self.job.number)


class Download(NamedTuple):
    key: str
    name: str
    errand: Errand


class Controls(NamedTuple):
    """All that the run controls show."""

    place: int
    last: int
    step: int
    steps: int
    playing: bool
    at_end: bool
    pace: str
    failed: bool
    is_pinned: bool | None  # None where several runs are compared already


@dataclass(eq=False)
class Browser:
    name: str
    language: str | None = None
    viewers: list["Viewer"] = field(default_factory=list)
    recent: list["Viewer"] = field(default_factory=list)  # those that a change has replaced
    choices: list[Choice] = field(default_factory=list)  # the latest first, like the uploads
    uploads: list[Upload] = field(default_factory=list)
    seen: float = field(default_factory=time.monotonic)
    served: float = 0.0  # seconds on the pool's clock; the least served goes next

    @property
    def has_files(self) -> bool:
        return any(choice.has_own_data for choice in self.choices)

    def remember(self, choice: Choice) -> None:
        """The latest choice for each preset and file."""
        others = [c for c in self.choices if (c.preset, c.own) != (choice.preset, choice.own)]
        self.choices = [choice, *others][:REMEMBERED]

    def offer(self, upload: Upload) -> None:
        """To the other presets."""
        self.uploads = [upload, *(one for one in self.uploads if one.name != upload.name)][:3]

    def viewers_on(self, page: str) -> list["Viewer"]:
        """The latest used first."""
        return sorted((s for s in self.viewers if s.page == page), key=lambda viewer: -viewer.seen)


@dataclass(eq=False)
class Viewer(Playback):
    browser: Browser
    page: str
    choice: Choice
    board: Panel
    view: View = field(default_factory=dict)
    last_run: LastRun | None = None
    pinned: Pinned | None = None
    earlier: tuple[Result, ...] = ()  # runs that ended on this page under other settings
    language: str = "en"
    options: dict[str, str] = field(default_factory=dict)  # what else the address holds
    token: str = field(default_factory=secrets.token_urlsafe)
    seen: float = field(default_factory=time.monotonic)
    batch: str = ""  # of the latest clicks
    download: Download | None = None

    @property
    def drawn_jobs(self) -> list[Job]:
        return [*self.jobs, self.pinned.job] if self.pinned else self.jobs

    @property
    def is_heavy(self) -> bool:
        """Whether a frame might take much time or memory, as a long input to a wide model does."""
        text = max(
            (len(value) for value in self.view.values() if isinstance(value, str)), default=0
        )
        working = max(job.run.learner.working_bytes for job in self.drawn_jobs)
        is_long = text * working > LIGHT_TEXT * LIGHT_WORKING_BYTES
        return is_long or any(job.is_heavy for job in self.drawn_jobs)

    def copy(self) -> "Viewer":
        """For another tab of the same browser, or for the same tab after a reload."""
        token, now = secrets.token_urlsafe(), time.monotonic()
        return replace(self, view=dict(self.view), token=token, seen=now, download=None)

    def controls(self) -> Controls:
        run = max((job.run for job in self.jobs), key=lambda run: run.steps)
        step = run.history[min(self.place, len(run.history) - 1)].step
        failed = any(job.failed for job in self.jobs + self.extras)
        is_pinned = bool(self.pinned) if len(self.jobs) == 1 else None
        shown = (self.playing, self.at_end, self.pace, failed, is_pinned)
        return Controls(self.place, self.last, step, run.steps, *shown)

    def scene(self, in_report: bool = False) -> Scene:
        runs, shown = [job.run for job in self.jobs], (self.place, self.at_end, self.playing)
        asked = (dict(self.view), self._panel_options(), self.language)
        before = self.last_run.history if self.last_run else []
        scene = Scene(runs, *shown, *asked, before, self.results(), self.jobs[0].number, in_report)
        scene.pinned = self.pinned.scene(scene) if self.pinned else None
        return scene

    def scene_key(self) -> Hashable:
        """Equal for the viewers whose scenes are equal."""
        return (
            (self.page, self.language, self.place, self.at_end, self.playing),
            (*(job.number for job in self.jobs + self.extras), *self.results()),
            self.last_run and (self.last_run.job, len(self.last_run.history)),
            self.pinned and (self.pinned.job.number, self.pinned.place),
            (frozenset(self.view.items()), frozenset(self._panel_options().items())),
        )

    def act(self, action: dict[str, Any]) -> None:
        for key, value in action.items():
            if key == "do":
                self._press(value)
            elif key == "place" and isinstance(value, int):
                self.go_to(min(max(value, 0), self.furthest))
            elif key == "at" and isinstance(value, int):
                self._catch_up(value)
                if not self.playing:
                    self.batch = ""  # the address is older than any clicks that are sent again
            elif key == "pace" and value in tuple(PACES):
                self.pace = value
            elif key == "view" and isinstance(value, dict):
                self.view = {}
                for pair in value.items():
                    self._set(*pair)
            else:
                self._set(key, value)

    def results(self) -> tuple[Result, ...]:
        """Every run of a race that the viewer has seen end, the present ones included."""
        if len(self.jobs) == 1:
            return ()
        seen = [j for j in self.jobs if len(j.run.history) - 1 <= self.furthest]
        ended = [job.run for job in seen + self.extras * (self.furthest > 0) if job.run.ended]
        by_settings = dict(self.earlier) | {run.settings: run.score for run in ended}
        return tuple(Result(*pair) for pair in by_settings.items())[-500:]

    def _panel_options(self) -> dict[str, str]:
        """Without those that no board reads, so that more viewers share a frame."""
        return {key: value for key, value in self.options.items() if key not in ("lang", "done")}

    def _press(self, button: Any) -> None:
        super()._press(button)
        if button == "pin" and len(self.jobs) == 1:
            self.pinned = Pinned(self.jobs[0], self.place)
        elif button == "unpin":
            self.pinned = None
        elif button == "downloaded":
            self.download = None

    def _set(self, key: str, value: Any) -> None:
        has_room = key in self.view or (len(key) < 40 and len(self.view) < MAX_VIEW_KEYS)
        if value is None:
            self.view.pop(key, None)
        elif isinstance(value, str | int | float) and has_room:
            self.view[key] = value[:MAX_VIEW_TEXT] if isinstance(value, str) else value
