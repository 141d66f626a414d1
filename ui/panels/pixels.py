"""A held-out digit to pick, and to draw on."""

import numpy as np

from gatelab.engine.learning import Array
from gatelab.engine.messages import _
from gatelab.engine.tasks.digits import SIDE
from gatelab.ui.live.controls import button, number_box
from gatelab.ui.live.html import Html, card, join, tag
from gatelab.ui.live.scene import Scene

INK = "background:color-mix(in srgb,currentColor {:.0%},transparent)"  # suits either theme


def image(scene: Scene) -> Array:
    """The picked image, or a blank one, with the pixels that were clicked turned over."""
    x = scene.task.scored.x[_number(scene) - 1] * (not scene.flag("blank"))
    return np.where(_flips(scene), x < 0.5, x).astype(np.float32)


def image_controls(scene: Scene) -> Html:
    task, number = scene.task, _number(scene)
    untouched = not (scene.flag("blank") or _flips(scene).any())
    name = task.spell(task.scored.y[number - 1][:-1])
    return join(
        number_box(_("Held-out image"), "image", number, 1, len(task.scored), ("flips", "blank")),
        button(_("Clear"), {"blank": True, "flips": None}),
        tag("span", _("It shows “{name}”.", name=name) if untouched else _("Your own drawing.")),
    )


def pixel_editor(scene: Scene, x: Array) -> Html:
    """ui/static/pad.js does the drawing. Tab reaches the first pixel, and arrows the others."""
    pixels = [
        tag(
            "button",
            style=INK.format(ink),
            tabindex=-1 if k else 0,
            aria_pressed=str(ink >= 0.5).lower(),
            aria_label=_("row {row}, column {column}", row=k // SIDE + 1, column=k % SIDE + 1),
        )
        for k, ink in enumerate(x[0].tolist())
    ]
    flips = np.packbits(_flips(scene)).tobytes().hex()
    pad = tag("div", pixels, cls="pad", style=f"--side:{SIDE}", data_flips=flips)
    return card(_("The image: drag to draw or erase"), pad)


def _number(scene: Scene) -> int:
    return scene.number("image", 1, len(scene.task.scored))


def _flips(scene: Scene) -> Array:
    """The view holds them as one bit a pixel, in hexadecimal, so that a link stays short."""
    try:
        packed = bytes.fromhex(scene.text("flips"))
    except ValueError:
        packed = b""
    return np.unpackbits(np.frombuffer(packed.ljust(SIDE, b"\0"), np.uint8), count=SIDE**2) > 0
