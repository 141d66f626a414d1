"""Replies are sent compressed, since a whole hall shares one wireless network."""

import gzip

from cachetools import LRUCache, cached
from starlette.requests import Request
from starlette.responses import Response

LEAST_BYTES = 1000  # a smaller reply fits one packet anyway


def compressed(request: Request, body: bytes, media_type: str) -> Response:
    headers = {"Vary": "Accept-Encoding"}
    if len(body) >= LEAST_BYTES and "gzip" in request.headers.get("accept-encoding", ""):
        body, headers["Content-Encoding"] = _gzip(body), "gzip"
    return Response(body, headers=headers, media_type=media_type)


# Students who watch the same run get the same replies. Only a reply's hash is kept as its key.
@cached(LRUCache(10e6, len), key=hash)
def _gzip(body: bytes) -> bytes:
    return gzip.compress(body, compresslevel=1)
