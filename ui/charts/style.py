"""What all charts share. A figure is a plain dict: `plotly.io.show(figure)` draws it."""

import re
from collections.abc import Sequence
from html import escape
from typing import Any
from unicodedata import east_asian_width

from gatelab.engine.cells.values import Role, Value
from gatelab.engine.messages import _

Figure = dict[str, Any]
Trace = dict[str, Any]  # Plotly's word for one line, one set of bars or one heat map of a figure
Point = tuple[float, float]

# One colour for each quantity, on every page. They differ in lightness as well as hue, so that
# colour-blind readers can tell them apart, and each is legible as text.
BLUE, RED, GREEN = "#0164d3", "#bf3f0d", "#0c7b4b"
GOLD, PURPLE, PINK, GREY = "#5f4a00", "#60258a", "#b82299", "#52565e"
CRIMSON = "#660833"  # gradients
INK, PAPER, SLATE = "#1c2430", "#ffffff", "#39424f"  # text, the page, and solid shapes
# No colour is legible on both white and black, so in the dark theme the browser draws its twin.
ON_DARK = {
    BLUE: "#3a9cfe",
    RED: "#fe9a5c",
    GREEN: "#1fab69",
    GOLD: "#f9d006",
    PURPLE: "#cfa2f9",
    PINK: "#f7c3de",
    GREY: "#8b95a7",
    CRIMSON: "#ff70b8",
    INK: "#fafafa",
    PAPER: "#171614",
    SLATE: "#566173",
}
ROLE_COLOURS: dict[Role, str] = {
    "memory": BLUE,
    "output": PINK,
    "keep": RED,
    "write": GREEN,
    "candidate": GOLD,
    "show": PURPLE,
    "reset": PURPLE,
    "inner": GREY,
}
SERIES = (BLUE, RED, GREEN, PURPLE, GOLD, PINK, GREY)
RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
CLEAR = "rgba(0,0,0,0)"
HIGHLIGHT = "rgba(240,200,60,0.2)"
LEGEND = {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"}
LEGEND |= {"bgcolor": CLEAR, "traceorder": "normal"}

# Parts of an axis
FIXED: dict[str, Any] = {"showgrid": False, "zeroline": False, "fixedrange": True}  # of a diagram
PERCENT: dict[str, Any] = {"tickformat": ".0%", "hoverformat": ".1%"}


def colour_of(value: Value) -> str:
    return ROLE_COLOURS[value.role]


def name_of(value: Value) -> str:
    return f"{_(value.name)} {value.symbol}"


def figure(
    data: Sequence[dict[str, Any]],
    margin: Sequence[int],
    axes: tuple[str, str] | None = None,
    **layout: Any,
) -> Figure:
    """`margin` is left, right, top, bottom. What has no colour takes the page's ink.

    `axes` names x and y where the page has no room for their titles. They are shown in full
    screen, in a saved picture and in the chart's table.
    """
    if axes:
        layout["meta"] = layout.get("meta", {}) | {"axes": axes}
    usual = {
        "margin": dict(zip("lrtb", margin)),
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "showlegend": "legend" in layout,
        "uirevision": 1,  # keeps the reader's zoom from frame to frame
    }
    return {"data": list(data), "layout": usual | layout}


def line(
    x: Any,
    y: Any,
    name: str,
    colour: str | None,
    width: float = 2,
    dash: str = "solid",
    **more: Any,
) -> dict[str, Any]:
    style = {"width": width, "dash": dash} | ({"color": colour} if colour else {})
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "name": name, "line": style, **more}


def labels(
    x: Any, y: Any, text: Any, colour: Any = None, position: Any = "middle center", **more: Any
) -> dict[str, Any]:
    """Text on a chart. A trace redraws much faster than annotations do."""
    return {
        "type": "scatter",
        "mode": "text",
        "x": x,
        "y": y,
        "text": text,
        "textposition": position,
        "textfont": {"color": colour} if colour else {},
        "cliponaxis": False,
        "hoverinfo": "skip",
        "showlegend": False,
        **more,
    }


def titled(text: str, standoff: int = 4) -> dict[str, Any]:
    """The part of an axis that names it."""
    return {"title": {"text": text, "standoff": standoff}}


def band(x0: float, x1: float) -> dict[str, Any]:
    """A shape that marks the picked stretch of the x axis."""
    box = {"x0": x0, "x1": x1, "y0": 0, "y1": 1, "yref": "paper", "line": {"width": 0}}
    return {"type": "rect", "fillcolor": HIGHLIGHT, "layer": "below", **box}


def picks_along_x(key: str, picked: int | None, most: int) -> dict[str, Any]:
    """A figure's `meta`: a click sets the view's `key`, and the arrow keys go on from `picked`."""
    return {"pick": {"x": key}, "picked": {key: picked}, "most": {key: most}}


def window(step: int, count: int, most: int) -> range:
    """At most `most` of `count` timesteps, with `step` as near their middle as the ends allow."""
    first = max(min(step - most // 2, count - most + 1), 1)
    return range(first, min(first + most, count + 1))


def ticks(texts: Sequence[str], first: int = 1) -> dict[str, Any]:
    """Axis labels at numeric places: on a category axis, a repeated word would merge two."""
    return {
        "tickvals": list(range(first, first + len(texts))),
        "ticktext": [plain(t) for t in texts],
    }


def plain(text: str) -> str:
    """Plotly reads tags, so the token <s> would vanish; so would a lone space or line break."""
    return {" ": "␣", "\n": "↵"}.get(text) or escape(text, quote=False)


def is_wide(letter: str) -> bool:
    """A Korean, Chinese or Japanese letter takes the room of two Latin ones."""
    return east_asian_width(letter) in ("W", "F")


def two_decimals(value: float) -> str:
    """With a true minus sign, and never −0.00."""
    return f"{value:z.2f}".replace("-", "−")


def signed(value: float) -> str:
    return f"{value:+z.2f}".replace("+0.00", "0.00").replace("-", "−")


def with_powers_of_ten(number: str) -> str:
    """3e-09 as a textbook prints it: 3×10⁻⁹."""
    return re.sub(r"e([-+]\d+)", lambda power: "×10" + str(int(power[1])).translate(RAISED), number)


def tinted(text: str, colour: str) -> str:
    return f'<span style="color:{colour}">{text}</span>'


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"
