"""Labels for a crowd of points: as many as fit, and none on top of another."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from gatelab.engine.learning import Array
from gatelab.engine.messages import shorten
from gatelab.ui.charts.style import GREY, faded, is_wide, labels, line, plain

WIDE, NARROW, HEIGHT = 500, 330, 390  # pixels: a map's least widths off and on a phone
LETTER, LINE = 7, 15  # the cells that labels take up, in pixels
NEAR, FAR = (0,), (0, 1, -1, 2, -2, 3, -3, 4, -4)  # how many lines a label may move
FEW, MOST_TRIED = 70, 160  # words


def _pixel_size(points: Array, width: int, height: int) -> float:
    """In the points' units, on a map that shows them all with room for labels."""
    across, up = np.ptp(points, axis=0)
    return float(max(across / (width - 120), up / (height - 60))) or 1.0


def word_labels(
    points: Array,
    words: Sequence[str],
    colours: Mapping[int, str],
    order: Sequence[int] = (),
    height: int = HEIGHT,
) -> list[dict[str, Any]]:
    """Traces that name the words in `colours`, then others in `order` (by default a sample).

    Points beyond the last word are not named, but the map has room for them. The words are placed
    for two widths, and ui/static/charts.js shows the traces whose `widths` hold the chart's.
    """
    wide, narrow = (_placed(points, words, colours, order, room, height) for room in (WIDE, NARROW))
    return [
        *(trace | {"meta": {"widths": [WIDE, None]}} for trace in wide),
        *(trace | {"meta": {"widths": [0, WIDE]}, "visible": False} for trace in narrow),
    ]


def _placed(
    points: Array,
    words: Sequence[str],
    colours: Mapping[int, str],
    order: Sequence[int],
    width: int,
    height: int,
) -> list[dict[str, Any]]:
    pixel, is_small = _pixel_size(points, width, height), len(words) <= FEW
    cells = (points / (pixel * np.array([LETTER, LINE]))).round().astype(int).tolist()
    taken = {tuple(cells[k]) for k in (range(len(words)) if is_small else colours)}
    placed: list[tuple[int, int, int, int]] = []
    for k in list(dict.fromkeys([*colours, *(order or _sample(len(words)))]))[:MOST_TRIED]:
        moves, gap = (FAR, 2) if k in colours or is_small else (NEAR, 5)
        if spot := _claim(taken, cells[k], _width(words[k]) + gap, moves):
            placed.append((k, *spot))

    ids, columns, rows, sides = np.array(placed).T
    x, y = (columns + sides * 1.3) * LETTER * pixel, rows * LINE * pixel
    moved = np.abs(y - points[ids, 1]) > LINE * pixel * 0.6
    xs, ys = (_segments(points[ids, axis][moved], end[moved]) for axis, end in enumerate((x, y)))
    texts = [_text(words[k], colours.get(k)) for k in ids.tolist()]
    positions = ["middle right" if side > 0 else "middle left" for side in sides]
    room = pixel * np.array([50, 12])
    across, up = np.transpose([points.min(axis=0) - room, points.max(axis=0) + room]).tolist()
    return [
        line(xs, ys, "", faded(GREY, 0.35), 1, hoverinfo="skip", showlegend=False),
        labels(x, y, texts, None, positions, cliponaxis=True, customdata=[words[k] for k in ids]),
        labels(across, up, ["", ""]),  # keeps room for the outermost labels
    ]


def _sample(count: int) -> range:
    """Of many words, leave out the commonest: "the" and "of" say little about a map."""
    return range(count) if count <= MOST_TRIED else range(count // 10, count, count // 500 + 1)


def _segments(starts: Array, ends: Array) -> Array:
    """One coordinate of many separate lines, as one trace takes it."""
    return np.stack([starts, ends, np.full(len(starts), np.nan)], axis=1).ravel()


def _claim(
    taken: set[tuple[int, ...]], cell: Sequence[int], width: int, moves: Sequence[int]
) -> tuple[int, int, int] | None:
    """The first free place beside a point: its column, its row and the side that it is on."""
    column, row = cell
    for move in moves:
        for side in 1, -1:
            wanted = [(column + side * step, row + move) for step in range(1, width + 1)]
            if taken.isdisjoint(wanted):
                taken.update(wanted)
                return column, row + move, side
    return None


def _width(word: str) -> int:
    return sum(2 if is_wide(letter) else 1 for letter in shorten(word, 20))


def _text(word: str, colour: str | None) -> str:
    text = plain(shorten(word, 20))
    return f'<b style="color:{colour}">{text}</b>' if colour else text
