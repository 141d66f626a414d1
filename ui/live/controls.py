"""Controls of the live panel. Each sets keys of the viewer's view; None clears a key."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import orjson

from gatelab.engine.messages import GatelabError
from gatelab.ui.live.html import Html, join, tag, warning
from gatelab.ui.live.scene import Scene

Panel = Callable[[Scene], Any]


def button(
    label: Any,
    sets: Mapping[str, Any],
    cls: str | None = None,
    hint: str | None = None,
    **more: Any,
) -> Html:
    return tag("button", label, data_set=_json(sets), cls=cls, title=hint, **more)


def play_button(label: str, frames: Sequence[Mapping[str, Any]], seconds: float) -> Html:
    """Applies one change after another, until the last or until another click."""
    return tag("button", label, data_play=_json(frames), data_seconds=seconds, cls="play")


def sound_button(label: str, hertz: Sequence[float], seconds: float = 0.3) -> Html:
    """Plays notes one after another; 0 is a rest."""
    return tag("button", label, data_notes=_json(hertz), data_seconds=seconds, cls="play")


def text_box(label: str, key: str, value: str, clears: Sequence[str] = ()) -> Html:
    box = _input("text", key, value, clears, spellcheck="false", autocomplete="off")
    return _labelled(label, box, "wide")


def number_box(
    label: str, key: str, value: int, low: int, high: int, clears: Sequence[str] = ()
) -> Html:
    return _labelled(label, _input("number", key, value, clears, min=low, max=high))


def slider(label: str, key: str, value: float, low: float, high: float, step: float = 1) -> Html:
    box = _input("range", key, value, (), min=low, max=high, step=step)
    return _labelled(label, join(box, tag("output", f"{value:g}")))


def select(
    label: str, key: str, value: Any, options: Mapping[Any, str], clears: Sequence[str] = ()
) -> Html:
    listed = [
        tag("option", text, value=_json(option), selected=option == value)
        for option, text in options.items()
    ]
    return _labelled(label, tag("select", listed, data_key=key, data_clears=" ".join(clears)))


def tabs(scene: Scene, panels: Mapping[str, tuple[str, Panel]], key: str = "tab") -> Html:
    """Only the open tab is computed. A report shows them all."""
    if scene.in_report:
        return join([(tag("h2", title), guarded(panel, scene)) for title, panel in panels.values()])
    chosen = scene.choice(key, list(panels))
    heads = [
        button(title, {key: name}, role="tab", aria_selected=str(name == chosen).lower())
        for name, (title, _panel) in panels.items()
    ]
    body = tag("div", guarded(panels[chosen][1], scene), role="tabpanel")
    return join(tag("div", heads, cls="tabs", role="tablist"), body)


def guarded(panel: Panel, scene: Scene) -> Any:
    """The panel, or what was wrong with the user's input."""
    try:
        return panel(scene)
    except GatelabError as error:
        return warning(error)


def _input(kind: str, key: str, value: Any, clears: Sequence[str], **more: Any) -> Html:
    return tag("input", type=kind, data_key=key, data_clears=" ".join(clears), **more, value=value)


def _labelled(label: str, control: Html, cls: str = "") -> Html:
    return tag("label", tag("span", label), control, cls=f"control {cls}")


def _json(value: Any) -> str:
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY).decode()
