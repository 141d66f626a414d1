"""Any chart of the app as a Plotly figure, for notebooks and scripts. See docs/notebooks.md.

A chart comes from drawing the board of the run's page, so it is the one that the app shows.
"""

import re
from typing import Any

import plotly.graph_objects as go

from gatelab import engine
from gatelab.engine.jupyter import displays, is_in_notebook
from gatelab.engine.messages import GatelabError, _, listing
from gatelab.engine.recurrent.reading import as_typed
from gatelab.engine.run import Run
from gatelab.engine.tasks.base import SequenceTask
from gatelab.ui.boards.drawing import Drawing, Runs
from gatelab.ui.choice import Choice, View
from gatelab.ui.live.html import Html
from gatelab.ui.navigation import PAGES
from gatelab.ui.panels.contestants import plan
from gatelab.ui.panels.inspection import try_input
from gatelab.ui.panels.word_state import typed_words

# The charts that a page draws only once a control is set: beside which chart, and by what view.
ON_REQUEST: dict[str, tuple[str, View]] = {
    "belt-rnn": ("belt-back", {"rnn": True}),
    "map-3d": ("map", {"picture": "3d"}),
    "map-sides": ("map", {"picture": "sides"}),
    "map-tsne": ("map", {"picture": "tsne"}),
}


def chart(run: Runs, name: str, /, snapshot: int = -1, **view: Any) -> go.Figure:
    """One chart of a run, or of a race. `view` sets the controls that the page has beside it."""
    if "input" in view:
        view["input"] = as_typed(view["input"])
    _check_input(Drawing(run, view, snapshot))
    drawing = _drawn(run, name, view | ON_REQUEST.get(name, ("", {}))[1], snapshot)
    if name not in drawing.figures:
        raise GatelabError(_why_not(run, name, drawing.html))
    if drawing.refusals:
        raise GatelabError(" ".join(drawing.refusals.values()))
    if unread := [key for key in view if key not in drawing.view.read]:
        raise GatelabError(
            _("The chart “{name}” does not read {keys}.", name=name, keys=listing(unread))
        )
    return drawing.figure(name)


def chart_names(run: Runs) -> list[str]:
    """The names that `chart` takes for this run or race."""
    usual = Drawing(run, {}, waits=True).draw()
    names = list(usual.figures)
    for name, (beside, view) in ON_REQUEST.items():
        if beside in usual.figures:
            quick = Drawing(run, view, wanted=name).draw()
            names += [name] * bool(name in quick.figures or quick.slow_work - usual.slow_work)
    return names


def race(preset: str = "adding", /, **settings: Any) -> list[Run]:
    """The runs of the memory race, trained: each cell with each seed, then at other distances."""
    if preset not in PAGES["race"].presets:
        raise GatelabError(_("A race is run on {presets}.", presets=listing(PAGES["race"].presets)))
    racers, at_other_distances = plan(Choice(preset, settings))
    chosen = engine.PRESETS[preset]
    runs = [Run(chosen, each, chosen.make_task(each)) for each in racers + at_other_distances]
    if is_in_notebook():
        displays().train_with_bar(*runs)
    return [run.advance() for run in runs]


def _drawn(run: Runs, name: str, view: View, snapshot: int = -1) -> Drawing:
    """Slow work, such as training a rival, is done only where the chart may need it."""
    quick = Drawing(run, view, snapshot, wanted=name).draw()
    if name in quick.figures and not quick.has_put_off:
        return quick
    return Drawing(run, view, snapshot, wanted=name, waits=True).draw()


def _check_input(drawing: Drawing) -> None:
    """A page shows an example in place of a bad input, and leaves out a bad force or word."""
    if not isinstance(drawing.task, SequenceTask):
        for word in typed_words(f"{drawing.text('word')} {drawing.text('follow')}"):
            drawing.run.vectors.index(word)
    elif {"input", "forces"} & drawing.view.keys():
        tried = try_input(drawing, drawing.text("input", drawing.task.example()))
        if tried.refusals:
            raise GatelabError(tried.refusals[0])


def _why_not(run: Runs, name: str, page: Html) -> str:
    names = chart_names(run)
    if name in names and (warnings := re.findall('role="alert">(.*?)</p>', page)):
        return Html(warnings[0]).unescape()
    return _(
        "There is no chart “{name}” here. There are: {names}.", name=name, names=listing(names)
    )
