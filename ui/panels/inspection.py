"""An inspection: the model at the viewer's place on one input, with a timestep and unit picked."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from gatelab.engine.cells.forces import Force
from gatelab.engine.learning import Array
from gatelab.engine.messages import GatelabError, _
from gatelab.engine.networks.network import Network
from gatelab.engine.networks.shapes import Reader
from gatelab.engine.recurrent.analysis import answers_so_far
from gatelab.engine.recurrent.reading import LayerTrace, Reading, checked_input, read
from gatelab.ui.choice import MAX_VIEW_TEXT
from gatelab.ui.live.controls import number_box, play_button, select, text_box
from gatelab.ui.live.html import Html, join, warning
from gatelab.ui.live.scene import Scene

PLAY_SECONDS = 8  # at most, for the whole belt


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

    @cached_property
    def answers_so_far(self) -> Array:
        assert isinstance(self.network, Reader)
        return answers_so_far(self.network, self.reading.x, self.forces)

    @property
    def place(self) -> int:
        """Of `layer` among `layers`."""
        return next(k for k, layer in enumerate(self.layers) if layer is self.layer)


def try_input(
    scene: Scene,
    given: str | Array,
    forces: Sequence[Force] = (),
    unit: int = 1,
    step: int | None = None,
) -> Inspection:
    """`unit` and `step` are where it opens; by default on the last step."""
    reading = read(scene.task, scene.network, given, forces)
    layers = reading.layers + reading.decoder
    place = scene.number("layer", 0, len(layers) - 1)
    tokens = reading.tokens if place < len(reading.layers) else reading.written
    T, H = layers[place].h.shape
    upto = scene.number("upto", 1, T) if "upto" in scene.view else None
    picked = scene.number("unit", 1, H, unit), scene.number("step", 1, T, step or T)
    return Inspection(scene.network, reading, layers, layers[place], tokens, *picked, upto, forces)


def typed_input(scene: Scene) -> tuple[str, Html | None]:
    """What to show the model, and a warning where the typed text cannot be read as it is.

    Half a word is no reason to blank the page, so the part before it is shown meanwhile.
    """
    typed = scene.text("input", _example(scene))
    if len(typed) >= MAX_VIEW_TEXT:
        too_long = _("The input must be shorter than {limit:,} characters.", limit=MAX_VIEW_TEXT)
        return _example(scene), warning(too_long)
    words, problem = typed.split(" "), None
    for count in range(len(words), max(len(words) - 3, 0), -1):
        try:
            checked_input(scene.task, " ".join(words[:count]))
            return " ".join(words[:count]), problem
        except GatelabError as error:
            problem = problem or warning(error)
    return _example(scene), problem


def input_box(scene: Scene, label: str) -> Html:
    return text_box(label, "input", scene.text("input", _example(scene)), ("step", "upto"))


def belt_controls(inspection: Inspection) -> Html:
    """Which layer and unit the belt shows, and the button that plays it."""
    T, H = inspection.layer.h.shape
    order = range(1, T + 1) if inspection.layer.direction == "forward" else range(T, 0, -1)
    frames = [{"step": t, "upto": t} for t in order[:100]]
    seconds = min(0.7, PLAY_SECONDS / len(frames))
    names = {k: layer_name(inspection, k) for k in range(len(inspection.layers))}
    return join(
        len(names) > 1 and select(_("Layer"), "layer", inspection.place, names, ("step", "upto")),
        H > 1 and number_box(_("Unit"), "unit", inspection.unit, 1, H),
        play_button(_("Run the belt"), [*frames, {"upto": None}], seconds),
    )


def layer_name(inspection: Inspection, place: int) -> str:
    layer = inspection.layers[place]
    if place >= len(inspection.reading.layers):
        return _("decoder {layer}", layer=layer.layer)
    if layer.direction == "backward":
        return _("layer {layer}, backward", layer=layer.layer)
    return _("layer {layer}, forward", layer=layer.layer)


def _example(scene: Scene) -> str:
    return scene.remember("example", scene.task.example)
