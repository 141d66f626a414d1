"""An upload's first rows, with a drop-down for each part that a column can play."""

import csv
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from gatelab.engine import preview as looks
from gatelab.engine.messages import N_, GatelabError, _, shorten
from gatelab.engine.preview import Look, Preview, columns_setting, preview
from gatelab.ui.charts.series import series_chart
from gatelab.ui.live.html import table, tag
from gatelab.ui.session import PageState, no_markdown, session
from gatelab.ui.widgets import keep_in_step

OF_A_FILE = ("columns", "encoding")  # settings that take the place of the shipped data's
TEXT = (N_("Text"),)
# For each preset: how it reads a file, and the parts that columns play. Any other reads a text.
FORMS: dict[str, tuple[Look, Sequence[str]]] = {
    "sentiment": (looks.labelled, (N_("Text"), N_("Label"))),
    "pairs": (looks.pairs, (N_("Input"), N_("Output"))),
    "forecast": (looks.series, ()),
    "names": (looks.names, TEXT),
    "shakespeare": (looks.lines, TEXT),
}


def file_preview(state: PageState) -> None:
    look, parts = FORMS.get(state.choice.preset, (looks.text, TEXT))
    found = _look_once(state, look)
    if found is None or not found.account.offered:
        return
    title = _("Your file: {name}", name=found.account.file)
    with st.expander(no_markdown(title), expanded=True):
        chooser = Chooser(state, found)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if parts:
                chooser.text_columns(parts)
            else:
                chooser.series_columns()
            if found.asks:
                st.button(_("Use these columns"), type="primary", on_click=chooser.apply)
        if found.asks:
            st.caption(_("Check these and press the button. The run below is the earlier one."))
        rows, plot = st.columns(2) if found.values else (st.container(), None)
        rows.html(_first_rows(found))
        if plot:
            figure = series_chart(np.array(found.values), found.times, len(found.values))
            plot.plotly_chart(figure, height=170, config={"staticPlot": True})


class Chooser:
    """Drop-downs whose values, in order, make up the `columns` setting."""

    def __init__(self, state: PageState, found: Preview) -> None:
        self.state, self.account = state, found.account
        self.items = next(csv.reader([state.choice.changes.get("columns") or ""]))
        self.prefixes: dict[str, str] = {}  # by each drop-down's key: what goes before its value

    def text_columns(self, parts: Sequence[str]) -> None:
        offered = self.account.offered
        guess = [*dict.fromkeys(self.account.columns + offered), offered[0]]
        for part, name in zip(parts, guess):
            self._drop_down(_(part), offered, name)

    def series_columns(self) -> None:
        account = self.account
        names = [name for name in account.columns if name in account.offered] or account.offered[
            -1:
        ]
        time = names.pop(0) if names[1:] and names[0] in account.time_columns else ""
        self._drop_down(_("Time"), ["", *account.time_columns], time)
        self._drop_down(_("Values to forecast"), account.offered, names[0])
        others = [name for name in account.offered if name not in (time, names[0])]
        others = [name for name in others if name not in account.groups]
        if others:
            inputs = [name for name in names if name in others]
            common = self._widget(inputs, "")
            st.multiselect(_("Further inputs"), others, placeholder=_("None"), **common)
        for name, values in account.groups.items():
            picked = next((value for value in values if f"{name}={value}" in self.items), values[0])
            self._drop_down(
                _("Which {column}?", column=no_markdown(name)), values, picked, f"{name}="
            )

    def apply(self) -> None:
        items: list[str] = []
        for key, prefix in self.prefixes.items():
            value = st.session_state[key]
            items += value if isinstance(value, list) else [prefix + value]
        self.state.change({"columns": columns_setting(items)})

    def _drop_down(self, label: str, options: list[str], value: str, prefix: str = "") -> None:
        def shown(option: str) -> str:
            if [option] == self.account.time_parts[:1] and option == value:
                option = " + ".join(self.account.time_parts)
            return shorten(option) if option or prefix else _("The order of the rows")

        st.selectbox(label, options, format_func=shown, **self._widget(value, prefix))

    def _widget(self, value: Any, prefix: str) -> dict[str, Any]:
        key = f"preview.{self.state.choice.preset}.{len(self.prefixes)}.{prefix}{type(value)}"
        self.prefixes[key] = prefix
        keep_in_step(key, value)
        return {"key": key, "on_change": self.apply}


def _look_once(state: PageState, look: Look) -> Preview | None:
    """The script runs at every click, and a file is read again only when something changed."""
    source = state.choice.data
    if source is None or not session().shows("columns"):
        return None
    try:
        settings = state.choice.settings()
        columns, encoding = settings.columns, settings.encoding
        asked = (look, source, columns, encoding)
        if st.session_state.get("preview", [None])[0] != asked:
            found = session().offload(
                lambda file: preview(look, replace(file, encoding=encoding), columns),
                source,
                key=asked,
            )
            st.session_state.preview = asked, found
    except GatelabError:  # the page says why when it prepares the run
        return None
    return st.session_state.preview[1]


def _first_rows(found: Preview) -> str:
    """The columns that are read stand out."""
    account = found.account
    read = [
        name in (*account.columns, *account.time_parts, *account.groups) for name in account.offered
    ]

    def cells(row: Sequence[str]) -> list[str]:
        return [tag("span", cell, cls=not used and "unread") for cell, used in zip(row, read)]

    return tag("div", table(cells(account.offered), map(cells, account.first_rows)), cls="preview")
