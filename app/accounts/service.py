"""Accounts and logins. Callers commit, except where a docstring says otherwise."""

import time
from functools import cache

from pwdlib import PasswordHash
from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from app.accounts.invitations import invite, revoke_invitation
from app.store.tables import ApiToken, Invitation, Login, LoginAttempt, User
from app.translation import N_, _
from app.web.security import COOKIE_SECONDS, digest, new_token

MIN_PASSWORD = 10
ATTEMPT_MINUTES = 15
ATTEMPTS_PER_ACCOUNT = 8
ATTEMPTS_PER_ADDRESS = 100  # a whole campus may share one address
SUSPENDED = N_("This account is suspended. Ask your administrator.")

_passwords = PasswordHash.recommended()  # Argon2id


class AccountError(Exception):
    """The message is for the person at the form."""

    status = 400


class TooManyAttempts(AccountError):
    status = 429


def has_accounts(db: Session) -> bool:
    return db.scalar(select(User.id).limit(1)) is not None


def find_user(db: Session, email: str) -> User | None:
    return db.scalar(select(User).filter_by(email=_canonical(email)))


def invite_first_account(db: Session) -> str | None:
    """A link's token while there is no account. It replaces any that was printed before."""
    if has_accounts(db):
        return None
    db.execute(delete(Invitation))
    return invite(db, is_admin=True)


def join(db: Session, invitation: Invitation, email: str, name: str, password: str) -> User:
    local, _at, domain = _canonical(email).partition("@")
    if not local or not domain or " " in local + domain:
        raise AccountError(_("Enter an email address, such as name@example.edu."))
    if find_user(db, email):
        raise AccountError(_("That email address already has an account."))
    user = User(
        email=_canonical(email), name=name or local, password_hash=_hash(password), is_admin=invitation.is_admin
    )
    if not revoke_invitation(db, invitation.token_hash):
        raise AccountError(_("This invitation has just been used or revoked."))
    db.add(user)
    db.flush()
    return user


def authenticate(db: Session, email: str, password: str, address: str) -> User:
    """Commits the attempt before checking it, so that attempts made at once all count."""
    email_hash = digest(_canonical(email))
    attempt = LoginAttempt(email_hash=email_hash, address=address)
    db.execute(delete(LoginAttempt).where(LoginAttempt.made_at < time.time() - ATTEMPT_MINUTES * 60))
    db.add(attempt)
    db.commit()
    limits = (
        (LoginAttempt.email_hash == email_hash, ATTEMPTS_PER_ACCOUNT),
        (LoginAttempt.address == address, ATTEMPTS_PER_ADDRESS),
    )
    if any((db.scalar(select(func.count()).where(is_same)) or 0) > limit for is_same, limit in limits):
        db.delete(attempt)
        db.commit()
        raise TooManyAttempts(_("Too many attempts. Wait {minutes} minutes and try again.", minutes=ATTEMPT_MINUTES))
    user = find_user(db, email)
    # An unknown address costs the same time as a known one.
    password_hash = (user and user.password_hash) or _decoy_hash()
    if not _passwords.verify(password, password_hash) or not user:
        raise AccountError(_("That email address and password do not match."))
    if user.is_suspended:
        raise AccountError(_(SUSPENDED))
    db.execute(delete(LoginAttempt).filter_by(email_hash=email_hash))
    return user


def set_password(db: Session, user: User, password: str) -> None:
    """Also signs the account out everywhere, revokes its tokens, and lifts any wait."""
    user.password_hash = _hash(password)
    sign_out_everywhere(db, user)
    db.execute(delete(LoginAttempt).filter_by(email_hash=digest(user.email)))


def sign_out_everywhere(db: Session, user: User) -> None:
    db.execute(delete(Login).filter_by(user_id=user.id))
    db.execute(delete(ApiToken).filter_by(user_id=user.id))


def log_in(db: Session, user: User) -> str:
    token = new_token()
    db.execute(delete(Login).where(Login.expires_at < time.time()))
    db.add(Login(token_hash=digest(token), user_id=user.id, expires_at=time.time() + COOKIE_SECONDS))
    return token


def log_out(db: Session, token: str) -> None:
    db.execute(delete(Login).filter_by(token_hash=digest(token)))


def logged_in_user(db: Session, token: str) -> User | None:
    login = db.get(Login, digest(token))
    return login.user if login and login.expires_at > time.time() else None


def _canonical(email: str) -> str:
    return email.strip().lower()


def _hash(password: str) -> str:
    if len(password) < MIN_PASSWORD:
        raise AccountError(_("Choose a password of at least {limit} characters.", limit=MIN_PASSWORD))
    return _passwords.hash(password)


@cache
def _decoy_hash() -> str:
    return _passwords.hash(new_token())
