"""Every gate and state of a layer, as heat maps of units by time."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gatelab.engine.cells.values import Value
from gatelab.engine.messages import _, shorten
from gatelab.engine.recurrent.reading import LayerTrace
from gatelab.ui.charts.style import (
    BLUE,
    FIXED,
    GREY,
    RED,
    Figure,
    colour_of,
    faded,
    figure,
    name_of,
    ticks,
    tinted,
)

MOST_UNITS = 32  # in view at once, around the picked one
MOST_STEPS = 120


def gates_chart(
    layer: LayerTrace, tokens: Sequence[str], unit: int | None = None, step: int | None = None
) -> Figure:
    """Each map has its colour scale beside it. The picked unit and timestep are outlined."""
    (T, H), shown = layer.h.shape, layer.cell.about.shown
    units, steps = _around(unit, H, MOST_UNITS), _around(step, T, MOST_STEPS)
    gap = max(1, len(units) // 5)
    stride = len(units) + gap
    # One heat map holds them all, each in its own stretch of the colour scale: it draws faster.
    values = np.full((len(shown), stride, len(steps)), np.nan)
    for k, value in enumerate(shown):
        values[k, : len(units)] = getattr(layer, value.symbol)[np.ix_(steps - 1, units - 1)].T
    largest = np.fmax(np.nanmax(np.abs(values), axis=(1, 2), keepdims=True), 1)  # one may pass 1
    lowest = largest * np.array([value.lowest for value in shown])[:, None, None]
    stretch = np.arange(len(shown))[::-1, None, None]  # the first map has the top of the scale
    shades = stretch + 0.01 + 0.98 * (values - lowest) / (largest - lowest)
    row_units = np.append(units, [units[-1]] * gap).tolist() * len(shown)
    heat = {
        "type": "heatmap",
        "z": shades.reshape(-1, len(steps))[:-gap].round(3),
        "x0": int(steps[0]),
        "dx": 1,
        "customdata": values.reshape(-1, len(steps))[:-gap].round(3),
        "hovertemplate": "%{customdata}<extra></extra>",
        "hoverongaps": False,
        "zmin": 0,
        "zmax": len(shown),
        "colorscale": _scale(shown[::-1]),
        "colorbar": _colour_bar(stretch.ravel(), lowest.ravel(), largest.ravel()),
    }
    rows = [k * stride + (unit or 0) - int(units[0]) for k in range(len(shown))]
    named = ticks([shorten(tokens[t - 1], 8) for t in steps], int(steps[0])) if T <= 12 else {}
    return figure(
        [heat, *([_outline(rows, steps, step)] if unit else [])],
        (100, 44, 24, 2),
        (_("timestep"), _("units")),
        xaxis={"side": "top", "showgrid": False, "zeroline": False, "automargin": "top", **named}
        | {"range": [steps[0] - 0.5, steps[-1] + 0.5]},
        yaxis={
            "range": [len(shown) * stride - gap - 0.3, -0.7],
            "tickvals": [k * stride + (len(units) - 1) / 2 for k in range(len(shown))],
            "ticktext": [tinted(name_of(value), colour_of(value)) for value in shown],
            **FIXED,
        },
        meta={
            "pick": {"x": "step", "y": "unit", "rows": row_units},
            "picked": {"step": step, "unit": unit},
            "most": {"step": T, "unit": H},
        },
    )


def gates_caption(layer: LayerTrace) -> str:
    if layer.h.shape[1] > MOST_UNITS:
        return _("{count} units around the picked one, a row each.", count=MOST_UNITS)
    return _("A row for each unit: click one.")


def _around(picked: int | None, count: int, most: int) -> np.ndarray:
    first = min(((picked or 1) - 1) // most * most, max(count - most, 0))
    return np.arange(first, min(first + most, count)) + 1


def _scale(shown: Sequence[Value]) -> list[list[Any]]:
    stops = []
    for k, value in enumerate(shown):
        colour = colour_of(value)
        shades = (RED, faded(GREY, 0.04), BLUE)  # for a value that has a sign
        if value.is_gate:
            shades = (faded(colour, 0.06), faded(colour, 0.53), colour)
        stops += [[(k + part) / len(shown), shade] for part, shade in zip((0, 0.5, 1), shades)]
    return stops


def _colour_bar(stretches: np.ndarray, lowest: np.ndarray, largest: np.ndarray) -> dict[str, Any]:
    ends = [f"{end + 0:.2g}".replace("-", "−") for end in (*lowest, *largest)]
    places = np.concatenate([stretches + 0.18, stretches + 0.82])
    size = {"thickness": 8, "outlinewidth": 0, "xpad": 2, "ypad": 0, "x": 1}
    return size | {"tickvals": places, "ticktext": ends}


def _outline(rows: Sequence[int], steps: np.ndarray, step: int | None) -> dict[str, Any]:
    left, right = (step - 0.5, step + 0.5) if step else (steps[0] - 0.5, steps[-1] + 0.5)
    x = [left, right, right, left, left, None] * len(rows)
    y = [v for r in rows for v in (r - 0.5, r - 0.5, r + 0.5, r + 0.5, r - 0.5, None)]
    return {
        "type": "scatter",
        "mode": "lines",
        "x": x,
        "y": y,
        "line": {"width": 1.5},
        "hoverinfo": "skip",
    }
