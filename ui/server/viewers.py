"""A viewer: one tab's place in a page's runs, and what it is looking at.

Only the registry changes a viewer, and only under its lock.
"""

import secrets
import time
from bisect import bisect_left
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from gatelab.engine.run import Record, Run
from gatelab.ui.choice import MAX_VIEW_KEYS, MAX_VIEW_TEXT, Choice, View
from gatelab.ui.live.controls import Panel
from gatelab.ui.live.scene import Result, Scene
from gatelab.ui.server.errands import Errand
from gatelab.ui.server.jobs import LIGHT_WORKING_BYTES, Job
from gatelab.ui.storage import Upload

PACES = {"slow": 5.0, "normal": 24.0, "full": 1e9}  # snapshots a second
STRIDES = (3, 6, 12)  # each divides the next, so a change of stride still meets frames in store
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
class Viewer:
    browser: Browser
    page: str
    choice: Choice
    board: Panel
    jobs: list[Job] = field(default_factory=list)  # they advance together
    extras: list[Job] = field(default_factory=list)  # they train afterwards, and count once ended
    view: View = field(default_factory=dict)
    last_run: LastRun | None = None
    pinned: Pinned | None = None
    earlier: tuple[Result, ...] = ()  # runs that ended on this page under other settings
    language: str = "en"
    options: dict[str, str] = field(default_factory=dict)  # what else the address holds
    token: str = field(default_factory=secrets.token_urlsafe)
    seen: float = field(default_factory=time.monotonic)
    pace: str = "normal"
    playing: bool = False
    place: int = 0  # the record on show
    furthest: int = 0
    batch: str = ""  # of the latest clicks
    download: Download | None = None
    _moved: float = 0.0  # when the place last kept up with the aim, or came nearer
    _aim: float = 0.0  # where the place will be once the workers have got there
    _ticked: float = 0.0

    @property
    def drawn_jobs(self) -> list[Job]:
        return [*self.jobs, self.pinned.job] if self.pinned else self.jobs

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
        is_scoring = self.at_end and not all(job.over for job in self.extras)
        return self.playing or self.is_behind or is_scoring

    @property
    def is_behind(self) -> bool:
        return self.place < int(self._aim)

    @property
    def is_catching_up(self) -> bool:
        return not self.playing and self.place + 3 < self._aim  # more than a few presses of Step

    @property
    def stalled_seconds(self) -> float:
        return time.monotonic() - self._moved if self.is_behind else 0.0

    @property
    def aimed_step(self) -> int:
        """The step on show, or the one that the run is catching up to."""
        marks = self._longest.marks
        return marks[min(self.place if self.playing else int(self._aim), len(marks) - 1)]

    @property
    def is_heavy(self) -> bool:
        """Whether a frame might take much time or memory, as a long input to a wide model does."""
        text = max(
            (len(value) for value in self.view.values() if isinstance(value, str)), default=0
        )
        working = max(job.run.learner.working_bytes for job in self.drawn_jobs)
        is_long = text * working > LIGHT_TEXT * LIGHT_WORKING_BYTES
        return is_long or any(job.is_heavy for job in self.drawn_jobs)

    @property
    def _longest(self) -> Run:
        return max((job.run for job in self.jobs), key=lambda run: (len(run.marks), run.steps))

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
            elif key == "pace" and value in tuple(PACES):
                self.pace = value
            elif key == "view" and isinstance(value, dict):
                self.view = {}
                for pair in value.items():
                    self._set(*pair)
            else:
                self._set(key, value)

    def go_to(self, place: int) -> None:
        self.playing, self.place, self._aim = False, place, place
        self.furthest = max(self.furthest, place)

    def tick(self, frame_seconds: float = 0) -> None:
        """Move on by the time that has passed, but never beyond what has been trained."""
        now, ready = time.monotonic(), self.ready
        if self.playing:
            self._aim = min(self._aim + (now - self._ticked) * PACES[self.pace], ready + 1)
        self._aim, self._ticked = min(self._aim, self.last), now
        before, self.place = self.place, min(int(self._aim), ready)
        if self.playing and self.place < ready:
            # A crowd skips places anyway. Skipping the same ones lets it share more frames.
            passed = frame_seconds * min(PACES[self.pace], PACES["normal"])
            stride = max((stride for stride in STRIDES if stride <= passed), default=1)
            self.place = max(self.place - self.place % stride, before)
        if self.place != before or not self.is_behind:
            self._moved = now
        self.furthest = max(self.furthest, self.place)
        if self.playing and self.at_end:
            self.playing = False

    def wanted(self, job: Job) -> int:
        """The record that a job should train to. One record ahead lets Step answer at once."""
        if self.playing or job in self.extras:
            return len(job.run.marks)
        return int(self._aim) + (not job.is_heavy)  # a heavy run takes nothing until it is asked

    def next_job(self) -> Job | None:
        """Of those that should train further, the one that is furthest behind."""
        training = [job for job in self.jobs if not job.over]
        if not training and self.extras and self.at_end:
            training = [job for job in self.extras if not job.over]
        due = [j for j in training if not j.busy and len(j.run.history) <= self.wanted(j)]
        return min(due, key=lambda job: len(job.run.history), default=None)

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

    def _catch_up(self, step: int) -> None:
        """Go to a step, and train up to it if need be. A run that is playing just plays on."""
        if not self.playing:
            self._aim, self._moved = bisect_left(self._longest.marks, step), time.monotonic()
            self.batch = ""  # the address is older than any clicks that the page sends again

    def _press(self, button: Any) -> None:
        self._moved = time.monotonic()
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
        elif button == "pin" and len(self.jobs) == 1:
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
