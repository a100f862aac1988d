"""Keeps other sites that are open in the user's browser from using the server."""

from http import HTTPStatus

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Any other name that resolves to this machine belongs to someone else (DNS rebinding).
LOCAL_NAMES = ("127.0.0.1", "localhost")

_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class SameOriginOnly:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self._app
        if scope["type"] == "http" and _is_from_another_site(scope):
            app = JSONResponse({"error": "requests from other sites are refused"}, HTTPStatus.FORBIDDEN)
        await app(scope, receive, send_with_headers)


def _is_from_another_site(scope: Scope) -> bool:
    headers = Headers(scope=scope)
    if "origin" in headers:
        return headers["origin"] != f"http://{headers.get('host')}"
    follows_link = (scope["method"], scope["path"], headers.get("sec-fetch-dest")) == ("GET", "/", "document")
    return headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and not follows_link
