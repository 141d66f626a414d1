"""Draws a board: a scene in, its HTML and its figures out, each encoded for the browser."""

import zlib
from typing import Any, NamedTuple

import numpy as np
import orjson

from gatelab.engine.messages import reader_language
from gatelab.ui.live.controls import Panel, guarded
from gatelab.ui.live.html import join
from gatelab.ui.live.scene import Scene

BOARD = "board"  # the part that holds the HTML; every other part is a chart


class Encoded(NamedTuple):
    checksum: int
    json: bytes


def draw(board: Panel, scene: Scene) -> dict[str, Encoded]:
    reader_language.set(scene.language)
    with np.errstate(all="ignore"):  # a diverged model is drawn too
        if scene.pinned:
            _draw_pinned(board, scene, scene.pinned)
        html = join(guarded(board, scene))
    return {name: _encode(value) for name, value in {BOARD: html, **scene.figures}.items()}


def _draw_pinned(board: Panel, scene: Scene, pinned: Scene) -> None:
    """Only its figures are wanted: `Scene.chart` puts the main ones beside the present run's."""
    pinned.offload = scene.offload
    guarded(board, pinned)
    scene.waiting = pinned.waiting


def _encode(value: Any) -> Encoded:
    json = orjson.dumps(value, lambda array: array.tolist(), orjson.OPT_SERIALIZE_NUMPY)
    return Encoded(zlib.crc32(json), json)
