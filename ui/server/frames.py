"""The frame route: a board is drawn once for all who see the same, and sent where it changed."""

import asyncio
import logging
import time
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import orjson
from cachetools import LRUCache
from pydantic import BaseModel, Field, ValidationError
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from gatelab.engine.messages import GatelabError, _, reader_language
from gatelab.ui.link import address
from gatelab.ui.live.controls import Panel, button
from gatelab.ui.live.drawing import Encoded, draw
from gatelab.ui.live.html import warning
from gatelab.ui.live.scene import Scene
from gatelab.ui.server.compression import compressed
from gatelab.ui.server.downloads import progress_of
from gatelab.ui.server.errands import Errand
from gatelab.ui.server.notices import in_line, training_notice
from gatelab.ui.server.registry import REGISTRY
from gatelab.ui.server.run_controls import run_controls
from gatelab.ui.server.viewers import Browser, Viewer

MAX_CALL_BYTES = 500_000
HELPER_SECONDS = 0.1  # that a reply waits for a heavy view; a later reply brings it otherwise
NOTICE_SECONDS = 1.0

Parts = dict[str, Encoded]


class Call(BaseModel):
    """What the component sends: the clicks since its last call, and what it has on screen."""

    token: str
    actions: list[dict[str, Any]] = Field([], max_length=200)
    batch: str = Field("", max_length=40)  # names those clicks, so that a resent one counts once
    have: dict[str, int] = {}


class Drawn(NamedTuple):
    parts: Parts
    is_final: bool = True  # not while a slow panel, or the frame itself, is still to come
    notice: str = ""


_frames: LRUCache = LRUCache(30e6, lambda parts: 2000 + sum(len(p.json) for p in parts.values()))
_controls: LRUCache = LRUCache(2000)
# Clicks have painters of their own, so they never wait behind the frames of runs that are playing.
_painters = {is_click: ThreadPoolExecutor(2, "frame") for is_click in (False, True)}
_painting: dict[Hashable, asyncio.Future[Drawn]] = {}
_turns: WeakKeyDictionary[Browser, asyncio.Lock] = WeakKeyDictionary()
_awaited: WeakKeyDictionary[Viewer, tuple[Hashable, Any, Errand]] = WeakKeyDictionary()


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
        return compressed(request, await _answer(viewer, call), "application/json")
    return Response(status_code=410)


async def _answer(viewer: Viewer, call: Call) -> bytes:
    with REGISTRY.lock:
        is_repeat = call.batch and call.batch == viewer.batch
        REGISTRY.update(viewer, [] if is_repeat else call.actions, batch=call.batch or viewer.batch)
        reader_language.set(viewer.language)
        key, busy, shown = viewer.scene_key(), viewer.busy, viewer.controls()
        scene = None if key in _frames else viewer.scene()
        if (controls := _controls.get((shown, viewer.language))) is None:
            controls = _controls[shown, viewer.language] = str(run_controls(shown))
        query = address(viewer.choice, viewer.view, viewer.options, viewer.aimed_step)
        notice = training_notice(viewer, REGISTRY.pool)
        fetch, saving = progress_of(viewer)
    if scene is None:
        drawn = Drawn(_frames[key])
    elif viewer.is_heavy:
        drawn = await _drawn_by_helper(viewer, scene, key)
    else:
        drawn = await _drawn_here(viewer, scene, key, bool(call.actions))
    changed = {
        name: (part.checksum, orjson.Fragment(part.json))
        for name, part in drawn.parts.items()
        if call.have.get(name) != part.checksum
    }
    reply = {"controls": controls, "address": query, "parts": changed, "download": fetch}
    is_saving = viewer.download is not None and not viewer.download.errand.done()
    return orjson.dumps(
        reply
        | {"busy": busy or is_saving or not drawn.is_final, "seconds": REGISTRY.frame_seconds()}
        | {"notice": saving or drawn.notice or notice}
    )


async def _drawn_here(viewer: Viewer, scene: Scene, key: Hashable, is_click: bool) -> Drawn:
    """One frame at a time for each browser, and one drawing for all who ask at once."""
    scene.offload = partial(_offload, viewer)
    async with _turns.setdefault(viewer.browser, asyncio.Lock()):
        if key in _frames:
            return Drawn(_frames[key])
        if (painting := _painting.get(key)) is None:
            started = _painters[is_click].submit(_draw_or_excuse, viewer.board, scene)
            painting = _painting[key] = asyncio.wrap_future(started)
            painting.add_done_callback(lambda done: _keep(key, _painting.pop(key).result()))
        return await asyncio.shield(painting)


async def _drawn_by_helper(viewer: Viewer, scene: Scene, key: Hashable) -> Drawn:
    """The page keeps its last board meanwhile. While a run plays, it gets what is ready."""
    asked = (scene.view, scene.options, scene.language, scene.playing)
    if viewer not in _awaited or _awaited[viewer][1] != asked or _awaited[viewer][2].is_dropped:
        _awaited[viewer] = key, asked, _offload(viewer, key, partial(draw, viewer.board, scene))
    drawn_key, _asked, errand = _awaited[viewer]
    place, until = REGISTRY.helpers.place_of(errand), time.monotonic() + HELPER_SECONDS
    while not errand.done() and time.monotonic() < until:
        await asyncio.sleep(0.01)
    if not errand.done():
        is_slow = time.monotonic() > errand.made + NOTICE_SECONDS
        working = "" if scene.playing else _("Working out this view…")
        return Drawn({}, False, (in_line(place) if place else working) if is_slow else "")
    _awaited.pop(viewer, None)
    if error := errand.exception():
        return Drawn(_excuse(error, scene), drawn_key == key)
    _keep(drawn_key, Drawn(errand.result()))
    return Drawn(errand.result(), drawn_key == key)


def _offload(viewer: Viewer, key: Hashable, call: Callable[[], Any]) -> Any:
    return REGISTRY.helpers.ask(viewer.browser.name, key, call, viewer.drawn_jobs)


def _keep(key: Hashable, drawn: Drawn) -> None:
    if drawn.is_final and _frames.getsizeof(drawn.parts) < _frames.maxsize:
        _frames[key] = drawn.parts


def _draw_or_excuse(board: Panel, scene: Scene) -> Drawn:
    try:
        parts = draw(board, scene)
    except Exception as error:
        return Drawn(_excuse(error, scene))
    in_line_at = scene.waiting and REGISTRY.helpers.place_of(scene.waiting)
    return Drawn(parts, not scene.waiting, in_line(in_line_at) if in_line_at else "")


def _excuse(error: BaseException, scene: Scene) -> Parts:
    """A view that fails must not leave the page stuck on it."""
    why = str(error)
    if not isinstance(error, GatelabError):
        logging.getLogger(__name__).error("A board could not be drawn", exc_info=error)
        why = _("This view could not be drawn. The run itself is safe.")
    back = button(_("Reset the view"), {"tab": None} if "tab" in scene.view else {"view": {}})
    return draw(lambda _scene: (warning(why), back), scene)
