"""A Streamlit widget for any setting, from the bounds and help that the setting declares."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from gatelab.engine.cells import CELLS
from gatelab.engine.cells.own import offered
from gatelab.engine.messages import LANGUAGES, N_, _
from gatelab.engine.presets import Preset
from gatelab.ui.link import as_text

NAMES = {
    "sgd": "SGD",
    "adam": "Adam",
    "norm": N_("norm"),
    "entry": N_("entry"),
    "uniform": N_("uniform"),
    "normal": N_("0.1 × normal"),
    "random": N_("random"),
    "word": N_("words"),
    "char": N_("characters"),
    "morpheme": N_("morphemes"),
    "skipgram": N_("skip-gram"),
    "cbow": "CBOW",
    "counts": N_("counting"),
    "all": N_("all three texts"),
    "austen": N_("Austen's novels"),
    "shakespeare": N_("Shakespeare"),
    "dictionary": N_("a dictionary"),
    "toy": N_("toy text"),
    "sunspots": N_("sunspots"),
    "co2": "CO₂",
    **LANGUAGES,
}


def keep_in_step(key: str, value: Any) -> None:
    """The page's choice decides what a widget shows, also after a link, a load or a new preset."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value


def option_name(option: str | None) -> str:
    return _("automatic") if option is None else _(NAMES.get(option, option))


def cell_name(name: str) -> str:
    own = offered().cells
    return _(CELLS[name].title) if name in CELLS else own[name].cell.title if name in own else name


def setting_widget(
    preset: Preset, name: str, value: Any, key: str, on_change: Callable[[], None] | None
) -> None:
    kind = preset.kind
    field, kinds, choices = kind.model_fields[name], kind.kinds(name), kind.choices(name)
    label, optional = _(field.title or name), kind.is_optional(name)
    common: dict[str, Any] = {
        "key": key,
        "help": _(field.description or ""),
        "on_change": on_change,
    }
    bounds, extra = kind.bounds(name), field.json_schema_extra
    when_unset = _(str(extra["unset"])) if isinstance(extra, dict) else _("automatic")
    if name == "cell":
        keep_in_step(key, str(value))
        st.selectbox(label, dict.fromkeys([*choices, str(value)]), format_func=cell_name, **common)
    elif name == "corpus" or (choices and not bounds):
        options = [None] * optional + list(choices or preset.task.corpora)
        keep_in_step(key, value)
        st.selectbox(label, options, format_func=option_name, placeholder=when_unset, **common)
    elif kinds[0] is bool:
        keep_in_step(key, value)
        st.toggle(label, **common)
    elif bounds and isinstance(bounds[1], int):
        keep_in_step(key, value)
        unset: Any = None if optional else "min"
        st.number_input(label, *bounds, unset, 1, placeholder=when_unset, **common)
    else:  # rates span many powers of ten, so they are typed and not stepped
        keep_in_step(key, "" if value is None else as_text(value).removesuffix(".0"))
        st.text_input(label, placeholder=when_unset, **common)
