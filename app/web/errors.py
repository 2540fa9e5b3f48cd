"""Every error is one sentence: a page for a browser that navigated, JSON for anything else."""

import errno
import logging
import sqlite3
from urllib.parse import urlencode

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from sqlalchemy.exc import OperationalError
from starlette.exceptions import HTTPException

from app.web.pages import go_to, page

HEADINGS = {403: "Not allowed", 404: "Nothing here", 500: "Something went wrong"}
DISK_FULL = "The server has no room left on its disk. Tell your administrator, then try again."
# A connection can break after the database has taken a commit.
NO_DATABASE = "The database cannot be reached just now. If you were saving something, check it before you try again."
POSTGRESQL_DISK_FULL = "53100"
log = logging.getLogger(__name__)


def is_disk_full(error: BaseException | None) -> bool:
    """Takes an error of the file system or of a database's driver."""
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    if isinstance(error, sqlite3.Error):
        return getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
    return getattr(error, "sqlstate", None) == POSTGRESQL_DISK_FULL


def add_error_handlers(app: FastAPI) -> None:
    @app.exception_handler(HTTPException)
    def refuse(request: Request, error: HTTPException) -> Response:
        response = _respond(request, error.status_code, error.detail)
        response.headers.update(error.headers or {})
        return response

    @app.exception_handler(RequestValidationError)
    def refuse_input(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        field_name = str(first["loc"][-1]).replace("_", " ")
        return _respond(request, 422, f"Check the {field_name}: {first['msg']}.")

    @app.exception_handler(OperationalError)
    def ask_for_patience(request: Request, error: OperationalError) -> Response:
        if is_disk_full(error.orig):
            log.error("The database has no room: %s", error.orig)
            return _respond(request, 507, DISK_FULL)
        log.warning("The database cannot be reached: %s", error.orig)
        return _respond(request, 503, NO_DATABASE)

    @app.exception_handler(OSError)
    def report_full_disk(request: Request, error: OSError) -> Response:
        if not is_disk_full(error):
            raise error
        log.error("The data folder has no room: %s", error.strerror)
        return _respond(request, 507, DISK_FULL)

    @app.exception_handler(Exception)
    def apologise(request: Request, error: Exception) -> Response:
        return _respond(request, 500, "Lectern could not finish that. The server's log has the cause.")


def _respond(request: Request, status: int, message: str) -> Response:
    if "text/html" not in request.headers.get("Accept", "") or request.url.path.startswith("/api/v1/"):
        return JSONResponse({"detail": message}, status)
    if status == 401:
        here = f"{request.url.path}?{request.url.query}".rstrip("?") if request.method == "GET" else "/"
        return go_to("/login" if here == "/" else f"/login?{urlencode({'next': here})}")
    return page(request, "error.html", status, heading=HEADINGS.get(status, "That did not work"), message=message)
