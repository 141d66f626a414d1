"""Names for runs that are compared: each is called by the settings that set it apart."""

from collections.abc import Sequence
from typing import Any

from gatelab.engine.messages import _, shorten


def differences(entered: Sequence[Any]) -> list[str]:
    return [name for name, value in entered[0] if any(getattr(s, name) != value for s in entered)]


def title_of(settings: Any, name: str) -> str:
    """What the setting's control is called."""
    return _(type(settings).model_fields[name].title)


def described(settings: Any, names: Sequence[str]) -> str:
    """Such as "GRU, Learning rate 0.1"."""
    return ", ".join(
        settings.cell.upper()
        if name == "cell"
        else f"{title_of(settings, name)} {_value(getattr(settings, name))}"
        for name in names
    )


def pair_of_names(pinned: Any, present: Any) -> tuple[str, str]:
    """From two runs' settings. With equal ones, the runs differ in their file or their update."""
    names = differences([pinned, present])
    old, new = described(pinned, names), described(present, names)
    return (old, new) if old != new else (_("the pinned run"), _("this run"))


def _value(value: Any) -> str:
    if value is None:
        return _("automatic")
    if isinstance(value, bool):
        return _("on") if value else _("off")
    return f"{value:g}" if isinstance(value, float) else shorten(str(value), 20)
