"""What goes into and comes out of each shape of network."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from gatelab.engine.learning import Array
from gatelab.engine.messages import _, shorten
from gatelab.engine.tasks.melody import PITCHES, Note
from gatelab.ui.charts.style import (
    BLUE,
    CLEAR,
    FIXED,
    GREEN,
    GREY,
    ROLE_COLOURS,
    Figure,
    band,
    faded,
    figure,
    labels,
    plain,
    ticks,
    tinted,
    titled,
)

CANDIDATES = 3


def candidates_chart(
    answers: Array,  # steps x V probabilities
    names: Sequence[str],
    heads: Sequence[str],
    chosen: Sequence[int],
    marked: int | None = None,
) -> Figure:
    """The likeliest few answers at each step. The chosen one is green; `marked` counts from 1."""
    order = np.argsort(-answers, axis=1, kind="stable")[:, :CANDIDATES]
    for ranked, choice in zip(order, chosen):
        if choice not in ranked:  # a draw by lot can fall on any of them
            ranked[-1] = choice
    step, rank = np.indices(order.shape).reshape(2, -1)
    chances = np.nan_to_num(answers[step, order.ravel()]).tolist()
    taken = (order == np.array(chosen)[:, None]).ravel().tolist()
    texts = [
        f"{plain(shorten(names[k], 14))}<br>{p:.0%}"
        for k, p in zip(order.ravel().tolist(), chances)
    ]
    fills = [faded(GREEN if t else GREY, round(0.07 + 0.35 * p, 2)) for t, p in zip(taken, chances)]
    rows = [(heads[t], names[k], p) for t, k, p in zip(step, order.ravel().tolist(), chances)]
    edges = {"color": GREEN, "width": [1.5 * t for t in taken]}
    boxes: dict[str, Any] = {
        "type": "bar",
        "x": step + 1,
        "base": rank - 0.45,
        "y": [0.9] * len(step),
    }
    boxes |= {"width": 0.9, "marker": {"color": fills, "line": edges, "cornerradius": 4}}
    return figure(
        [boxes, labels(step + 1, rank, texts)],
        (2, 2, 20, 2),
        xaxis={"side": "top", "range": [0.5, len(heads) + 0.5], "tickangle": 0}
        | ticks([shorten(head, 14) for head in heads])
        | FIXED,
        yaxis={"range": [order.shape[1] - 0.5, -0.55], "visible": False, "fixedrange": True},
        shapes=[band(marked - 0.5, marked + 0.5)] if marked else [],
        barmode="overlay",
        hovermode=False,
        meta={"table": {"head": [_("timestep"), _("answer"), _("probability")], "rows": rows}},
    )


def vector_chart(states: Sequence[tuple[str, str, Array]]) -> Figure:
    """A row of bars for each state, given as its title, its colour and its number for each unit."""
    bars = []
    for k, (title, colour, values) in enumerate(states):
        values = np.nan_to_num(values)
        reach = 0.46 * values / max(np.abs(values).max(), 1)  # a state may pass 1
        bars.append(
            {"type": "bar", "x0": 1, "y": reach, "base": -k, "customdata": values, "name": title}
            | {"marker": {"color": colour}, "hovertemplate": "%{x}: %{customdata:+.2f}"}
        )
    titles = [tinted(title, colour) for title, colour, _values in states]
    return figure(
        bars,
        (10, 4, 4, 20),
        axes=(_("unit"), _("value")),
        meta={"values": "customdata"},
        xaxis={"nticks": 5, "tickformat": "d", **FIXED},
        yaxis={"range": [0.5 - len(states), 0.5], "tickvals": -np.arange(len(states))}
        | {"ticktext": titles, "automargin": True, "zeroline": False, "fixedrange": True},
        barmode="overlay",
    )


def directions_chart(
    states: Sequence[tuple[str, Array]], tokens: Sequence[str], marked: int | None = None
) -> Figure:
    """Each direction's h, steps x units, as a heat map of units by time."""
    T, H = states[0][1].shape
    gap = max(1, H // 5)
    rows = [part for _name, h in states for part in (h.T, np.full((gap, T), np.nan))][:-1]
    heat = {"type": "heatmap", "z": np.concatenate(rows).astype(float).round(3), "x0": 1}
    heat |= {"zmin": -1, "zmax": 1, "showscale": False, "hoverongaps": False, "xgap": 1}
    colour = ROLE_COLOURS["output"]
    heat["colorscale"] = [[0, GREY], [0.5, faded(colour, 0.06)], [1, colour]]
    heat["hovertemplate"] = "h = %{z}<extra></extra>"
    frame = band(marked - 0.5, marked + 0.5) if marked else {}
    return figure(
        [heat],
        (10, 2, 20, 2),
        axes=(_("timestep"), _("unit")),
        xaxis={"side": "top", "automargin": "top", **(ticks(tokens) if T <= 12 else {}), **FIXED},
        yaxis={"autorange": "reversed", "automargin": True, **FIXED}
        | {"tickvals": [k * (H + gap) + (H - 1) / 2 for k in range(len(states))]}
        | {"ticktext": [name for name, _h in states]},
        shapes=[frame | {"fillcolor": CLEAR, "layer": "above", "line": {"width": 2, "color": GREY}}]
        if marked
        else [],
    )


def length_chart(scores: Mapping[int, float]) -> Figure:
    bars = {"type": "bar", "x": list(scores), "y": list(scores.values()), "marker": {"color": BLUE}}
    return figure(
        [bars | {"hovertemplate": "%{x}: %{y:.1%}<extra></extra>"}],
        (42, 4, 8, 36),
        axes=(_("length of the input"), _("exact answers")),
        xaxis=titled(_("length of the input"), 2) | {"tickformat": "d"},
        yaxis={"range": [0, 1.02], "tickformat": ".0%", "dtick": 0.5, "fixedrange": True},
    )


def piano_roll(notes: Sequence[Note]) -> Figure:
    bars: dict[str, Any] = {"type": "bar", "orientation": "h", "width": 1.3, "hoverinfo": "text"}
    bars |= {
        "base": [note.start + 0.55 for note in notes],
        "x": [note.beats - 0.1 for note in notes],
        "y": [PITCHES[note.name] for note in notes],
        "hovertext": [note.name for note in notes],
        "marker": {"color": GREEN, "cornerradius": 3},
    }
    rows = [(note.start + 1, note.name, note.beats) for note in notes]
    named = {PITCHES[name]: name for name in ("C4", "E4", "G4", "C5")}
    return figure(
        [bars],
        (30, 4, 2, 20),
        axes=(_("beat"), _("note")),
        meta={"table": {"head": [_("beat"), _("note"), _("length")], "rows": rows}},
        xaxis={"rangemode": "tozero", "nticks": 9, **FIXED},
        yaxis={"range": [min(PITCHES.values()) - 1, max(PITCHES.values()) + 1], "fixedrange": True}
        | {"tickvals": list(named), "ticktext": list(named.values())},
        barmode="overlay",
    )
