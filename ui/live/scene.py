"""A scene: all that one frame is drawn from. Equal scenes give equal frames."""

import math
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from gatelab.engine.learning import Array
from gatelab.engine.messages import reader_language
from gatelab.engine.recurrent.network import Network
from gatelab.engine.run import Record, Run
from gatelab.ui.charts.style import Figure
from gatelab.ui.live.html import Html, tag
from gatelab.ui.server.viewers import Viewer

T = TypeVar("T")
_background = ThreadPoolExecutor(2, "slow-panel")


class Scene:
    def __init__(self, viewer: Viewer, in_report: bool = False) -> None:
        self.in_report = in_report
        self.runs: list[Run] = [job.run for job in viewer.jobs]
        self.run = self.runs[0]
        self.task: Any = self.run.task
        self.learner: Any = self.run.learner
        self.settings: Any = self.run.settings
        self.place, self.view, self.options = viewer.place, dict(viewer.view), dict(viewer.options)
        self.last_run = viewer.last_run.history if viewer.last_run else []
        self.at_end, self.playing = viewer.at_end, viewer.playing
        self.results = (
            viewer.results() if len(viewer.jobs) > 1 else ()
        )  # of a race, past and present
        self.figures: dict[str, Figure] = {}
        self.waiting = False  # for a slow panel
        self._memo = viewer.jobs[0].memo
        self.key = (
            viewer.page,
            viewer.language,
            tuple(job.number for job in viewer.jobs + viewer.extras),
            (self.place, self.at_end, self.playing, self.results),
            viewer.last_run and (viewer.last_run.job, len(viewer.last_run.history)),
            tuple(sorted(self.view.items())),
            tuple(self.options.items()),
        )

    # The run at the viewer's place

    def place_in(self, run: Run) -> int:
        return min(self.place, len(run.history) - 1)

    def history_of(self, run: Run) -> list[Record]:
        return run.history[: self.place + 1]

    @cached_property
    def history(self) -> list[Record]:
        return self.history_of(self.run)

    @property
    def snapshot(self) -> Array:
        return self.run.snapshots[self.place_in(self.run)]

    @cached_property
    def network(self) -> Network:
        return self.run.recurrent.network_at(self.snapshot)

    # The view. It comes from the browser or from a link, so each reader brings it within bounds.

    def text(self, key: str, default: str = "") -> str:
        return str(self.view.get(key, default))

    def real(self, key: str, low: float, high: float, default: float) -> float:
        try:
            value = float(self.view.get(key, default))
        except ValueError:
            value = default
        return min(max(value if math.isfinite(value) else default, low), high)

    def number(self, key: str, low: int, high: int, default: int | None = None) -> int:
        return round(self.real(key, low, high, low if default is None else default))

    def choice(self, key: str, options: Sequence[T], default: T | None = None) -> T:
        matches = [option for option in options if str(option) == self.text(key)]
        return matches[0] if matches else options[0] if default is None else default

    def flag(self, key: str, default: bool = False) -> bool:
        return self.text(key, str(default)) == "True"

    # Drawing

    def chart(
        self, name: str, figure: Figure, height: int, title: str = "", least_width: int = 0
    ) -> Html:
        """`title` heads the saved picture. Narrower than `least_width`, the chart scrolls."""
        self.figures[name] = figure
        style = f"height:{height / 15:.2f}rem;min-width:{least_width / 15:.1f}rem"
        plot = tag("div", data_chart=name, style=style, role="img", aria_label=title or name)
        return tag("div", plot, cls="chart")

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute once for this run. The key must hold all else that the result depends on."""
        key = (key, reader_language.get())
        if (found := self._memo.get(key)) is None:
            found = (compute(),)
            self._memo.put(key, found)
        return found[0]

    def later(self, key: Hashable, compute: Callable[[], T]) -> T | None:
        """Like `remember`, for slow work: None until it is done, and the page goes on answering."""

        def start() -> Future[T]:
            return _background.submit(copy_context().run, np.errstate(all="ignore")(compute))

        future = self.remember(key, start)
        try:
            return future.result(None if self.in_report else 0.02)
        except TimeoutError:
            self.waiting = True
            return None
