"""The browser's cookie, the CSRF token that derives from it, and the headers on every response."""

import hashlib
import secrets
from typing import Any

from fastapi import HTTPException, Request, Response
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.translation import N_

EXPIRED = N_("This page has expired. Reload it and try again.")  # translated once the account is known
COOKIE = "lectern"
MAX_FORM_BYTES = 64 * 1024
COOKIE_SECONDS = 14 * 24 * 3600
NO_TELEMETRY: Any = {"tracing": False, "metrics": False, "logs": False, "auto_configure": False}  # of FastAPI
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; media-src 'self' blob:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def new_token() -> str:
    return secrets.token_urlsafe(32)


def digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def browser_token(request: Request) -> str:
    """The token in this browser's cookie. It means nothing until a login stores its hash."""
    if not hasattr(request.state, "token"):
        request.state.token = request.cookies.get(COOKIE) or new_token()
    return request.state.token


def csrf_token(request: Request) -> str:
    return digest(f"csrf:{browser_token(request)}")


async def check_csrf(request: Request) -> None:
    if request.method in ("GET", "HEAD", "OPTIONS"):
        return
    if not (sent := request.headers.get("X-CSRF-Token", "")):
        form = await request.form(max_files=0, max_fields=400, max_part_size=MAX_FORM_BYTES)
        sent = str(form.get("csrf_token"))
    is_from_elsewhere = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    if is_from_elsewhere or not secrets.compare_digest(sent.encode(), csrf_token(request).encode()):
        raise HTTPException(403, EXPIRED)


class SecurityMiddleware:
    def __init__(self, app: ASGIApp, is_https: bool) -> None:
        self.app, self.is_https = app, is_https

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_secured(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                # A file may be kept but is asked for each time, so signing out ends access; a page is never kept.
                headers.setdefault("Cache-Control", "private, no-cache" if "etag" in headers else "no-store")
                self._add_cookie(Request(scope), headers)
            await send(message)

        await self.app(scope, receive, send_secured)

    def _add_cookie(self, request: Request, headers: MutableHeaders) -> None:
        token = getattr(request.state, "token", None)
        if token and token != request.cookies.get(COOKIE):
            carrier = Response()
            secure = self.is_https or request.url.scheme == "https"
            carrier.set_cookie(COOKIE, token, COOKIE_SECONDS, httponly=True, samesite="lax", secure=secure)
            headers.append("Set-Cookie", carrier.headers["Set-Cookie"])
