"""An inspection: the model at the viewer's place on one input, with a timestep and unit picked."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from gatelab.engine.cells.forces import Force
from gatelab.engine.learning import Array
from gatelab.engine.messages import GatelabError, _, shorten
from gatelab.engine.networks.network import Network
from gatelab.engine.networks.shapes import Reader
from gatelab.engine.recurrent.analysis import answers_so_far
from gatelab.engine.recurrent.reading import LayerTrace, Reading, checked_input, read
from gatelab.ui.choice import MAX_VIEW_TEXT
from gatelab.ui.live.controls import play_button, select, slider, text_box
from gatelab.ui.live.html import Html, join, warning
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.view_forces import chosen_forces, covers

PLAY_SECONDS = 1.6  # for each timestep: the load's ride, and a moment to read its sentence
MOST_PLAYED = 100  # timesteps
MOST_LISTED = 32  # units; from more, one is picked with a slider
MOST_REREAD = 120  # timesteps
SURELY_IN_VIEW = 5  # timesteps; more get a slider that scrolls the belt


@dataclass(frozen=True)
class Inspection:
    network: Network
    reading: Reading
    layers: list[LayerTrace]  # those to choose from
    layer: LayerTrace
    tokens: list[str]
    unit: int
    step: int
    upto: int | None  # while the belt is being played
    forces: Sequence[Force] = ()
    refusals: Sequence[str] = ()  # why some of the view's forces are left out
    shows_gradient: bool = False
    truth: int | None = None  # the right label at the last timestep, where the page knows it

    @cached_property
    def answers_so_far(self) -> Array | None:
        """None where a backward direction would have too much to reread, or forces to move."""
        assert isinstance(self.network, Reader)
        rereads = self.network.settings.bidirectional and self.network.plan.shape == "last"
        if rereads and (self.forces or len(self.reading.x) > MOST_REREAD):
            return None
        return answers_so_far(self.network, self.reading.x, self.forces)

    @property
    def place(self) -> int:
        """Of `layer` among `layers`."""
        return next(k for k, layer in enumerate(self.layers) if layer is self.layer)

    @property
    def is_decoder(self) -> bool:
        return _is_decoder(self.reading, self.place)

    @property
    def can_force(self) -> bool:
        """Where there is an encoder, forces act on it and not on the decoder."""
        return self.place < len(self.reading.layers)

    def force_here(self, gate: str, value: float, step: int) -> Force:
        """A force on one dial of the picture. It names a unit or a layer only among several."""
        settings = self.network.settings
        unit = self.unit if settings.hidden > 1 else None
        return Force(gate, value, step, unit, self.layer.layer if settings.layers > 1 else None)

    def is_forced(self, gate: str, step: int) -> bool:
        here = Force(gate, 0, step, self.unit, self.layer.layer)
        return self.can_force and any(covers(force, here) for force in self.forces)


def try_input(
    scene: Scene, given: str | Array, unit: int = 1, step: int | None = None
) -> Inspection:
    """`unit` and `step` are where it opens; by default on the last timestep."""
    task, x = scene.task, checked_input(scene.task, given)
    steps = task.train.y.longest if task.shape == "generate" else len(x)
    forces, refusals = chosen_forces(scene, steps)
    reading = read(task, scene.network, x, forces)
    layers = reading.layers + reading.decoder
    place = scene.number("layer", 0, len(layers) - 1)
    T, H = layers[place].h.shape
    step = scene.number("step", 1, T, step or T)
    return Inspection(
        scene.network,
        reading,
        layers,
        layers[place],
        # A decoder reads what it wrote at the timestep before.
        [_("⟨start⟩"), *reading.written[:-1]] if _is_decoder(reading, place) else reading.tokens,
        unit=scene.number("unit", 1, H, unit),
        step=step,
        upto=step if scene.text("upto") == str(step) else None,
        forces=forces,
        refusals=refusals,
        shows_gradient="backward" in (scene.text("tab"), scene.text("belt")),
    )


def typed_input(scene: Scene) -> tuple[str, Html | None]:
    """What to show the model, and a warning that says so where that is not what was typed.

    Half a word is no reason to blank the page, so the part before it is shown meanwhile.
    """
    typed = scene.text("input", _example(scene))
    if not (problem := _problem_with(scene, typed)):
        return typed, None
    words = typed.split(" ")
    readable = bisect_left(
        range(1, len(words)), True, key=lambda n: bool(_problem_with(scene, " ".join(words[:n])))
    )
    if readable:
        shown = " ".join(words[:readable])
        meanwhile = _("Only the beginning is shown: “{text}”.", text=shorten(shown, 60))
    else:
        shown = _example(scene)
        meanwhile = _("This is not your input but an example: “{text}”.", text=shorten(shown, 60))
    return shown, warning(f"{problem} {meanwhile}")


def input_box(scene: Scene, label: str) -> Html:
    return text_box(label, "input", scene.text("input", _example(scene)), ("step", "upto"))


def belt_controls(inspection: Inspection) -> Html:
    """Which layer, unit and timestep the belt shows, and the button that plays it."""
    T, H = inspection.layer.h.shape
    names = {k: layer_name(inspection, k) for k in range(len(inspection.layers))}
    # Not a box to type in, which could hold another number than the belt shows.
    units = {unit: str(unit) for unit in range(1, H + 1)}
    return join(
        len(names) > 1 and select(_("Layer"), "layer", inspection.place, names, ("step", "upto")),
        1 < H <= MOST_LISTED and select(_("Unit"), "unit", inspection.unit, units),
        H > MOST_LISTED and slider(_("Unit"), "unit", inspection.unit, 1, H),
        T > SURELY_IN_VIEW and slider(_("Timestep"), "step", inspection.step, 1, T),
        play_button(_("Run the belt"), _journey(inspection), PLAY_SECONDS),
    )


def layer_name(inspection: Inspection, place: int) -> str:
    layer = inspection.layers[place]
    if place >= len(inspection.reading.layers):
        return _("decoder {layer}", layer=layer.layer)
    if layer.direction == "backward":
        return _("layer {layer}, backward", layer=layer.layer)
    return _("layer {layer}, forward", layer=layer.layer)


def _is_decoder(reading: Reading, place: int) -> bool:
    return bool(reading.written) and (not reading.decoder or place >= len(reading.layers))


def _journey(inspection: Inspection) -> list[dict[str, Any]]:
    """The gradient travels against the way that its layer reads."""
    steps = range(1, len(inspection.tokens) + 1)
    is_rightward = (inspection.layer.direction == "forward") != inspection.shows_gradient
    order = steps if is_rightward else steps[::-1]
    return [*({"step": t, "upto": t} for t in order[:MOST_PLAYED]), {"upto": None}]


def _problem_with(scene: Scene, text: str) -> str | None:
    if len(text) >= MAX_VIEW_TEXT:
        return _("The input must be shorter than {limit:,} characters.", limit=MAX_VIEW_TEXT)
    try:
        checked_input(scene.task, text)
    except GatelabError as error:
        return str(error)
    return None


def _example(scene: Scene) -> str:
    return scene.remember("example", scene.task.example)
