"""HTML from Python. Any string that did not come from `tag` is escaped, so text stays text."""

from collections.abc import Iterable, Sequence
from typing import Any

from markupsafe import Markup, escape

from gatelab.ui.charts.style import BLUE, ON_DARK, RED, faded
from gatelab.ui.live.terms import explained

Html = Markup  # safe to put in a page


def join(*children: Any) -> Html:
    """Children may be text, Html, None, or lists of these."""
    return Html("".join(map(_markup, children)))


def tag(element: str, /, *children: Any, **attributes: Any) -> Html:
    """`cls` stands for class and data_x for data-x. None and False leave an attribute out."""
    opening = element + "".join(
        f' {"class" if name == "cls" else name.replace("_", "-")}="{escape(str(value))}"'
        for name, value in attributes.items()
        if value is not None and value is not False
    )
    return Html(
        f"<{opening}>" if element == "input" else f"<{opening}>{join(*children)}</{element}>"
    )


def row(*children: Any, widths: Sequence[float] = ()) -> Html:
    """Side by side, and one under another on a narrow screen."""
    cells = [
        tag("div", child, style=f"flex-grow:{widths[k] if widths else 1}")
        for k, child in enumerate(children)
        if child
    ]
    return tag("div", cells, cls="row")


def bar(*children: Any) -> Html:
    """A line of controls or of short texts."""
    return tag("div", *children, cls="bar")


def card(title: str, *children: Any) -> Html:
    return tag("section", tag("h2", _prose(title)), *children, cls="card")


def strip(*children: Any) -> Html:
    """The tinted box for the thing that is picked."""
    return tag("div", *children, cls="strip")


def note(*children: Any) -> Html:
    return tag("p", _prose(children), cls="note")


def say(*children: Any) -> Html:
    return tag("p", _prose(children))


def warning(message: object) -> Html:
    return tag("p", str(message), cls="warning", role="alert")


def coloured(text: Any, colour: str | None) -> Html:
    return tag("b", text, style=colour and f"color:{themed(colour)}")


def themed(colour: str) -> str:
    """One of the charts' colours for a style attribute, with its twin for the dark theme."""
    return f"light-dark({colour},{ON_DARK.get(colour, colour)})"


def shaded(text: str, value: float, hint: str | None = None) -> Html:
    """Text on blue for a value down to -1, and on orange for one up to 1."""
    style = f"background:{faded(RED if value > 0 else BLUE, round(0.55 * min(abs(value), 1), 2))}"
    return tag("span", text, cls="shaded", style=style, title=hint)


def table(header: Sequence[Any], rows: Iterable[Sequence[Any]]) -> Html:
    head = tag("thead", tag("tr", [tag("th", cell) for cell in header]))
    body = tag("tbody", [tag("tr", [tag("td", cell) for cell in cells]) for cells in rows])
    return tag("div", tag("table", head, body), cls="table")


def _prose(child: Any) -> Any:
    """In plain text, the field's terms explain themselves."""
    if isinstance(child, list | tuple):
        return [_prose(each) for each in child]
    return explained(child) if type(child) is str else child


def _markup(child: Any) -> str:
    if isinstance(child, list | tuple):
        return join(*child)
    return "" if child is None or child is False else escape(child)
