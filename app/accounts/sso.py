"""Single sign-on by OpenID Connect. An account is known by its provider's subject, never by its email address."""

import logging
from typing import Annotated, Any

import httpx2
from anyio import to_thread
from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request, Response
from sqlalchemy import select
from sqlalchemy.orm import Session
from starlette.middleware.sessions import SessionMiddleware

from app.accounts import service
from app.accounts.routes import Destination, start_login
from app.settings import Settings
from app.store.tables import TEXT_LIMIT, User
from app.timeline.wording import one_line
from app.web.dependencies import Config, Database, SiteAddress
from app.web.pages import go_to
from app.web.security import browser_token, csrf_token, digest

router = APIRouter(prefix="/sso")
FLOW_SECONDS = 600
UNREACHABLE = "Your institution’s sign-on service could not be reached. Try again, or tell your administrator."
log = logging.getLogger(__name__)


def set_up(app: FastAPI, settings: Settings) -> None:
    app.state.provider = None
    if not settings.oidc_issuer:
        return
    from authlib.integrations.starlette_client import OAuth

    app.state.provider = OAuth().register(
        "provider",
        client_id=settings.oidc_client_id,
        client_secret=settings.oidc_client_secret,
        server_metadata_url=f"{settings.oidc_issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={"scope": "openid email profile", "code_challenge_method": "S256"},
    )
    # Holds the state, the nonce and the code verifier while the browser is away.
    key, is_https = digest(f"sso:{settings.oidc_client_secret}"), settings.address.startswith("https:")
    app.add_middleware(
        SessionMiddleware,
        secret_key=key,
        session_cookie="lectern_sso",
        max_age=FLOW_SECONDS,
        path="/sso",
        https_only=is_https,
    )


def _provider(request: Request) -> Any:
    if request.app.state.provider is None:
        raise HTTPException(404, "Single sign-on is not set up on this server.")
    return request.app.state.provider


Provider = Annotated[Any, Depends(_provider)]


@router.get("")
async def begin_sign_on(
    request: Request, provider: Provider, site: SiteAddress, destination: Destination, connect: str = ""
) -> Response:
    """Only the account page knows the token that connects the signed-in account."""
    request.session.update(next=destination, connects=connect if connect == digest(csrf_token(request)) else None)
    try:
        return await provider.authorize_redirect(request, f"{site}/sso/callback")
    except httpx2.HTTPError as error:
        log.warning("The sign-on provider cannot be reached: %s", error)
        raise HTTPException(502, UNREACHABLE) from None


@router.get("/callback")
async def finish_sign_on(request: Request, db: Database, settings: Config, provider: Provider) -> Response:
    from authlib.common.errors import AuthlibBaseError

    try:
        token = await provider.authorize_access_token(request)
        claims = dict(token["userinfo"])
        if "email" not in claims and (more := await provider.userinfo(token=token))["sub"] == claims["sub"]:
            claims = dict(more) | claims
    except (AuthlibBaseError, KeyError) as error:
        log.warning("A sign-on was refused: %s", type(error).__name__)
        raise HTTPException(
            400, "The sign-on was cancelled or has expired. Go back to the sign-in page and try again."
        ) from None
    except httpx2.HTTPError:
        raise HTTPException(502, UNREACHABLE) from None
    await to_thread.run_sync(lambda: start_login(request, db, _account(request, db, settings, claims)))
    return go_to(request.session.pop("next", "/"))


def _account(request: Request, db: Session, settings: Settings, claims: dict[str, Any]) -> User:
    subject = f"{claims['iss']} {claims['sub']}"
    user = db.scalar(select(User).filter_by(sso_subject=subject))
    is_connecting = request.session.pop("connects", None) == digest(csrf_token(request))
    if is_connecting and (own := service.logged_in_user(db, browser_token(request))):
        if user and user is not own:
            raise HTTPException(409, "That sign-on belongs to another account here.")
        user, own.sso_subject = own, subject
    if user:
        if user.is_suspended:
            raise HTTPException(403, service.SUSPENDED)
        return user
    email = one_line(str(claims.get("email", ""))).lower()
    if service.find_user(db, email):
        raise HTTPException(
            409, f"{email} has an account already. Sign in with its password, and connect it under Account."
        )
    local, _, domain = email.rpartition("@")
    if (
        not local
        or domain not in settings.oidc_domains.lower().replace(",", " ").split()
        or claims.get("email_verified") in (False, "false")
    ):
        raise HTTPException(403, "You have no account here. Ask your administrator for an invitation.")
    if not service.has_accounts(db):
        raise HTTPException(403, "The first account is made with the link that Lectern printed when it started.")
    name = one_line(str(claims.get("name", "")))[:TEXT_LIMIT] or local
    db.add(user := User(email=email, name=name, password_hash="", is_admin=False, sso_subject=subject))
    db.flush()
    return user
