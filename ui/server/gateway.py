"""The app's own routes. Frames pass here, so that training never reruns a Streamlit script."""

import asyncio
import importlib
import logging
import os
import secrets
import socket
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gatelab.engine.threads import one_thread
from gatelab.ui.live.assets import PLOTLY_JS
from gatelab.ui.server import downloads
from gatelab.ui.server.compression import compressed
from gatelab.ui.server.receiving import UPLOAD_PATH, receive_upload
from gatelab.ui.server.registry import REGISTRY
from gatelab.ui.storage import folder

COOKIE = "gatelab"
COOKIE_TERMS = f"Path=/; HttpOnly; SameSite=Lax; Max-Age={30 * 24 * 3600}"
MAX_WORKERS = 4
SPARED_BROWSERS = 3  # so that someone who works alone can shut the lid and lose nothing

Route = Callable[[Request], Awaitable[Response]]


class Gateway:
    """Stands before Streamlit, whose own middleware would cost more than a frame does."""

    def __init__(self, app: ASGIApp, routes: Mapping[str, Route]) -> None:
        """A route named "frame" answers at `_gatelab/frame`, and at any path below that."""
        self.app, self.routes = app, routes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        name = scope.get("path", "").partition("/_gatelab/")[2].partition("/")[0]
        _send_at_once(receive)
        if scope["type"] == "websocket" and _is_foreign(HTTPConnection(scope)):
            _explain_refusal(HTTPConnection(scope))
            # Streamlit would look up this machine's public address before it refused.
            await send({"type": "websocket.close", "code": 1008})
        elif scope["type"] != "http":
            await self.app(scope, receive, send)
        elif scope["method"] == "PUT" and UPLOAD_PATH in scope["path"]:
            await receive_upload(self.app, scope, receive, send)
        elif route := self.routes.get(name):
            await (await route(Request(scope, receive)))(scope, receive, send)
        else:
            await self.app(scope, receive, _with_cookie(HTTPConnection(scope), send))


_plotly_bytes = cache(PLOTLY_JS.read_bytes)


async def plotly_js(request: Request) -> Response:
    response = compressed(request, _plotly_bytes(), "text/javascript")
    response.headers["Cache-Control"] = "max-age=86400"
    return response


@asynccontextmanager
async def lifespan(app: Any) -> AsyncIterator[None]:
    tempfile.tempdir = folder().name  # for uploads on their way in
    REGISTRY.start(min(os.cpu_count() or 1, MAX_WORKERS))
    chores = [asyncio.create_task(chore) for chore in (_tidy(), REGISTRY.crowd.follow_the_load())]
    try:
        with one_thread():  # idle BLAS threads spin, on cores that the workers need
            yield
    finally:
        for chore in chores:
            chore.cancel()
        REGISTRY.stop()
        folder().cleanup()


async def _tidy() -> None:
    # Streamlit's first widget would import this while the first visitor waits.
    await asyncio.to_thread(importlib.import_module, "pandas")
    while True:
        await asyncio.sleep(10)
        REGISTRY.free_abandoned(spare=SPARED_BROWSERS)
        downloads.tidy()


def _send_at_once(receive: Receive) -> None:
    """Streamlit's socket leaves Nagle's algorithm on, which holds a reply's body back for 40 ms.

    ASGI has no way to reach the socket, so this goes through uvicorn's own object, if it is there.
    """
    with suppress(AttributeError, OSError):
        connection = receive.__self__.transport.get_extra_info("socket")  # type: ignore[attr-defined]
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def _is_foreign(connection: HTTPConnection) -> bool:
    origin = connection.headers.get("origin")
    return origin is not None and urlsplit(origin).netloc != connection.headers.get("host")


def _explain_refusal(connection: HTTPConnection) -> None:
    logging.getLogger(__name__).warning(
        "A page at %.100r was refused, since it reached the app as %.100r. If a proxy stands "
        "between them, have it pass the browser's host and port on, in Host or X-Forwarded-Host.",
        connection.headers.get("origin"),
        connection.headers.get("host"),
    )


def _with_cookie(connection: HTTPConnection, send: Send) -> Send:
    """Names the browser when it first fetches a page, so that its runs outlive a reload."""
    if COOKIE in connection.cookies or "text/html" not in connection.headers.get("accept", ""):
        return send

    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            cookie = f"{COOKIE}={secrets.token_urlsafe(24)}; {COOKIE_TERMS}"
            MutableHeaders(scope=message).append("Set-Cookie", cookie)
        await send(message)

    return sending
