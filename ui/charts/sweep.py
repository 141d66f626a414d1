"""A sweep's scores: every seed as a dot, and their medians as lines."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import cycle
from statistics import median
from typing import Any

import plotly.io

from gatelab.engine.messages import _
from gatelab.engine.presets import PRESETS
from gatelab.engine.sweep import Row
from gatelab.ui.charts.style import GREY, SERIES, Figure, faded, figure, line, plain, ticks

MARKED: dict[str, Any] = {"mode": "lines+markers", "marker": {"symbol": "diamond", "size": 9}}


def sweep_page(rows: Sequence[Row], varied: Sequence[str]) -> str:
    """A page that opens offline."""
    config = {"displaylogo": False, "modeBarButtons": [["toImage", "resetScale2d"]]}
    return plotly.io.to_html(sweep_chart(rows, varied), config, default_height="95vh")


def sweep_chart(rows: Sequence[Row], varied: Sequence[str]) -> Figure:
    """The first of the varied settings runs along x. Each combination of the rest is a line."""
    preset, (across, *others) = PRESETS[rows[0]["preset"]], varied or ["preset"]
    values = list(dict.fromkeys(str(row.get(across)) for row in rows))
    places = {value: k for k, value in enumerate(values, 1)}
    placed = [row | {"x": places[str(row.get(across))]} for row in rows if row["score"] is not None]
    groups = defaultdict(list)
    for row in placed:
        groups[", ".join(f"{name}={row.get(name)}" for name in others)].append(row)
    traces = [line(*_medians(placed, "baseline"), _("baseline"), GREY, 1.5, "dot", **MARKED)]
    for (name, group), colour in zip(groups.items(), cycle(SERIES)):
        label = plain(name) or _("median")
        middle = line(*_medians(group, "score"), label, colour, legendgroup=label, **MARKED)
        traces += [_seeds(group, label, colour), middle]
    title = _(
        "{preset}: {scored:,} of {runs:,} runs have a score. Dots are seeds; × diverged.",
        preset=preset.name,
        scored=len(placed),
        runs=len(rows),
    )
    return figure(
        traces,
        (70, 20, 60, 60),
        title={"text": title},
        template="plotly_white",
        paper_bgcolor="white",
        legend={},
        xaxis=ticks(values) | {"title": {"text": across}, "range": [0.5, len(values) + 0.5]},
        yaxis={
            "title": {"text": _(preset.task.score_name)},
            "tickformat": ".1~%" if preset.task.is_share else "",
        },
    )


def _medians(rows: Sequence[Row], column: str) -> tuple[list[int], list[float]]:
    by_place = defaultdict(list)
    for row in sorted(rows, key=lambda row: row["x"]):
        by_place[row["x"]].append(row[column])
    return list(by_place), [median(values) for values in by_place.values()]


def _seeds(rows: Sequence[Row], name: str, colour: str) -> dict[str, Any]:
    symbols = ["x" if row["status"] == "diverged" else "circle" for row in rows]
    return {
        "type": "scatter",
        "mode": "markers",
        "x": [row["x"] for row in rows],
        "y": [row["score"] for row in rows],
        "text": [f"seed={row['seed']}" for row in rows],
        "marker": {"color": faded(colour, 0.45), "symbol": symbols, "size": 8},
        "name": name,
        "legendgroup": name,
        "showlegend": False,
    }
