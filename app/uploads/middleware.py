"""What the tus protocol asks of every request and answer, whichever route or error handler deals with it."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

VERSION = "1.0.0"
UPLOAD_PATHS = re.compile(r"(/api/v1)?/uploads(/.*)?")


class TusMiddleware:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not UPLOAD_PATHS.fullmatch(scope["path"]):
            await self.app(scope, receive, send)
            return

        async def send_with_version(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Tus-Resumable"] = VERSION
            await send(message)

        method = Headers(scope=scope).get("X-HTTP-Method-Override") or scope["method"]
        # A copy, because the server frames its answer by the method that was really sent.
        await self.app({**scope, "method": method.upper()}, receive, send_with_version)
