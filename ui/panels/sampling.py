"""How a model that writes picks each symbol: the temperature, and the seed of the draw."""

from typing import NamedTuple

from gatelab.engine.messages import _
from gatelab.ui.live.controls import button, slider
from gatelab.ui.live.html import Html, join
from gatelab.ui.live.scene import Scene

HOTTEST = 3


class Sampling(NamedTuple):
    temperature: float
    seed: int


def sampling_in(scene: Scene, usual_temperature: float) -> Sampling:
    temperature = scene.real("temperature", 0, HOTTEST, usual_temperature)
    return Sampling(temperature, scene.number("draw", 0, 10**6))


def sampling_controls(sampling: Sampling) -> Html:
    temperature, seed = sampling
    if temperature:
        hint = _("Each symbol is picked at random, by its probability.")
    else:
        hint = _("At 0 the likeliest symbol is always taken, so the answer is always the same.")
    return join(
        slider(_("Temperature"), "temperature", temperature, 0, HOTTEST, 0.1),
        button(_("Draw again"), {"draw": seed + 1}, hint=hint, disabled=not temperature),
    )
