"""How the timesteps add up to one weight's gradient."""

from collections.abc import Sequence

import numpy as np

from gatelab.engine.learning import Array
from gatelab.engine.messages import _, shorten
from gatelab.ui.charts.loads import significant
from gatelab.ui.charts.style import (
    CRIMSON,
    GREY,
    SLATE,
    Figure,
    band,
    figure,
    line,
    picks_along_x,
    ticks,
    titled,
)

MOST_NAMED = 12  # timesteps


def shares_chart(shares: Array, tokens: Sequence[str], step: int) -> Figure:
    """Each bar begins where the one before ended, and the last bar is the sum."""
    T, running = len(shares), np.cumsum(shares)
    x, heights = np.arange(1, T + 2), np.append(shares, running[-1])
    texts = [significant(height) for height in heights.tolist()]
    bars = {
        "type": "bar",
        "name": _("share of the gradient"),
        "x": x,
        "y": heights,
        "base": np.append(running - shares, 0),
        "marker": {"color": [CRIMSON] * T + [SLATE]},
        "hovertext": texts,
        "hoverinfo": "text",
    }
    gaps = np.stack([x[:-1] + 0.4, x[1:] - 0.4, np.full(T, np.nan)], axis=1).ravel()
    links = line(gaps, np.repeat(running, 3), "", GREY, 1, hoverinfo="skip")
    named = ticks([*(shorten(token, 8) for token in tokens), _("total")])
    return figure(
        [links, bars],
        (70, 8, 6, 40),
        xaxis={"showgrid": False, "fixedrange": True}
        | titled(_("timestep"))
        | (named if T <= MOST_NAMED else {}),
        yaxis={"nticks": 4, "exponentformat": "power"} | titled(_("gradient")),
        shapes=[band(step - 0.5, step + 0.5)],
        meta=picks_along_x("step", step, T),
    )
