"""Personal tokens for the API. Each is shown once, and only its hash is kept."""

from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response
from sqlalchemy import delete

from app.accounts.access import CurrentUser
from app.accounts.resending import FormKey, is_resent
from app.accounts.routes import account_page
from app.store.tables import ApiToken
from app.translation import _
from app.web.dependencies import Database, Line
from app.web.pages import go_to
from app.web.security import digest, new_token

router = APIRouter(prefix="/account/tokens")
MAX_TOKENS = 20


@router.post("")
def create_token(
    request: Request, db: Database, user: CurrentUser, name: Annotated[Line, Form()] = "", form_key: FormKey = None
) -> Response:
    if is_resent(db, form_key):
        return go_to("/account?resent=1#tokens")
    if len(user.tokens) >= MAX_TOKENS:
        raise HTTPException(409, _("An account has at most {limit} tokens. Revoke one first.", limit=MAX_TOKENS))
    token = f"lectern_{new_token()}"
    user.tokens.append(ApiToken(token_hash=digest(token), name=name))
    db.commit()
    return account_page(request, db, user, new_token=token)


@router.post("/revoke")
def revoke_token(db: Database, user: CurrentUser, token_id: Annotated[Line, Form()]) -> Response:
    db.execute(delete(ApiToken).filter_by(id=token_id, user_id=user.id))
    db.commit()
    return go_to("/account")
