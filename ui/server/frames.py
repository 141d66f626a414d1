"""The frame route: a board is drawn once for all who see the same, and sent where it changed."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import orjson
from cachetools import LRUCache
from pydantic import BaseModel, Field, ValidationError
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from gatelab.engine.messages import _, reader_language
from gatelab.ui.link import address
from gatelab.ui.live.controls import Panel, button
from gatelab.ui.live.drawing import Encoded, draw
from gatelab.ui.live.html import warning
from gatelab.ui.live.scene import Scene
from gatelab.ui.server.registry import REGISTRY
from gatelab.ui.server.run_controls import run_controls
from gatelab.ui.server.viewers import Viewer

MAX_CALL_BYTES = 500_000

_frames: LRUCache = LRUCache(30e6, lambda parts: 2000 + sum(len(p.json) for p in parts.values()))
_painters = ThreadPoolExecutor(2, "frame")


class Call(BaseModel):
    """What the component sends: the clicks since its last call, and what it has on screen."""

    token: str
    actions: list[dict[str, Any]] = Field([], max_length=200)
    have: dict[str, int] = {}


async def frame(request: Request) -> Response:
    body = b""
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_CALL_BYTES:
                return Response(status_code=413)
        call = Call.model_validate_json(body)
    except (ValidationError, ClientDisconnect):
        return Response(status_code=400)
    if viewer := REGISTRY.viewers.get(call.token):
        return Response(await _answer(viewer, call), media_type="application/json")
    return Response(status_code=410)


async def _answer(viewer: Viewer, call: Call) -> bytes:
    with REGISTRY.lock:
        REGISTRY.act(viewer, call.actions)
        reader_language.set(viewer.language)
        scene, key, busy = viewer.scene(), viewer.scene_key(), viewer.busy
        reply: dict[str, Any] = {
            "controls": run_controls(viewer),
            "address": address(viewer.choice, viewer.view, viewer.options),
            "seconds": REGISTRY.frame_seconds(),
        }
    parts: dict[str, Encoded] = _frames.get(key, {})
    if not parts:
        parts = await asyncio.wrap_future(_painters.submit(_draw_or_excuse, viewer.board, scene))
        if not scene.waiting and _frames.getsizeof(parts) < _frames.maxsize:
            _frames[key] = parts
    changed = {
        name: (part.checksum, orjson.Fragment(part.json))
        for name, part in parts.items()
        if call.have.get(name) != part.checksum
    }
    return orjson.dumps(reply | {"busy": busy or scene.waiting, "parts": changed})


def _draw_or_excuse(board: Panel, scene: Scene) -> dict[str, Encoded]:
    """A fault of ours in one panel must not leave a page stuck on the view that met it."""
    try:
        return draw(board, scene)
    except Exception:
        logging.getLogger(__name__).exception("A board could not be drawn")
        sorry = warning(_("This view could not be drawn. The run itself is safe."))
        return draw(lambda _scene: (sorry, button(_("Reset the view"), {"view": {}})), scene)
