"""Uploads go to disk as they arrive. Streamlit, which would hold them in memory, gets a ticket."""

import asyncio
import secrets
import shutil
import threading
from typing import BinaryIO

from cachetools import TTLCache
from starlette.datastructures import MutableHeaders, UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from urllib3 import encode_multipart_formdata

from gatelab.engine.saving import MAX_RUN_MB
from gatelab.ui.server.memory import free_disk
from gatelab.ui.storage import Stored, Upload

UPLOAD_PATH = "/_stcore/upload_file/"

_tickets: TTLCache = TTLCache(1000, 600)
_lock = threading.Lock()


async def receive_upload(app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
    file = await _file_of(Request(scope, receive))
    if isinstance(file, Response):
        await file(scope, receive, send)
        return
    ticket, stored = secrets.token_urlsafe().encode(), await asyncio.to_thread(_store, file.file)
    with _lock:
        _tickets[ticket] = stored
    body, kind = encode_multipart_formdata({"file": (file.filename or "file", ticket)})
    MutableHeaders(scope=scope).update({"content-type": kind, "content-length": str(len(body))})
    messages: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return messages.pop() if messages else await receive()

    async def sending(message: Message) -> None:
        if message.get("status", 200) >= 400:  # Streamlit refused the sender
            with _lock:
                _tickets.pop(ticket, None)
        await send(message)

    await app(scope, replay, sending)


def redeem(name: str, content: bytes) -> Upload:
    """The file that a ticket stands for. Content that is no ticket, as pasted text, is the file."""
    with _lock:
        stored = _tickets.pop(content, None)
    if stored is None:
        (stored := Stored()).path.write_bytes(content)
    return Upload(name, stored)


async def _file_of(request: Request) -> UploadFile | Response:
    """The file in a temporary place, or a refusal."""
    size = request.headers.get("content-length", "")
    if not size.isdecimal() or int(size) > min(1.05e6 * MAX_RUN_MB, free_disk() / 2):
        return Response(status_code=413)
    try:
        form = await MultiPartParser(request.headers, request.stream(), max_files=1).parse()
        (file,) = (part for part in form.values() if isinstance(part, UploadFile))
    except (MultiPartException, ClientDisconnect, KeyError, ValueError):
        return Response(status_code=400)
    return file


def _store(arrived: BinaryIO) -> Stored:
    with arrived, (stored := Stored()).path.open("wb") as file:
        shutil.copyfileobj(arrived, file)
    return stored
