"""Downloads. A helper writes the file to disk, and the browser then fetches it piece by piece."""

import logging
import secrets
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from cachetools import TTLCache
from starlette.requests import Request
from starlette.responses import FileResponse, Response

from gatelab.engine.messages import GatelabError, _
from gatelab.ui.server.notices import in_line
from gatelab.ui.server.registry import REGISTRY
from gatelab.ui.server.viewers import Browser, Download, Viewer
from gatelab.ui.storage import Stored

KEPT_SECONDS = 600

Make = Callable[[Viewer], bytes | Iterable[bytes]]

_ready: TTLCache = TTLCache(2000, KEPT_SECONDS)  # by key: a file's name, and the file


def start(viewer: Viewer, name: str, make: Make) -> None:
    """`make` gets a copy of the viewer, in the helper, where its runs are whole."""
    key = secrets.token_urlsafe()
    with REGISTRY.lock:
        alone = replace(viewer.copy(), browser=Browser(""))
    call = partial(_write, make, alone, Stored())
    errand = REGISTRY.helpers.ask(viewer.browser.name, key, call, viewer.jobs + viewer.extras)
    errand.patience = KEPT_SECONDS
    REGISTRY.update(viewer, [], download=Download(key, name, errand))


def progress_of(viewer: Viewer) -> tuple[str | None, str]:
    """The key under which the viewer's file is ready, or else what to say of it."""
    if viewer.download is None:
        return None, ""
    key, name, errand = viewer.download
    if not errand.done():
        place = REGISTRY.helpers.place_of(errand)
        return None, in_line(place) if place else _("Preparing {name}…", name=name)
    if (error := errand.exception()) is None:
        _ready[key], errand.patience = (name, errand.result()), 0
        return key, ""
    if not isinstance(error, GatelabError) and errand.patience:
        logging.getLogger(__name__).error("A download failed", exc_info=error)
    errand.patience = 0
    why = error if isinstance(error, GatelabError) else _("The run itself is safe.")
    return None, _("{name} could not be made. {why}", name=name, why=why)


async def download(request: Request) -> Response:
    if found := _ready.get(request.url.path.rpartition("/")[2]):
        return FileResponse(found[1].path, filename=found[0], media_type="application/octet-stream")
    return Response(status_code=410)


def tidy() -> None:
    _ready.expire()


def _write(make: Make, viewer: Viewer, into: Stored) -> Stored:
    content = make(viewer)
    with into.path.open("wb") as file:
        file.writelines([content] if isinstance(content, bytes) else content)
    return into
