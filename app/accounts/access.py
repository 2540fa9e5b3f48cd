"""Who is asking."""

from typing import Annotated

from fastapi import Depends, HTTPException, Request

from app.accounts.service import logged_in_user
from app.store.tables import User
from app.web.dependencies import Database
from app.web.security import browser_token


def _current_user(request: Request, db: Database) -> User:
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
