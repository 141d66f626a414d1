"""How runs, readings and vectors show themselves in a notebook. engine/jupyter.py calls these."""

import plotly.graph_objects as go
from IPython.display import HTML, display

from gatelab.engine.messages import _
from gatelab.engine.recurrent.reading import Reading
from gatelab.engine.run import Run
from gatelab.engine.verdict import judge
from gatelab.engine.word2vec.projection import pca
from gatelab.engine.word2vec.vectors import Vectors, unit
from gatelab.ui.boards.drawing import Drawing
from gatelab.ui.charts.belt import belt_chart
from gatelab.ui.charts.machine import PITCH
from gatelab.ui.charts.standalone import standalone
from gatelab.ui.charts.word_labels import HEIGHT
from gatelab.ui.charts.word_maps import word_map
from gatelab.ui.live.html import tag, warning
from gatelab.ui.panels.answer import in_words

SECONDS_BETWEEN_BARS = 0.2
WORDS_ON_MAP = 500
MOST_DRAWN, MOST_IN_VIEW = 100, 6  # timesteps of a belt


def show_run(run: Run) -> None:
    """The verdict and the curves. A model that came trained has none, and shows its main chart."""
    drawing = Drawing(run, {"curves": True})
    drawing.in_report = False  # so that only the page's first tab is drawn
    drawn = drawing.draw().figures
    curves = [name for name in ("loss", "score") if name in drawn]
    if curves:
        display(HTML(tag("p", judge(run).sentence)))
    display(*map(drawing.figure, curves or list(drawn)[:1]))


def show_reading(reading: Reading) -> None:
    """The answer, and the belt of the first layer's first unit; of a long input, its end."""
    layer, steps = reading.layers[0], len(reading.tokens)
    title = _("The conveyor belt of unit 1 of {count}", count=layer.h.shape[1])
    belt = belt_chart(layer, reading.tokens, step=steps if steps > MOST_DRAWN else None)
    answer = warning(reading.warning) if reading.warning else tag("p", _answer(reading))
    figure = standalone(belt, title)
    if steps > MOST_IN_VIEW:
        _show_only_the_end(figure)
    display(HTML(answer), figure)


def show_vectors(vectors: Vectors) -> None:
    """The map of the commonest words."""
    points = vectors.inputs[:WORDS_ON_MAP]
    is_flat, title = points.shape[1] == 2, _("The map of the words")
    if not is_flat:
        projection = pca(unit(points), 2)
        points = projection(unit(points))
        title = _(
            "The {count:,} commonest words, flattened by PCA. It keeps {kept:.0%} of the variance.",
            count=len(points),
            kept=projection.variance_kept,
        )
    chart = word_map(points, vectors.words[: len(points)], {}, ruled=is_flat)
    display(standalone(chart, title, HEIGHT + 60))


def train_with_bar(*runs: Run) -> None:
    def bar() -> HTML:
        done, planned = sum(run.step for run in runs), sum(run.steps for run in runs)
        said = _("After {done:,} of {planned:,} updates.", done=done, planned=planned)
        return HTML(tag("p", tag("progress", value=done, max=planned), " ", said))

    shown = display(bar(), display_id=True)
    for run in runs:
        while not run.ended and run.step < run.steps:
            run.advance(seconds=SECONDS_BETWEEN_BARS)
            shown.update(bar())


def _show_only_the_end(belt: go.Figure) -> None:
    """A notebook would cut a wider belt off. The rest is reached by dragging."""
    first, last = belt.layout.xaxis.range
    hidden = last - first - MOST_IN_VIEW - 0.2
    title = f"{belt.layout.title.text} · {_('Drag it to the right for earlier timesteps')}"
    belt.update_layout(width=belt.layout.width - hidden * PITCH, dragmode="pan", title_text=title)
    belt.update_xaxes(range=[first + hidden, last], fixedrange=False)


def _answer(reading: Reading) -> str:
    if not isinstance(reading.output, dict):
        return _("It answers “{answer}”.", answer=in_words(reading))
    label, share = max(reading.output.items(), key=lambda pair: pair[1])
    return _("It answers “{answer}”, {share:.0%} sure.", answer=label, share=share)
