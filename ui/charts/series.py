"""A series, and its forecast beside the baseline."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gatelab.engine.learning import Array
from gatelab.engine.messages import _, shorten
from gatelab.ui.charts.style import BLUE, GREY, LEGEND, Figure, band, figure, line, plain

MOST_STRETCHES = 600  # of the whole series, each drawn from its lowest to its highest value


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
        xaxis=_time_axis(places, times),
        yaxis={"nticks": 3, "fixedrange": True},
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
            line(
                places, true, _("true value"), None, 1.5, mode="lines+markers", marker={"size": 4}
            ),
            line(places, forecast, _("forecast"), BLUE, 2.5),
        ],
        (52, 12, 22, 22),
        xaxis=_time_axis(places, times),
        yaxis={"hoverformat": ".5~g"},
        legend=LEGEND,
        hovermode="x",
    )


def _time_axis(places: Array, times: Sequence[str]) -> dict[str, Any]:
    """Times as the file writes them, or the values' numbers where it has none."""
    marked = np.unique(places[(np.linspace(0.08, 0.92, 5) * len(places)).astype(int)]).tolist()
    names = [plain(shorten(times[place], 19)) or f"{place + 1:,}" for place in marked]
    return {"tickvals": marked, "ticktext": names, "showgrid": False, "zeroline": False}
