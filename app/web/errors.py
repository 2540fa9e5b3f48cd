"""Every error is one sentence: a page for a browser that navigated, JSON for anything else."""

import errno
import logging
import sqlite3
from contextlib import suppress
from http import HTTPStatus
from urllib.parse import urlencode

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from sqlalchemy.exc import OperationalError
from starlette.exceptions import HTTPException

from app.accounts.access import recognise
from app.translation import N_, _
from app.web.language import API
from app.web.pages import go_to, page
from app.web.security import EXPIRED
from app.web.validation import describe_problem

HEADINGS = {403: N_("Not allowed"), 404: N_("Nothing here"), 500: N_("Something went wrong")}
OTHER_HEADING = N_("That did not work")
# Refusals that come before any route has asked who is there, by the words of whatever raises them.
EARLY_REFUSALS = {
    EXPIRED: EXPIRED,
    HTTPStatus.NOT_FOUND.phrase: N_("There is no page at this address."),
    HTTPStatus.METHOD_NOT_ALLOWED.phrase: N_(
        "This address cannot be opened by itself. Go back, and use the page’s own buttons."
    ),
}
DISK_FULL = N_("The server has no room left on its disk. Tell your administrator, then try again.")
# A connection can break after the database has taken a commit.
NO_DATABASE = N_(
    "The database cannot be reached just now. If you were saving something, check it before you try again."
)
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
        message = error.detail
        if message in EARLY_REFUSALS and not _is_api(request):
            with suppress(OperationalError), request.app.state.store.session() as db:
                recognise(request, db)
            message = _(EARLY_REFUSALS[message])
        response = _respond(request, error.status_code, message)
        response.headers.update(error.headers or {})
        return response

    @app.exception_handler(RequestValidationError)
    def refuse_input(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        if not _is_api(request):
            return _respond(request, 422, describe_problem(first))
        field_name = str(first["loc"][-1]).replace("_", " ")
        return _respond(request, 422, f"Check the {field_name}: {first['msg']}.")

    @app.exception_handler(OperationalError)
    def ask_for_patience(request: Request, error: OperationalError) -> Response:
        if is_disk_full(error.orig):
            log.error("The database has no room: %s", error.orig)
            return _respond(request, 507, _(DISK_FULL))
        log.warning("The database cannot be reached: %s", error.orig)
        return _respond(request, 503, _(NO_DATABASE))

    @app.exception_handler(OSError)
    def report_full_disk(request: Request, error: OSError) -> Response:
        if not is_disk_full(error):
            raise error
        log.error("The data folder has no room: %s", error.strerror)
        return _respond(request, 507, _(DISK_FULL))

    @app.exception_handler(Exception)
    def apologise(request: Request, error: Exception) -> Response:
        return _respond(request, 500, _("Lectern could not finish that. The server’s log has the cause."))


def _is_api(request: Request) -> bool:
    return request.url.path.startswith(API)


def _respond(request: Request, status: int, message: str) -> Response:
    if "text/html" not in request.headers.get("Accept", "") or _is_api(request):
        return JSONResponse({"detail": message}, status)
    if status == 401:
        here = f"{request.url.path}?{request.url.query}".rstrip("?") if request.method == "GET" else "/"
        return go_to("/login" if here == "/" else f"/login?{urlencode({'next': here})}")
    return page(request, "error.html", status, heading=_(HEADINGS.get(status, OTHER_HEADING)), message=message)
