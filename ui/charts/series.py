"""A series, its forecasts of the held-out values, and its forecast past the end."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gatelab.engine.learning import Array
from gatelab.engine.messages import _, shorten
from gatelab.engine.tasks.outlook import BAND, Outlook
from gatelab.ui.charts.style import BLUE, GREY, LEGEND, Figure, band, faded, figure, line, plain

MOST_STRETCHES = 600  # of the whole series, each drawn from its lowest to its highest value
# Plotly would write 20k, and 1.9e+4 under the pointer.
NUMBERS = {"tickformat": ",.12~r", "hoverformat": ",.6~r", "automargin": True}
DOTS: dict[str, Any] = {"mode": "lines+markers", "marker": {"size": 4}}


def series_chart(values: Array, times: Sequence[str], first_held_out: int) -> Figure:
    """The whole series, with its held-out end marked."""
    places = np.arange(len(values))
    if len(values) > 2 * MOST_STRETCHES:
        starts = places[:: len(values) // MOST_STRETCHES]
        extremes = [pick.reduceat(values, starts) for pick in (np.fmin, np.fmax)]
        drawn = line(starts.repeat(2), np.stack(extremes, axis=1).ravel(), "", None, 1)
    else:
        drawn = line(places, values, "", None, 1.2)
    return figure(
        [drawn],
        (52, 12, 4, 22),
        (_("time"), _("value")),
        xaxis=_time_axis(places, times),
        yaxis=NUMBERS | {"nticks": 3, "fixedrange": True},
        shapes=[band(first_held_out - 0.5, len(values) - 0.5)],
        hovermode=False,
    )


def forecast_chart(
    places: Array, times: Sequence[str], true: Array, forecast: Array, last: Array
) -> Figure:
    """Held-out values, each with the model's forecast and the value before it."""
    return figure(
        [
            line(places, last, _("repeating the last value"), GREY, 1.5, "dot"),
            line(places, true, _("true value"), None, 1.5, **DOTS),
            line(places, forecast, _("forecast"), BLUE, 2.5),
        ],
        (52, 12, 22, 22),
        (_("time"), _("value")),
        xaxis=_time_axis(places, times),
        yaxis=NUMBERS,
        legend=LEGEND,
        hovermode="x",
    )


def outlook_chart(values: Array, times: Sequence[str], outlook: Outlook) -> Figure:
    """The end of a series, and what the model expects after it."""
    end, horizon = len(values), len(outlook.values)
    past, ahead = np.arange(max(end - max(3 * horizon, 30), 0), end), end + np.arange(horizon)
    joined = np.append(end - 1, ahead)  # the band opens from the last value
    low, high = (np.append(values[-1], edge) for edge in (outlook.low, outlook.high))
    name = _("{share:.0%} band", share=BAND)
    tint: dict[str, Any] = {"fill": "tonexty", "fillcolor": faded(BLUE, 0.2)}
    names = {place: times[place] for place in past.tolist()} | dict(enumerate(outlook.times, end))
    return figure(
        [
            line(joined, low, name, BLUE, 0, showlegend=False),
            line(joined, high, name, BLUE, 0, **tint),
            line(past, values[past], _("true value"), None, 1.5, **DOTS),
            line(ahead, outlook.values, _("forecast"), BLUE, 2.5, text=outlook.times, **DOTS),
        ],
        (52, 12, 22, 22),
        (_("time"), _("value")),
        xaxis=_time_axis(np.append(past, ahead), names),
        yaxis=NUMBERS,
        legend=LEGEND,
        hovermode="x",
    )


def _time_axis(places: Array, times: Sequence[str] | dict[int, str]) -> dict[str, Any]:
    """Times as the file writes them, or the values' numbers where it has none."""
    marked = np.unique(places[(np.linspace(0.08, 0.92, 4) * len(places)).astype(int)]).tolist()
    names = [plain(shorten(times[place], 19)) or f"{place + 1:,}" for place in marked]
    return {"tickvals": marked, "ticktext": names, "showgrid": False, "zeroline": False}
