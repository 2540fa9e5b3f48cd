"""Who is asking."""

from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from sqlalchemy import select

from app.accounts.service import logged_in_user
from app.store.tables import ApiToken, User
from app.web.dependencies import Database
from app.web.security import browser_token, digest


def require_token(
    request: Request,
    db: Database,
    sent: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
) -> None:
    token = db.scalar(select(ApiToken).filter_by(token_hash=digest(sent.credentials))) if sent else None
    if token is None:
        raise HTTPException(401, "Send a personal token from your account page as “Authorization: Bearer …”.")
    request.state.token_user = token.user


def _current_user(request: Request, db: Database) -> User:
    if user := getattr(request.state, "token_user", None):
        return user
    request.state.user = logged_in_user(db, browser_token(request))
    if request.state.user is None:
        raise HTTPException(401, "Sign in to continue.")
    return request.state.user


CurrentUser = Annotated[User, Depends(_current_user)]


def _administrator(user: CurrentUser) -> User:
    if not user.is_admin:
        raise HTTPException(403, "Only an administrator can do that.")
    return user


Administrator = Annotated[User, Depends(_administrator)]
