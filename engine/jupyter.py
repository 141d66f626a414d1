"""The engine's way into a notebook. The drawing is left to gatelab.ui, loaded only when asked."""

import sys
from importlib import import_module
from typing import Any, ClassVar


def is_in_notebook() -> bool:
    """Jupyter, Colab and VS Code run a kernel. Scripts and IPython in a terminal do not."""
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def displays() -> Any:
    return import_module("gatelab.ui.jupyter")


class Displayed:
    """Draws itself when it ends a notebook's cell."""

    shown_by: ClassVar[str]  # a function in ui/jupyter.py

    def _ipython_display_(self) -> None:
        if not is_in_notebook():
            raise NotImplementedError  # IPython then prints the repr
        getattr(displays(), self.shown_by)(self)
