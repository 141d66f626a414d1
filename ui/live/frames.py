"""Frames: a board drawn once for all who see the same scene, and sent only where it changed."""

import asyncio
import logging
import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
import orjson

from gatelab.engine.messages import _, reader_language
from gatelab.ui.link import viewer_address
from gatelab.ui.live.controls import button, guarded
from gatelab.ui.live.html import join, warning
from gatelab.ui.live.memo import Memo
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.run_controls import run_controls
from gatelab.ui.server.viewers import Viewer

BOARD = "board"  # the part that holds the HTML; every other part is a chart

_frames = Memo(30_000_000)
_painters = ThreadPoolExecutor(2, "frame")


class Encoded(NamedTuple):
    checksum: int
    json: bytes


def to_json(value: Any) -> bytes:
    return orjson.dumps(value, lambda array: array.tolist(), orjson.OPT_SERIALIZE_NUMPY)


def draw(board: Callable[[Scene], Any], scene: Scene, language: str) -> dict[str, Encoded]:
    reader_language.set(language)
    with np.errstate(all="ignore"):  # a diverged model is drawn too
        html = join(guarded(board, scene))
    encoded = {name: to_json(value) for name, value in {BOARD: html, **scene.figures}.items()}
    return {name: Encoded(zlib.crc32(json), json) for name, json in encoded.items()}


def _excused(board: Callable[[Scene], Any]) -> Callable[[Scene], Any]:
    """A fault of ours in one panel must not leave a page stuck on the view that met it."""

    def drawn(scene: Scene) -> Any:
        try:
            return guarded(board, scene)
        except Exception:
            logging.getLogger(__name__).exception("A board could not be drawn")
            sorry = warning(_("This view could not be drawn. The run itself is safe."))
            return sorry, button(_("Reset the view"), dict.fromkeys(scene.view))

    return drawn


async def answer(viewer: Viewer, have: dict[str, int], seconds: float) -> bytes:
    """The reply to a component that has these parts on screen, and asks again in `seconds`."""
    reader_language.set(viewer.language)
    scene = Scene(viewer)
    reply = {
        "controls": run_controls(viewer),
        "address": viewer_address(viewer),
        "busy": viewer.busy,
    }
    parts = _frames.get(scene.key)
    if parts is None:
        loop = asyncio.get_running_loop()
        parts = await loop.run_in_executor(
            _painters, draw, _excused(viewer.board), scene, viewer.language
        )
        if scene.waiting:
            reply["busy"] = True
        else:
            _frames.put(scene.key, parts, 2000 + sum(len(part.json) for part in parts.values()))
    changed = {
        name: (part.checksum, orjson.Fragment(part.json))
        for name, part in parts.items()
        if have.get(name) != part.checksum
    }
    return orjson.dumps({**reply, "seconds": seconds, "parts": changed})
