"""Where a decoder looks, and what that does for long inputs."""

from collections.abc import Mapping, Sequence

from gatelab.engine.learning import Array
from gatelab.engine.messages import _, shorten
from gatelab.ui.charts.style import (
    BLUE,
    FIXED,
    GREY,
    LEGEND,
    PURPLE,
    Figure,
    faded,
    figure,
    line,
    picks_along_x,
    ticks,
    titled,
)

ATTENTION_COLOUR = PURPLE


def alignment_chart(
    weights: Array, inputs: Sequence[str], outputs: Sequence[str], output: int | None = None
) -> Figure:
    """`weights` is outputs x inputs. A column for each output, and the picked one is outlined."""
    heat = {
        "type": "heatmap",
        "z": weights.T.astype(float).round(3),
        "x0": 1,
        "y0": 1,
        "zmin": 0,
        "zmax": 1,
        "xgap": 1,
        "ygap": 1,
        "colorscale": [[0, faded(ATTENTION_COLOUR, 0.05)], [1, ATTENTION_COLOUR]],
        "colorbar": {"thickness": 10, "tickformat": ".0%", "dtick": 0.5, "outlinewidth": 0},
        "hovertemplate": "%{z:.0%}<extra></extra>",
    }
    data, bottom = [heat], len(inputs) + 0.5
    if output:
        x = [output + side for side in (-0.5, 0.5, 0.5, -0.5, -0.5)]
        data.append(line(x, [0.5, 0.5, bottom, bottom, 0.5], "", None, hoverinfo="skip"))
    bare = FIXED | {"automargin": True}
    return figure(
        data,
        (8, 8, 8, 4),
        xaxis=bare | _named(outputs) | titled(_("what it writes")) | {"side": "top"},
        yaxis=bare | _named(inputs) | titled(_("the input"), 12) | {"range": [bottom + 0.1, 0.4]},
        meta=picks_along_x("output", output, len(outputs)),
    )


def with_and_without_chart(scores: Mapping[bool, Mapping[int, float]]) -> Figure:
    """The score at each length of input, under whether the model has attention."""
    looks = {
        True: (_("with attention"), BLUE, "solid"),
        False: (_("without attention"), GREY, "dash"),
    }
    curves = [
        line(list(scores[has]), list(scores[has].values()), name, colour, 3, dash)
        | {"mode": "lines+markers"}
        for has, (name, colour, dash) in looks.items()
        if has in scores
    ]
    return figure(
        curves,
        (60, 8, 26, 40),
        xaxis=titled(_("length of the input")) | {"tickformat": "d"},
        yaxis=titled(_("exact answers"))
        | {"range": [-0.03, 1.05], "tickformat": ".0%", "dtick": 0.5},
        legend=LEGEND,
        hovermode="x",
    )


def _named(tokens: Sequence[str]) -> dict[str, object]:
    return ticks([shorten(token, 10) for token in tokens]) | {"tickangle": "auto"}
