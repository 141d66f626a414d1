"""A waterfall of one unit's state along the sequence, with its gates aligned beneath."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from gatelab.engine.cells.values import Value
from gatelab.engine.learning import Array
from gatelab.engine.messages import _, shorten
from gatelab.engine.recurrent.reading import LayerTrace
from gatelab.ui.charts.loads import Flow, flow_of, state_of
from gatelab.ui.charts.style import (
    FIXED,
    GREEN,
    GREY,
    LEGEND,
    RED,
    Figure,
    band,
    colour_of,
    faded,
    figure,
    labels,
    line,
    name_of,
    picks_along_x,
    signed,
    ticks,
    tinted,
    two_decimals,
    window,
)

WINDOW = 16  # steps in view; a longer sequence slides along with the picked step
NUMBERED = 14  # with more steps than this, the state's numbers would collide
LEFT = 150
ROW_SHARE = 0.093  # of the height, for each row of bars


class Row(NamedTuple):
    """A line of bars under the belt."""

    name: str
    hint: str
    colour: str
    values: Array
    signed: bool = False


def waterfall_chart(
    layer: LayerTrace,
    tokens: Sequence[str],
    unit: int = 1,
    step: int | None = None,
    upto: int | None = None,
    answer: Row | None = None,
    beside: Sequence[tuple[str, Array]] = (),
) -> Figure:
    """`step` is marked; steps after `upto` are still hidden; `beside` lays other curves over it."""
    T, state, flow = len(tokens), state_of(layer), flow_of(layer, unit)
    in_view = np.array(window(step or 1, T, WINDOW))
    heading = 1 if layer.direction == "forward" else -1
    steps = in_view if upto is None else in_view[heading * in_view <= heading * upto]
    rows = [
        Row(
            name_of(value),
            _(value.hint),
            colour_of(value),
            getattr(layer, value.symbol)[:, unit - 1],
            not value.is_gate,
        )
        for value in layer.cell.about.shown
        if value != state
    ] + ([answer] if answer else [])
    shown = Flow(*(values[steps - 1] for values in flow))
    reach = np.concatenate([*flow, *(values for _name, values in beside)])
    low, high = min(float(reach.min()), -0.05), max(float(reach.max()), 0.05)
    data = [
        *_belt(shown, steps, heading, state),
        *(
            line(
                steps + 0.4 * heading, values[steps - 1], name, GREY, 2, "dot", mode="lines+markers"
            )
            for name, values in beside
        ),
        _numbers(shown, steps, heading, state, len(in_view) <= NUMBERED),
        *_rows(rows, steps),
    ]
    split = ROW_SHARE * len(rows)
    title = f"{name_of(state)}<br>{_('unit {unit}', unit=unit)}"
    return figure(
        data,
        (LEFT, 8, 24, 24),
        (_("timestep"), name_of(state)),
        xaxis={
            "range": [in_view[0] - 0.5, in_view[-1] + 0.75],
            **ticks(
                [shorten(tokens[t - 1], max(90 // len(in_view), 6)) for t in in_view.tolist()],
                int(in_view[0]),
            ),
            "showgrid": False,
            "zeroline": False,
            "automargin": "bottom",
            "anchor": "free",
            "position": 0,
        },
        yaxis={
            "domain": [split + 0.01, 1],
            "range": [low - 0.16 * (high - low), high + 0.16 * (high - low)],
            "nticks": 4,
            "fixedrange": True,
        },
        yaxis2=_row_axis(rows, split),
        annotations=[_side_title(tinted(title, colour_of(state)), (1 + split) / 2)],
        legend=LEGEND,
        shapes=[band(step - 0.5, step + 0.5)] if step else [],
        barmode="overlay",
        hovermode="closest",
        meta=picks_along_x("step", step, T),
    )


def _belt(flow: Flow, steps: Array, heading: int, state: Value) -> list[dict[str, Any]]:
    """Within each step the state first loses what is forgotten, then gains what is written."""
    colour, quiet = colour_of(state), {"showlegend": False}
    x = (steps[:, None] + heading * np.array([-0.5, -0.24, 0, 0.24, 0.5]))[::heading].ravel()
    y = np.stack([flow.before, flow.before, flow.kept, flow.after, flow.after], 1)[
        ::heading
    ].ravel()
    bars = [
        {
            "type": "bar",
            "name": name,
            "x": steps + shift * heading,
            "base": start,
            "y": end - start,
            "width": 0.2,
            "marker": {"color": ink, "opacity": 0.85},
            "hovertext": [
                _("The state changes by {change:+.3f}.", change=change)
                for change in (end - start).tolist()
            ],
            "hoverinfo": "text",
        }
        for name, ink, shift, start, end in (
            (_("forgotten"), RED, -0.12, flow.before, flow.kept),
            (_("added"), GREEN, 0.12, flow.kept, flow.after),
        )
    ]
    path = line(
        x, y, "", colour, 3.5, fill="tozeroy", fillcolor=faded(colour, 0.14), hoverinfo="skip"
    )
    arrows = {
        "type": "scatter",
        "mode": "markers",
        "x": steps + 0.42 * heading,
        "y": flow.after,
        "marker": {
            "symbol": "triangle-right" if heading > 0 else "triangle-left",
            "size": 12,
            "color": colour,
        },
        "hovertemplate": state.symbol + " = %{y:+.3f}<extra></extra>",
    }
    return [*bars, path | quiet, arrows | quiet]


def _numbers(flow: Flow, steps: Array, heading: int, state: Value, each: bool) -> dict[str, Any]:
    """The state after each timestep."""
    marks = [
        (
            t + 0.36 * heading,
            value,
            signed(value),
            colour_of(state),
            "top center" if value >= 0 else "bottom center",
        )
        for t, value in zip(steps.tolist() if each else [], flow.after.tolist())
    ]
    x, y, text_, colours, positions = zip(*marks) if marks else [()] * 5
    # Unseen markers hold the text a little way off the line.
    return labels(
        x, y, text_, colours, positions, mode="markers+text", marker={"size": 8, "opacity": 0}
    )


def _rows(rows: Sequence[Row], steps: Array) -> list[dict[str, Any]]:
    if not rows:
        return []
    values = np.concatenate([row.values[steps - 1] for row in rows])
    has_sign = np.repeat([row.signed for row in rows], len(steps))
    colours = [row.colour for row in rows for _step in steps]
    x, y = np.tile(steps, len(rows)), np.repeat(np.arange(len(rows)), len(steps))
    bars = {"type": "bar", "orientation": "h", "yaxis": "y2", "y": y + 0.24, "width": 0.34}
    bars |= {"showlegend": False, "hoverinfo": "skip"}
    texts = [signed(v) if sign else two_decimals(v) for v, sign in zip(values.tolist(), has_sign)]
    return [
        bars
        | {"base": x - 0.42, "x": np.full(len(x), 0.84), "marker": {"color": faded(GREY, 0.18)}},
        bars
        | {
            "base": x - 0.42 * ~has_sign,  # a value that has a sign grows from the middle
            "x": np.clip(values, -1, 1) * np.where(has_sign, 0.42, 0.84),
            "marker": {"color": colours},
        },
        labels(x, y - 0.2, texts, colours, yaxis="y2"),
    ]


def _row_axis(rows: Sequence[Row], split: float) -> dict[str, Any]:
    texts = [tinted(f"{row.name}<br>{row.hint}", row.colour) for row in rows]
    return {
        "domain": [0, max(split, 0.001)],
        "range": [len(rows) - 0.5, -0.5],
        "tickvals": [k + 0.12 for k in range(len(rows))],
        "ticktext": texts,
        **FIXED,
    }


def _side_title(text: str, y: float) -> dict[str, Any]:
    place = {"x": 0, "y": y, "xref": "paper", "yref": "paper", "xshift": -34}
    return {"text": text, "showarrow": False, "xanchor": "right", "align": "right", **place}
