"""The installation, its accounts, and the ways into them."""

import time

from sqlalchemy import BigInteger, String, false
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.store.tables.base import Table, part_of, random_key
from app.translation import Language


class Installation(Table):
    """One row, for what holds throughout."""

    __tablename__ = "installation"

    id: Mapped[str] = random_key()  # of this very database: a copy gets another
    has_folder: Mapped[bool] = mapped_column(default=False, server_default=false())  # a data folder holds the id
    quota_bytes: Mapped[int | None] = mapped_column(BigInteger)  # for each account; None is no limit


class User(Table):
    __tablename__ = "users"
    id: Mapped[str] = random_key()
    email: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    password_hash: Mapped[str]  # empty for an account that only single sign-on opens
    is_admin: Mapped[bool]
    is_suspended: Mapped[bool] = mapped_column(default=False, server_default=false())
    sso_subject: Mapped[str | None] = mapped_column(index=True, unique=True)  # the provider and its name for them
    quota_bytes: Mapped[int | None] = mapped_column(BigInteger)  # None leaves it to the installation's
    language: Mapped[Language | None] = mapped_column(String)  # of the pages; None leaves it to the browser
    tokens: Mapped[list["ApiToken"]] = relationship(
        back_populates="user", order_by="ApiToken.created_at", passive_deletes="all"
    )


class ApiToken(Table):
    __tablename__ = "api_tokens"
    id: Mapped[str] = random_key()
    user_id: Mapped[str] = part_of("users")
    token_hash: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    created_at: Mapped[float] = mapped_column(default=time.time)
    user: Mapped[User] = relationship(back_populates="tokens")


class Login(Table):
    """A signed-in browser. Only hashes of tokens are stored, here and in invitations."""

    __tablename__ = "logins"
    token_hash: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[str] = part_of("users")
    expires_at: Mapped[float]
    user: Mapped[User] = relationship(lazy="joined")


class LoginAttempt(Table):
    __tablename__ = "login_attempts"
    id: Mapped[int] = mapped_column(primary_key=True)
    email_hash: Mapped[str] = mapped_column(index=True)
    address: Mapped[str] = mapped_column(index=True)
    made_at: Mapped[float] = mapped_column(default=time.time)


class Invitation(Table):
    __tablename__ = "invitations"
    token_hash: Mapped[str] = mapped_column(primary_key=True)
    is_admin: Mapped[bool]
    expires_at: Mapped[float]
    maker_id: Mapped[str | None] = part_of("users")  # None for the first account's, and those of versions up to 0.2
    invitee: Mapped[str] = mapped_column(default="", server_default="")  # as its maker noted
    maker: Mapped[User | None] = relationship()


class SentForm(Table):
    """A form that must not count again if the browser sends it again."""

    __tablename__ = "sent_forms"
    key: Mapped[str] = mapped_column(String(32), primary_key=True)
    sent_at: Mapped[float] = mapped_column(default=time.time)
