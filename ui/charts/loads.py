"""What rides the belt: one unit's state on the way forward, and its gradient on the way back."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gatelab.engine.cells.values import Value
from gatelab.engine.learning import Array
from gatelab.engine.messages import N_, _
from gatelab.engine.recurrent.gradients import LayerGradients
from gatelab.engine.recurrent.reading import LayerTrace
from gatelab.ui.charts.style import (
    BLUE,
    CRIMSON,
    GREEN,
    ROLE_COLOURS,
    colour_of,
    faded,
    name_of,
    signed,
    tinted,
    with_powers_of_ten,
)


class Flow(NamedTuple):
    """One unit's state at each timestep: as it arrives, after the forgetting, after the writing."""

    before: Array
    kept: Array
    after: Array


class Notes(NamedTuple):
    """What is written over a cell."""

    full: Sequence[str] = ()  # a line for each junction
    brief: str = ""


class Loads(NamedTuple):
    """A crate for each timestep. Part of it came along the belt, and the rest joined it there."""

    whole: Array
    carried: Array
    texts: Sequence[str]  # on the crates
    notes: Sequence[Notes]
    title: str
    parts: tuple[str, str]  # the names of the two parts
    colours: tuple[str, str]
    is_gradient: bool = False

    @property
    def h_colour(self) -> str:
        return self.colours[0] if self.is_gradient else ROLE_COLOURS["output"]


def state_of(layer: LayerTrace) -> Value:
    """The value that rides the belt."""
    return layer.cell.about.values[layer.cell.about.belt]


def keep_gate(layer: LayerTrace) -> Value | None:
    return layer.cell.about.values.get(layer.cell.about.with_role("keep") or "")


def flow_of(layer: LayerTrace, unit: int) -> Flow:
    state, gate = layer.cell.about.belt, keep_gate(layer)
    before, after = (getattr(layer, name)[:, unit - 1] for name in (f"{state}_prev", state))
    keep = getattr(layer, gate.symbol)[:, unit - 1] if gate else 0  # with no gate, nothing is kept
    return Flow(before, keep * before, after)


def forward_loads(layer: LayerTrace, unit: int) -> Loads:
    flow, gate = flow_of(layer, unit), keep_gate(layer)
    notes = [Notes([tinted(_("rewrites"), GREEN)])] * len(flow.after)
    if gate:
        notes = [
            _notes(gate, share, N_("keeps {share:.0%}"), _("adds {amount}", amount=signed(added)))
            for share, added in zip(_of_unit(layer, gate, unit), (flow.after - flow.kept).tolist())
        ]
    title = f"<b>{name_of(state_of(layer))}</b><br>{_('the memory')}"
    texts = [signed(value) for value in flow.after.tolist()]
    return Loads(flow.after, flow.kept, texts, notes, title, (_("kept"), _("added")), (BLUE, GREEN))


def backward_loads(layer: LayerTrace, gradients: LayerGradients, unit: int) -> Loads:
    whole, gate = gradients.on_belt[:, unit - 1], keep_gate(layer)
    notes = [Notes()] * len(whole)
    if gate:
        shares = _of_unit(layer, gate, unit)
        notes = [_notes(gate, share, N_("passes {share:.0%}")) for share in shares]
    return Loads(
        whole,
        gradients.along_belt[:, unit - 1],
        [significant(value) for value in whole.tolist()],
        notes,
        f"<b>{_('gradient')}</b><br>{_('of the loss, for {state}', state=state_of(layer).symbol)}",
        (_("passed back"), _("joined")),
        (CRIMSON, faded(CRIMSON, 0.4) if gate else CRIMSON),
        is_gradient=True,
    )


def significant(value: float) -> str:
    """Gradients span many powers of ten, so a small one keeps its first digit."""
    if value == 0 or 0.01 <= abs(value) < 1000 or not np.isfinite(value):
        return signed(value)
    if 0.001 <= abs(value) < 0.01:
        return f"{value:+.3f}".replace("-", "−")
    return with_powers_of_ten(f"{value:+.0e}").replace("-", "−")


def _notes(gate: Value, share: float, message: str, *adding: str) -> Notes:
    full = [tinted(_(message, share=share), colour_of(gate)), *(tinted(a, GREEN) for a in adding)]
    return Notes(full, tinted(f"{share:.0%}", colour_of(gate)))


def _of_unit(layer: LayerTrace, value: Value, unit: int) -> list[float]:
    return getattr(layer, value.symbol)[:, unit - 1].tolist()
