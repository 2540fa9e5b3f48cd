"""Who is asking."""

from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.accounts.service import logged_in_user
from app.store.tables import ApiToken, User
from app.translation import _, switch_language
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


def recognise(request: Request, db: Session) -> User | None:
    """Whoever is signed in on this browser. The rest of the request is in the language that they have chosen."""
    user = request.state.user = logged_in_user(db, browser_token(request))
    if user and user.language:
        switch_language(user.language)
    return user


def _current_user(request: Request, db: Database) -> User:
    if user := getattr(request.state, "token_user", None):
        return user
    if (user := recognise(request, db)) is None:
        raise HTTPException(401, _("Sign in to continue."))
    return user


CurrentUser = Annotated[User, Depends(_current_user)]


def _administrator(user: CurrentUser) -> User:
    if not user.is_admin:
        raise HTTPException(403, _("Only an administrator can do that."))
    return user


Administrator = Annotated[User, Depends(_administrator)]
