"""Single sign-on by OpenID Connect. An account is known by its provider's subject, never by its email address."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import httpx2
from anyio import to_thread
from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request, Response
from sqlalchemy import select
from sqlalchemy.orm import Session
from starlette.middleware.sessions import SessionMiddleware

from app.accounts import service
from app.accounts.routes import Destination, start_login
from app.accounts.sso_claims import Claims, Issuer, email_of, why_domain_is_refused, why_email_is_unproven
from app.settings import Settings
from app.store.tables import TEXT_LIMIT, User
from app.translation import N_, _
from app.web.dependencies import Config, Database, SiteAddress
from app.web.pages import go_to
from app.web.security import browser_token, csrf_token, digest
from app.wording import one_line

router = APIRouter(prefix="/sso")
FLOW_SECONDS = 600
UNREACHABLE = N_("Your institution’s sign-on service could not be reached. Try again, or tell your administrator.")
MISCONFIGURED = N_(
    "Single sign-on is not set up correctly on this server. Tell your administrator: the log has the cause."
)
INTERRUPTED = N_("The sign-on was cancelled or has expired. Go back to the sign-in page and try again.")
UNPROVEN = N_("Your sign-on service did not confirm your email address. Ask your administrator for an invitation.")
NO_ACCOUNT = N_("You have no account here. Ask your administrator for an invitation.")
log = logging.getLogger(__name__)


def set_up(app: FastAPI, settings: Settings) -> None:
    app.state.provider = None
    if not settings.oidc_issuer:
        return
    from authlib.integrations.starlette_client import OAuth

    issuer = app.state.issuer = Issuer.from_setting(settings.oidc_issuer)
    app.state.provider = OAuth().register(
        "provider",
        client_id=settings.oidc_client_id,
        client_secret=settings.oidc_client_secret,
        server_metadata_url=f"{issuer.url}/.well-known/openid-configuration",
        issuer=issuer.template,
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
        raise HTTPException(404, _("Single sign-on is not set up on this server."))
    return request.app.state.provider


Provider = Annotated[Any, Depends(_provider)]


@router.get("")
async def begin_sign_on(
    request: Request, provider: Provider, site: SiteAddress, destination: Destination, connect: str = ""
) -> Response:
    """Only the account page knows the token that connects the signed-in account."""
    request.session.update(next=destination, connects=connect if connect == digest(csrf_token(request)) else None)
    with _explaining_failures():
        return await provider.authorize_redirect(request, f"{site}/sso/callback")


@router.get("/callback")
async def finish_sign_on(request: Request, db: Database, settings: Config, provider: Provider) -> Response:
    issuer: Issuer = request.app.state.issuer
    with _explaining_failures():
        token = await provider.authorize_access_token(request, claims_options=issuer.claims_options())
        if not token.get("userinfo"):
            raise _refusal(502, _(MISCONFIGURED), "the provider sent no ID token")
        claims = dict(token["userinfo"])
        # Entra's proof of an address holds only for the one in the token.
        if not claims.get("email") and not issuer.template and "userinfo_endpoint" in provider.server_metadata:
            profile = await provider.userinfo(token=token)  # Authlib checks that it is the same subject's
            claims = dict(profile) | claims | {"email": profile.get("email")}
    await to_thread.run_sync(lambda: start_login(request, db, _account(request, db, settings, issuer, claims)))
    return go_to(request.session.pop("next", "/"))


@contextmanager
def _explaining_failures() -> Iterator[None]:
    """Turns whatever goes wrong with the provider into a refusal."""
    from authlib.common.errors import AuthlibBaseError
    from authlib.integrations.base_client.errors import InvalidIDTokenError, MismatchingIssuerError

    try:
        yield
    except MismatchingIssuerError as error:
        cause = f"LECTERN_OIDC_ISSUER must be the issuer that the provider states. {error.description}"
        raise _refusal(502, _(MISCONFIGURED), cause) from None
    except InvalidIDTokenError as error:
        raise _refusal(400, _(INTERRUPTED), f"the ID token is not valid ({error})") from None
    except AuthlibBaseError as error:
        # A provider's description may name the person, so only the error's code and Entra's number for it are kept.
        codes = re.findall(r"^\w{1,60}$", str(error.error)) + re.findall(r"AADSTS\d{1,9}", str(error.description))[:1]
        raise _refusal(400, _(INTERRUPTED), f"the exchange with the provider ended in: {' '.join(codes)}") from None
    except httpx2.HTTPError as error:
        raise _refusal(502, _(UNREACHABLE), f"the provider cannot be reached: {error!r}") from None
    except (ValueError, RuntimeError) as error:  # not JSON, or without an endpoint
        cause = f"the provider's answer is not OpenID Connect ({type(error).__name__}); check LECTERN_OIDC_ISSUER"
        raise _refusal(502, _(MISCONFIGURED), cause) from None


def _account(request: Request, db: Session, settings: Settings, issuer: Issuer, claims: Claims) -> User:
    subject = issuer.subject(claims)
    user = db.scalar(select(User).filter_by(sso_subject=subject))
    is_connecting = request.session.pop("connects", None) == digest(csrf_token(request))
    if is_connecting and (own := service.logged_in_user(db, browser_token(request))):
        if user and user is not own:
            raise _refusal(
                409, _("That sign-on belongs to another account here."), "it is connected to another account"
            )
        user, own.sso_subject = own, subject
    if user is None:
        return _new_account(db, settings, issuer, claims)
    if user.is_suspended:
        raise _refusal(403, _(service.SUSPENDED), "the account is suspended")
    return user


def _new_account(db: Session, settings: Settings, issuer: Issuer, claims: Claims) -> User:
    if cause := why_email_is_unproven(issuer, claims):
        raise _refusal(403, _(UNPROVEN), cause)
    email = email_of(claims)
    if service.find_user(db, email):
        message = _(
            "{email} has an account already. Sign in with its password, and connect it under Account.", email=email
        )
        raise _refusal(409, message, "the email address has an account that is not connected to this sign-on")
    if cause := why_domain_is_refused(issuer, claims, settings.sign_on_domains):
        raise _refusal(403, _(NO_ACCOUNT), cause)
    if not service.has_accounts(db):
        message = _("The first account is made with the link that Lectern printed when it started.")
        raise _refusal(403, message, "there is no administrator yet")
    name = one_line(str(claims.get("name") or ""))[:TEXT_LIMIT] or email.rpartition("@")[0]
    user = User(email=email, name=name, password_hash="", is_admin=False, sso_subject=issuer.subject(claims))
    db.add(user)
    db.flush()
    return user


def _refusal(status: int, message: str, cause: str) -> HTTPException:
    """`message` is for the person. `cause` is logged for the operator, and names nobody."""
    log.warning("A sign-on was refused: %s", cause)
    return HTTPException(status, message)
