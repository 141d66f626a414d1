"""Playback: a place in some runs, which moves on with time but never beyond what is trained."""

import time
from bisect import bisect_left
from dataclasses import dataclass, field
from typing import Any

from gatelab.engine.run import Run
from gatelab.ui.server.jobs import Job

PACES = {"slow": 5.0, "normal": 24.0, "full": 1e9}  # snapshots a second
STRIDES = (3, 6, 12)  # each divides the next, so a change of stride still meets frames in store


@dataclass(eq=False, kw_only=True)
class Playback:
    jobs: list[Job] = field(default_factory=list)  # they advance together
    extras: list[Job] = field(default_factory=list)  # they train afterwards, and count once ended
    pace: str = "normal"
    playing: bool = False
    place: int = 0  # the record on show
    furthest: int = 0
    _moved: float = 0.0  # when the place last kept up with the aim, or came nearer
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
    def _longest(self) -> Run:
        return max((job.run for job in self.jobs), key=lambda run: (len(run.marks), run.steps))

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

    def _catch_up(self, step: int) -> None:
        """Go to a step, and train up to it if need be. A run that is playing just plays on."""
        if not self.playing:
            self._aim, self._moved = bisect_left(self._longest.marks, step), time.monotonic()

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
