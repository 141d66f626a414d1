"""A scene: all that one frame is drawn from. Equal scenes give equal frames."""

import math
import re
import threading
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from cachetools import LRUCache, cached

from gatelab.engine.learning import Array
from gatelab.engine.messages import _
from gatelab.engine.networks.network import Network
from gatelab.engine.run import Record, Run
from gatelab.ui.charts.style import Figure
from gatelab.ui.choice import View
from gatelab.ui.differences import pair_of_names
from gatelab.ui.live.html import Html, row, tag
from gatelab.ui.storage import bytes_of

T = TypeVar("T")
COMPARED = re.compile("belt|belt-back|map.*|forecast")  # drawn beside a pinned run's
_memo: LRUCache = LRUCache(100e6, lambda value: 1000 + bytes_of(value))  # what panels worked out
_memo_lock = threading.Lock()


class Result(NamedTuple):
    settings: Any
    score: float


@dataclass(eq=False)
class Scene:
    runs: list[Run]
    place: int  # the record on show
    at_end: bool
    playing: bool
    view: View
    options: dict[str, str]
    language: str
    last_run: list[Record]
    results: tuple[Result, ...]  # of a race, past and present
    job: int  # the number of the first run
    in_report: bool = False
    pinned: "Scene | None" = None  # a run to compare with, as it stood when it was pinned

    def __post_init__(self) -> None:
        self.run = self.runs[0]
        self.task: Any = self.run.task
        self.learner: Any = self.run.learner
        self.settings: Any = self.run.settings
        self.figures: dict[str, Figure] = {}
        # The server sets this where slow work has to go to another process.
        self.offload: Callable[[Hashable, Callable[[], Any]], Future[Any]] | None = None
        self.waiting: Any = None  # what a slow panel is waiting for

    def __reduce__(self) -> tuple[Any, ...]:
        return Scene, tuple(getattr(self, field.name) for field in fields(self))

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
        return self.run.learner.network_at(self.snapshot)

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
        if not (self.pinned and COMPARED.fullmatch(name) and name in self.pinned.figures):
            return self._chart(name, figure, height, title or name, least_width)
        (before, now), updates = self.names, self.pinned.history[-1].step
        before = _("Pinned at update {step:,}: {name}", step=updates, name=before)
        pinned = self._chart(f"pinned-{name}", self.pinned.figures[name], height, before)
        present = self._chart(name, figure, height, title or name)
        return row([tag("h2", before), pinned], [tag("h2", _("Now: {name}", name=now)), present])

    @property
    def names(self) -> tuple[str, str]:
        """Of the pinned run and of this one."""
        assert self.pinned
        return pair_of_names(self.pinned.settings, self.settings)

    def _chart(self, name: str, figure: Figure, height: int, title: str, least: int = 0) -> Html:
        self.figures[name] = figure
        style = f"height:{height / 15:.2f}rem;min-width:{least / 15:.1f}rem"
        # A screen reader passes arrow keys on to an application, but not to an image.
        picks = {"pick", "click"} & figure["layout"].get("meta", {}).keys()
        named = {"role": "application" if picks else "img", "aria_label": title, "tabindex": 0}
        plot = tag("div", data_chart=name, style=style, **named)
        hint = _("Full screen, table and saving")
        enlarge = tag("button", cls="enlarge", title=hint, aria_label=f"{title}: {hint}")
        return tag("div", tag("div", plot, cls="chart"), enlarge, cls="figure")

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute once for this run. The key must hold all else that the result depends on."""
        return cached(_memo, lambda: (self.job, self.language, key), _memo_lock)(compute)()

    def later(self, key: Hashable, compute: Callable[[], T]) -> T | None:
        """Like `remember`, for slow work: None until it is done, and the page goes on answering.

        It runs in another process, so `compute` and its result must be such as can be pickled.
        """

        def offloaded() -> T:
            assert self.offload
            future = self.offload((self.job, self.language, key), compute)
            try:
                return future.result(0.02)
            except TimeoutError:
                self.waiting = future
                raise

        with suppress(TimeoutError):
            return self.remember(key, offloaded if self.offload else compute)
        return None
