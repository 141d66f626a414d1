"""Forces as the view holds them: f=1@9:2/1,i=0 is gate=value@timestep:unit/layer, and so on."""

import re
from collections.abc import Sequence

from gatelab.engine.cells.forces import Force
from gatelab.engine.messages import GatelabError, _
from gatelab.engine.recurrent.reading import check_forces, parse_force
from gatelab.ui.live.scene import Scene


def chosen_forces(scene: Scene, steps: int) -> tuple[list[Force], list[str]]:
    """The forces, and why any cannot hold."""
    forces: list[Force] = []
    problems = []
    for text in filter(None, scene.text("forces").split(",")):
        parts = re.fullmatch(r"(.*?)(?::(\d{1,9}))?(?:/(\d{1,9}))?", text, re.DOTALL)
        assert parts
        try:
            force = parse_force(parts[1], *(int(n) if n else None for n in parts.groups()[1:]))
            check_forces([force], scene.network, steps)
            forces = adding(forces, [force])
        except GatelabError as error:  # it may have been made for another cell or sentence
            problems.append(_("A force is left out. {why}", why=error))
    return forces, problems


def forces_text(forces: Sequence[Force]) -> str | None:
    texts = [
        f"{force.gate}={force.value:g}"
        + f"@{force.step}" * bool(force.step)
        + f":{force.unit}" * bool(force.unit)
        + f"/{force.layer}" * bool(force.layer)
        for force in forces
    ]
    return ",".join(texts) or None


def adding(forces: Sequence[Force], new: Sequence[Force]) -> list[Force]:
    """The new forces go last, so that they win, and those that they overrule everywhere go."""
    return [old for old in forces if not any(covers(force, old) for force in new)] + list(new)


def covers(force: Force, other: Force) -> bool:
    """Whether `force` holds wherever `other` does."""
    return force.gate == other.gate and all(
        getattr(force, place) in (None, getattr(other, place))
        for place in ("step", "unit", "layer")
    )
