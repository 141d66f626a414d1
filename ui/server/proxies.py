"""What lets the app work behind a proxy, and in a frame on another site's page."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

SAME_SITE = "SameSite=Lax"
IN_A_FRAME = "SameSite=None; Secure; Partitioned"


class BehindProxy:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            _restore_host(MutableHeaders(scope=scope))
        await self.app(scope, receive, _with_frame_cookies(send))


def _restore_host(headers: MutableHeaders) -> None:
    """The host that the browser asked for. No other site's page can set this header."""
    if asked := headers.get("x-forwarded-host"):
        headers["host"] = asked.split(",")[0].strip()


def _with_frame_cookies(send: Send) -> Send:
    """A frame on another site refuses ordinary cookies, so each gets a twin that it accepts.

    Browsers keep a partitioned cookie apart for each site around the frame, and only over https.
    """

    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            cookies = Headers(raw=list(message.get("headers", []))).getlist("set-cookie")
            for cookie in cookies:
                if SAME_SITE in cookie:
                    twin = cookie.replace(SAME_SITE, IN_A_FRAME)
                    MutableHeaders(scope=message).append("Set-Cookie", twin)
        await send(message)

    return sending
