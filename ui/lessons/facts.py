"""What a lesson can measure on the learner's run, by name. docs/teaching.md lists them."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from gatelab.engine.cells import CELLS
from gatelab.engine.cells.values import HIDDEN
from gatelab.engine.learning import Array
from gatelab.engine.messages import GatelabError, _
from gatelab.engine.recurrent.gradients import LayerGradients, backpropagate
from gatelab.ui.charts.style import with_powers_of_ten
from gatelab.ui.lessons import word_facts
from gatelab.ui.live.scene import Scene
from gatelab.ui.navigation import page_of
from gatelab.ui.panels.answer import label_name
from gatelab.ui.panels.attention import Looking, looking
from gatelab.ui.panels.contestants import Contestant, contestants
from gatelab.ui.panels.gradients import reaches
from gatelab.ui.panels.inspection import Inspection, try_input, typed_input
from gatelab.ui.panels.story import sentence_inspection

Fact = Callable[[Scene], Any]
SYMBOLS = sorted({value.symbol for cell in CELLS.values() for value in cell.about.shown})


# A recurrent model on the view's input


def _inspection(scene: Scene) -> Inspection:
    opened = sentence_inspection if page_of(scene.run.preset.name) == "inside" else try_input
    return opened(scene, typed_input(scene)[0])


def _values(symbol: str, scene: Scene) -> tuple[Array, int, int]:
    """A gate or a state as steps x units, with the picked step and unit."""
    inspection = _inspection(scene)
    return getattr(inspection.layer, symbol), inspection.step - 1, inspection.unit - 1


def _here(symbol: str, scene: Scene) -> float:
    values, step, unit = _values(symbol, scene)
    return values[step, unit]


def _elsewhere(symbol: str, scene: Scene) -> float:
    values, step, unit = _values(symbol, scene)
    return np.median(np.delete(values[:, unit], step))


def _over_units(pick: Callable[[Array], float], symbol: str, scene: Scene) -> float:
    values, step, _unit = _values(symbol, scene)
    return pick(values[step])


def _last_answer(scene: Scene) -> Array:
    return _inspection(scene).reading.answers[-1]


def _answer(scene: Scene) -> str:
    output = _inspection(scene).reading.output
    if isinstance(output, dict):
        return label_name(scene, int(_last_answer(scene).argmax()))
    return output if isinstance(output, str) else f"{output:.4g}"


# The backward pass on that input, with the loss at its last timestep


def _gradients(scene: Scene) -> LayerGradients:
    inspection = _inspection(scene)
    network = scene.learner.network_at(scene.snapshot, np.float64)
    target = scene.choice("target", range(len(scene.task.labels)), inspection.truth)
    first = backpropagate(scene.task, network, inspection.reading.x, target, inspection.forces)
    return first.layers[inspection.place]


def _gradient_reach(scene: Scene) -> float:
    sizes = np.linalg.norm(_gradients(scene).on_belt, axis=1)
    return sizes[_inspection(scene).step - 1] / sizes[-1]


def _share(timestep: int, scene: Scene) -> float:
    """Of the gradient for the bias that the Backward view opens on."""
    gradients = _gradients(scene)
    about = gradients.values.cell.about
    shares = gradients.shares(f"b_{about.with_role('candidate') or about.sums[0]}")
    sizes = abs(shares[:, _inspection(scene).unit - 1])
    return sizes[timestep] / sizes.sum()


def _looking(scene: Scene) -> Looking:
    return looking(scene, typed_input(scene)[0])


def _looks_at(scene: Scene) -> int:
    free, _forced, output, _place = _looking(scene)
    assert free.attention is not None
    return int(free.attention[output - 1].argmax()) + 1


# A race


def _reach(contestant: Contestant) -> float:
    """The median seed's gradient for the first input, relative to the last input's."""
    return reaches([contestant], len(contestant.steps) - 1)[0].median[-1]


OF_A_CONTESTANT: dict[str, Callable[[Contestant], float]] = {
    "successes": lambda contestant: contestant.successes,
    "score": lambda contestant: np.median(contestant.scores),
    "parameters": lambda contestant: contestant.runs[0].learner.parameters,
    "reach": _reach,
}


def _of_contestant(name: str, number: int, scene: Scene) -> float:
    return OF_A_CONTESTANT[name](contestants(scene)[number - 1])


NUMBERS: dict[str, Fact] = {
    "score": lambda scene: scene.history[-1].score,
    "baseline": lambda scene: scene.task.baseline,
    "first_loss": lambda scene: scene.history[0].loss,
    "loss": lambda scene: scene.history[-1].loss,
    "held_out_loss": lambda scene: scene.history[-1].held_out_loss,
    "parameters": lambda scene: scene.learner.parameters,
    "inputs": lambda scene: len(_inspection(scene).reading.x),
    "outputs": lambda scene: len(_inspection(scene).reading.written[:-1]),
    "probability1": lambda scene: _last_answer(scene)[0],
    "probability2": lambda scene: _last_answer(scene)[1],
    "shown": lambda scene: abs(_here(HIDDEN, scene) / _here(scene.network.cell.about.belt, scene)),
    "looks_at": _looks_at,
    "look_changes": lambda scene: _looking(scene).reading.output != _looking(scene).free.output,
    "gradient_reach": _gradient_reach,
    "first_share": partial(_share, 0),
    "last_share": partial(_share, -1),
    **{symbol: partial(_here, symbol) for symbol in SYMBOLS},
    **{f"{symbol}_elsewhere": partial(_elsewhere, symbol) for symbol in SYMBOLS},
    **{f"{symbol}_lowest": partial(_over_units, np.min, symbol) for symbol in SYMBOLS},
    **{f"{symbol}_highest": partial(_over_units, np.max, symbol) for symbol in SYMBOLS},
    **{f"{symbol}_spread": partial(_over_units, np.ptp, symbol) for symbol in SYMBOLS},
    **{
        f"{name}{number}": partial(_of_contestant, name, number)
        for name in OF_A_CONTESTANT
        for number in (1, 2, 3)
    },
    **word_facts.NUMBERS,
}
WORDS: dict[str, Fact] = {
    "answer": _answer,
    "forced_answer": lambda scene: _looking(scene).reading.output,
    **word_facts.WORDS,
}
FACTS = NUMBERS | WORDS


class Number(float):
    def __format__(self, form: str) -> str:
        return with_powers_of_ten(super().__format__(form))


class Facts(dict[str, Any]):
    """Each is measured when it is first asked for."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene

    def __missing__(self, name: str) -> Any:
        scene, kind = self.scene, str if name in WORDS else Number
        where = scene.place, scene.at_end, *scene.view.items(), *(r.settings for r in scene.runs)
        try:
            return scene.remember((name, where), lambda: kind(FACTS[name](scene)))
        except (AttributeError, AssertionError, LookupError, TypeError, ValueError):
            raise GatelabError(
                _("The lesson asks for “{name}”, which this run does not have.", name=name)
            ) from None
