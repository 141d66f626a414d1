"""Maps of words. A click on a word puts it in the view as `word`."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from gatelab.engine.learning import Array
from gatelab.engine.messages import _
from gatelab.ui.charts.style import (
    BLUE,
    GREY,
    LEGEND,
    PURPLE,
    RED,
    Figure,
    Trace,
    faded,
    figure,
    line,
    plain,
)
from gatelab.ui.charts.word_labels import word_labels

INPUT, OUTPUT = BLUE, PURPLE
MANY = 300  # points, above which WebGL draws them faster
BARE = {"showticklabels": False, "showgrid": False, "zeroline": False}


def word_map(
    points: Array,
    words: Sequence[str],
    colours: Mapping[int, str],
    beneath: Sequence[Trace] = (),
    order: Sequence[int] = (),
    ruled: bool = False,
    **layout: Any,
) -> Figure:
    """Words at their points, with those in `colours` picked out. `ruled` axes have numbers."""
    points, picked = np.nan_to_num(points), list(colours)
    marked = dots(points[picked], [words[k] for k in picked], list(colours.values()), 9)
    crowd = _crowd(points, words, GREY)
    lines = [np.stack([trace["x"], trace["y"]], axis=1) for trace in beneath]
    axis: dict[str, Any] = {"showgrid": False, "nticks": 6} if ruled else BARE
    usual: dict[str, Any] = {
        "xaxis": axis,
        "yaxis": axis | {"scaleanchor": "x"},
        "axes": (_("first direction"), _("second direction")),
        "meta": {"click": "word"},
    }
    return figure(
        [crowd, *beneath, marked, *word_labels(np.vstack([points, *lines]), words, colours, order)],
        (34, 4, 4, 22) if ruled else (4, 4, 4, 4),
        **usual | layout,
    )


def dots(points: Array, words: Sequence[str], colour: Any, size: int, **more: Any) -> Trace:
    return {
        "type": "scattergl" if len(points) > MANY else "scatter",
        "mode": "markers",
        **_coordinates(points),
        "marker": {"color": colour, "size": size},
        "customdata": list(words),
        "hovertext": [plain(word) for word in words],
        "hoverinfo": "text",
        "showlegend": "name" in more,
        **more,
    }


def path(points: Array, colour: str, width: float = 1.5, dash: str = "solid") -> Trace:
    x, y = _coordinates(points).values()
    return line(x, y, "", colour, width, dash, hoverinfo="skip", showlegend=False)


def arrow(start: Array, end: Array, colour: str) -> Trace:
    head = {"symbol": "arrow", "angleref": "previous", "size": [0, 12], "color": colour}
    return path(np.stack([start, end]), colour, 2.5) | {
        "mode": "lines+markers",
        "marker": head | {"opacity": 1, "line": {"width": 0}},
    }


def space(points: Array, words: Sequence[str], colours: Mapping[int, str]) -> Figure:
    """Three dimensions, to be turned by dragging. Labels cannot dodge here, so few get one."""
    shown = dict(colours) | {k: GREY for k in _far_apart(points, 14) if k not in colours}
    named = dots(points[list(shown)], [words[k] for k in shown], list(shown.values()), 5)
    texts = ["" if 0 < k < len(colours) else text for k, text in enumerate(named["hovertext"])]
    named |= {"mode": "markers+text", "text": texts}
    crowd = dots(points, words, GREY, 2 if len(points) > MANY else 4, opacity=0.5)
    axis = {"showticklabels": False, "title": {"text": ""}, "gridcolor": faded(GREY, 0.3)}
    return figure(
        [trace | {"type": "scatter3d"} for trace in (crowd, named)],
        (0, 0, 0, 0),
        scene={f"{name}axis": axis for name in "xyz"}
        | {"camera": {"eye": {"x": 1.1, "y": 1.1, "z": 0.7}}},
        meta={"click": "word"},
    )


def both_sides(inputs: Array, outputs: Array, words: Sequence[str], picked: int) -> Figure:
    """Each word twice, with a line between the picked word's two vectors."""
    points, twice = np.concatenate([inputs, outputs]), [*words, *words]
    colours = {picked: INPUT, len(words) + picked: OUTPUT}
    chart = word_map(
        points,
        twice,
        colours,
        [path(points[list(colours)], GREY)],
        legend=LEGEND | {"itemsizing": "constant"},
    )
    chart["data"][:1] = [
        _crowd(inputs, words, INPUT, name=_("input vectors")),
        _crowd(outputs, words, OUTPUT, name=_("output vectors")),
    ]
    return chart


def parallelogram(points: Array, words: Sequence[str]) -> Figure:
    """The words are a, b and c, then the answers. The fourth corner is b − a + c.

    No word is picked here, so its `meta` asks for no click.
    """
    a, b, c = points[:3]
    corner = b - a + c
    sides = [path(np.stack(ends), GREY, dash="dot") for ends in ((a, c), (b, corner))]
    arrows = [arrow(a, b, BLUE), arrow(c, corner, BLUE)]
    colours = {0: BLUE, 1: BLUE, 2: BLUE, 3: RED, len(words): GREY}
    return word_map(np.vstack([points, corner]), [*words, "?"], colours, sides + arrows, meta={})


def word_axes(
    points: Array, words: Sequence[str], colours: Mapping[int, str], ends: Sequence[str]
) -> Figure:
    """`ends` are the words at the left, the right, the bottom and the top."""
    left, right, bottom, top = map(plain, ends)
    axis = BARE | {"zeroline": True}
    points = points / np.maximum(np.ptp(points, axis=0), 1e-9) * [1.3, 1]  # fills the chart
    outermost = np.argsort(-np.linalg.norm(points, axis=1)).tolist()
    chart = word_map(
        points,
        words,
        colours,
        order=outermost,
        axes=None,
        xaxis=axis | {"title": {"text": f"← {left}   ·   {right} →"}},
        yaxis=axis | {"title": {"text": f"← {bottom}   ·   {top} →"}},
    )
    chart["layout"]["margin"] |= {"l": 28, "b": 28}
    return chart


def _far_apart(points: Array, count: int) -> list[int]:
    """Each point is the one furthest from the middle and from those before it."""
    distances, chosen = np.linalg.norm(points, axis=1), []
    for _number in range(count):
        chosen.append(int(distances.argmax()))
        distances = np.minimum(distances, np.linalg.norm(points - points[chosen[-1]], axis=1))
    return chosen


def _crowd(points: Array, words: Sequence[str], colour: str, **more: Any) -> Trace:
    """WebGL draws over the labels, so its dots are small and faint."""
    opacity, size = (0.28, 3) if len(points) > MANY else (0.5, 7)
    return dots(points, words, faded(colour, opacity), size, **more)


def _coordinates(points: Array) -> dict[str, Array]:
    return dict(zip("xyz", np.ascontiguousarray(points.T, np.float32)))
