"""A sentence on what the picked timestep does to the load, or to its gradient."""

from typing import Any

from gatelab.engine.cells.values import HIDDEN, Role
from gatelab.engine.messages import _
from gatelab.engine.recurrent.gradients import LayerGradients
from gatelab.ui.charts.loads import flow_of, keep_gate, significant
from gatelab.ui.charts.style import BLUE, CRIMSON, GREEN, colour_of, signed
from gatelab.ui.live.html import Html, coloured, join, tag
from gatelab.ui.panels.equations import step_name
from gatelab.ui.panels.inspection import Inspection

MARK = "\x00"  # where the parts that are HTML go, once the sentence is translated


def forward_sentence(inspection: Inspection) -> Html:
    layer, t = inspection.layer, inspection.step - 1
    before, kept, after = (float(values[t]) for values in flow_of(layer, inspection.unit))
    parts = {"keep": _gate(inspection, "keep"), "write": _gate(inspection, "write")}
    parts |= {
        "after": coloured(signed(after), BLUE),
        "added": coloured(signed(after - kept), GREEN),
    }
    said = {"before": signed(before), "share": _share(inspection), **_marks(parts)}
    if parts["keep"] and parts["write"]:
        sentence = _(
            "The belt brings {before}. The {keep} keeps {share:.0%} of it and the {write} "
            "adds {added}, so {after} travels on.",
            **said,
        )
    elif parts["keep"]:
        sentence = _(
            "The belt brings {before}. The {keep} keeps {share:.0%} of it and the candidate "
            "adds {added}, so {after} travels on.",
            **said,
        )
    else:
        sentence = _(
            "The belt brings {before}. No gate keeps any of it: the cell works out a new load "
            "from it and the input, and {after} travels on.",
            **said,
        )
    return _filled(inspection, sentence, parts)


def backward_sentence(inspection: Inspection, gradients: LayerGradients) -> Html:
    place = inspection.step - 1, inspection.unit - 1
    whole = coloured(significant(gradients.on_belt[place]), CRIMSON)
    parts = {"keep": _gate(inspection, "keep"), "whole": whole}
    said = {
        "along": significant(gradients.along_belt[place]),
        "joined": significant(gradients.joined[place]),
        "share": _share(inspection),
        **_marks(parts),
    }
    if inspection.step - (gradients.values.direction == "forward") in gradients.cuts:
        sentence = _(
            "The gradient is {whole}, and truncation lets none of it go further back.", **said
        )
    elif not parts["keep"]:
        sentence = _(
            "The gradient is {whole}. No gate carries it along the belt: to go further back, it "
            "must pass through the weights, which shrink or swell it at every timestep.",
            **said,
        )
    elif inspection.layer.cell.about.belt == HIDDEN:
        sentence = _(
            "{along} comes back along the belt and {joined} joins through the weights, so the "
            "gradient is {whole}. The {keep} passes {share:.0%} of it further back.",
            **said,
        )
    else:
        sentence = _(
            "{along} comes back along the belt and {joined} joins through h, so the "
            "gradient is {whole}. The {keep} passes {share:.0%} of it further back.",
            **said,
        )
    return _filled(inspection, sentence, parts)


def _gate(inspection: Inspection, role: Role) -> Html | None:
    about = inspection.layer.cell.about
    gate = about.values.get(about.with_role(role) or "")
    return gate and coloured(_(gate.name) or gate.symbol, colour_of(gate))


def _share(inspection: Inspection) -> float:
    gate = keep_gate(inspection.layer)
    place = inspection.step - 1, inspection.unit - 1
    return getattr(inspection.layer, gate.symbol)[place] if gate else 0


def _marks(parts: dict[str, Any]) -> dict[str, str]:
    return {name: f"{MARK}{name}{MARK}" for name in parts}


def _filled(inspection: Inspection, sentence: str, parts: dict[str, Any]) -> Html:
    pieces = [parts[piece] if k % 2 else piece for k, piece in enumerate(sentence.split(MARK))]
    return join(tag("b", step_name(inspection)), " ", pieces)
