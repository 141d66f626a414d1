"""Draws the board of a run's page outside the app, and keeps its figures."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import plotly.graph_objects as go

from gatelab.engine.messages import GatelabError, _, format_number, listing, reader_language
from gatelab.engine.run import Run
from gatelab.ui.boards import architectures, inside, text, train, word2vec
from gatelab.ui.boards import race as race_board
from gatelab.ui.charts.standalone import standalone
from gatelab.ui.charts.style import Figure
from gatelab.ui.choice import View
from gatelab.ui.live.controls import Panel
from gatelab.ui.live.html import Html
from gatelab.ui.live.scene import Result, Scene
from gatelab.ui.navigation import page_of
from gatelab.ui.panels.contestants import LINE_UP, SEEDS

Runs = Run | Sequence[Run]

BOARDS: dict[str, Panel] = {
    "train": train.board,
    "inside": inside.board,
    "race": race_board.board,
    "architectures": architectures.board,
    "text": text.board,
    "word2vec": word2vec.board,
}
RACERS = SEEDS * len(LINE_UP)


class Found(Exception):
    """The wanted chart is drawn, so the rest of the board need not be."""


class WatchedView(dict):
    """A view that notes which of its keys are read, so that a misspelt one can be named."""

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.read: set[object] = set()

    def get(self, key: Any, default: Any = None) -> Any:
        self.read.add(key)
        return super().get(key, default)


class Drawing(Scene):
    """A scene with no server behind it. Unless it `waits`, slow work is put off."""

    view: WatchedView

    def __init__(
        self, run: Runs, view: View, snapshot: int = -1, wanted: str = "", waits: bool = False
    ) -> None:
        runs = list(run) if isinstance(run, Sequence) else [run]
        places = range(max(len(each.history) for each in runs))
        if not -len(places) <= snapshot < len(places):
            raise GatelabError(_("This run has only {count} snapshots.", count=len(places)))
        place = places[snapshot]
        super().__init__(
            runs[:RACERS],
            place,
            at_end=place == places[-1] and all(each.ended for each in runs),
            playing=False,
            view=WatchedView(view),
            options={},
            language=reader_language.get(),
            last_run=[],
            results=tuple(Result(each.settings, each.score) for each in runs if each.ended),
            job=0,
            in_report=True,  # which draws every tab
        )
        self.wanted, self.waits, self.has_put_off = wanted, waits, False
        self.sizes: dict[str, tuple[str, int]] = {}  # each chart's title and height
        self.refusals: dict[str, str] = {}  # what is wrong with keys of the view
        self.slow_work: set[Hashable] = set()  # all that the panels have asked for
        self.html = Html()
        self._memo: dict[Hashable, Any] = {}

    def draw(self) -> "Drawing":
        board = BOARDS[page_of(self.run.preset.name, one_run=len(self.runs) < RACERS)]
        with suppress(Found), np.errstate(all="ignore"):
            self.html = board(self)
        return self

    def figure(self, name: str) -> go.Figure:
        return standalone(self.figures[name], *self.sizes[name])

    def chart(
        self, name: str, figure: Figure, height: int, title: str = "", least_width: int = 0
    ) -> Html:
        self.figures[name], self.sizes[name] = figure, (title, height)
        if name == self.wanted:
            raise Found
        self.has_put_off = False  # what was put off until here was not for the wanted chart
        return Html()

    def real(self, key: str, low: float, high: float, default: float) -> float:
        value = super().real(key, low, high, default)
        if self.view.get(key, value) != value:
            limits = {"low": format_number(low), "high": format_number(high)}
            self.refusals[key] = _(
                "{key} must be a number from {low} to {high}.", key=key, **limits
            )
        else:
            self.refusals.pop(key, None)  # another tab's limits are not this one's
        return value

    def choice(self, key: str, options: Sequence[Any], default: Any = None) -> Any:
        chosen = super().choice(key, options, default)
        if self.text(key, str(chosen)) != str(chosen):
            self.refusals[key] = _(
                "{key} must be one of: {options}.", key=key, options=listing(options)
            )
        return chosen

    def remember(self, key: Hashable, compute: Callable[[], Any]) -> Any:
        if key not in self._memo:
            self._memo[key] = compute()
        return self._memo[key]

    def later(self, key: Hashable, compute: Callable[[], Any]) -> Any:
        self.slow_work.add(key)
        self.has_put_off = not self.waits
        return self.remember(key, compute) if self.waits else None
