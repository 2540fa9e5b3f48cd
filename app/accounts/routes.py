"""Signing in and out, joining by invitation, and the account pages."""

import re
from typing import Annotated

from fastapi import APIRouter, Depends, Form, HTTPException, Query, Request, Response

from app.accounts import service
from app.accounts.access import CurrentUser
from app.accounts.invitations import find_invitation
from app.accounts.quota import quota_bytes, used_bytes
from app.accounts.service import MIN_PASSWORD, AccountError
from app.sharing.colleagues import uploaders_of
from app.store.tables import Invitation, User, new_id
from app.translation import Language, _
from app.web.dependencies import Database, Line
from app.web.pages import go_to, page
from app.web.security import browser_token, new_token
from app.web.staleness import Seen, require_unchanged

router = APIRouter()
Field = Annotated[Line, Form()]
Password = Annotated[str, Form(max_length=1000)]


def _destination(path: Annotated[str, Query(alias="next")] = "/") -> str:
    """Only a plain path on this site: browsers read backslashes and doubled slashes as another host."""
    return path if re.fullmatch(r"/(?!/)[\w/.:,-]*(\?[\w/.?=&:,%+-]*)?", path, re.ASCII) else "/"


def _invitation(token: str, db: Database) -> Invitation:
    if (invitation := find_invitation(db, token)) is None:
        raise HTTPException(
            404, _("This link has been used or revoked, or has expired. Ask your administrator for a new one.")
        )
    return invitation


Destination = Annotated[str, Depends(_destination)]
OpenInvitation = Annotated[Invitation, Depends(_invitation)]


@router.get("/login")
def login_page(request: Request, db: Database) -> Response:
    return page(request, "accounts/login.html", is_new=not service.has_accounts(db))


@router.post("/login")
def log_in(request: Request, db: Database, destination: Destination, email: Field, password: Password) -> Response:
    try:
        user = service.authenticate(db, email, password, _client_address(request))
    except AccountError as error:
        return page(request, "accounts/login.html", error.status, is_new=False, error=error, email=email)
    start_login(request, db, user)
    return go_to(destination)


@router.post("/logout")
def log_out(request: Request, db: Database) -> Response:
    service.log_out(db, browser_token(request))
    db.commit()
    request.state.token = new_token()
    return go_to("/login")


@router.get("/join/{token}")
def join_page(request: Request, db: Database, _invitation: OpenInvitation) -> Response:
    return _join_page(request, db)


@router.post("/join/{token}")
def join(
    request: Request, db: Database, invitation: OpenInvitation, email: Field, password: Password, name: Field = ""
) -> Response:
    try:
        user = service.join(db, invitation, email, name, password)
    except AccountError as error:
        return _join_page(request, db, error.status, error=error, email=email, name=name)
    start_login(request, db, user)
    return go_to("/")


@router.get("/account")
def show_account(request: Request, db: Database, user: CurrentUser) -> Response:
    return account_page(request, db, user)


@router.post("/account")
def change_password(
    request: Request, db: Database, user: CurrentUser, current: Password, password: Password
) -> Response:
    try:
        service.authenticate(db, user.email, current, _client_address(request))
        service.set_password(db, user, password)
    except AccountError as error:
        return account_page(request, db, user, error.status, error=error)
    start_login(request, db, user)
    return account_page(request, db, user, is_changed=True)


@router.post("/account/language")
def choose_language(
    db: Database, user: CurrentUser, seen: Seen, language: Annotated[Language | None, Form()] = None
) -> Response:
    """An empty field leaves the choice to the browser."""
    db.refresh(user, with_for_update=True)
    require_unchanged(seen, user.language)
    user.language = language
    db.commit()
    return go_to("/account")


def account_page(request: Request, db: Database, user: User, status: int = 200, **values: object) -> Response:
    return page(
        request,
        "accounts/account.html",
        status,
        min_password=MIN_PASSWORD,
        used_bytes=used_bytes(db, user),
        quota_bytes=quota_bytes(db, user),
        uploaders=uploaders_of(db, user),
        form_key=new_id(),
        **values,
    )


def start_login(request: Request, db: Database, user: User) -> None:
    service.log_out(db, browser_token(request))
    request.state.token = service.log_in(db, user)
    db.commit()


def _client_address(request: Request) -> str:
    return request.client.host if request.client else ""


def _join_page(request: Request, db: Database, status: int = 200, **values: object) -> Response:
    is_first = not service.has_accounts(db)
    return page(request, "accounts/join.html", status, is_first=is_first, min_password=MIN_PASSWORD, **values)
