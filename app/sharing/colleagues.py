"""Naming a colleague, and whom a colleague may upload for."""

from typing import Annotated, Literal

from fastapi import Form, HTTPException
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.accounts.service import find_user
from app.store.tables import Uploader, User
from app.translation import _

SharedRole = Annotated[Literal["viewer", "coder"], Form()]


def require_account(db: Session, email: str) -> User:
    if (user := find_user(db, email)) is None:
        raise HTTPException(
            422, _("Nobody here has the address {email}. An administrator can invite them.", email=email)
        )
    return user


def find_colleague(db: Session, owner_id: str, email: str) -> User:
    colleague = require_account(db, email)
    if colleague.id == owner_id:
        raise HTTPException(422, _("That is your own address."))
    return colleague


def uploaders_of(db: Session, owner: User) -> list[User]:
    allowed = select(Uploader.user_id).filter_by(owner_id=owner.id)
    return list(db.scalars(select(User).where(User.id.in_(allowed)).order_by(User.name)))


def owners_served_by(db: Session, sender: User) -> list[User]:
    """Those for whom this person may upload. A suspended account takes nothing in."""
    allowing = select(Uploader.owner_id).filter_by(user_id=sender.id)
    return list(db.scalars(select(User).where(User.id.in_(allowing), ~User.is_suspended).order_by(User.name)))


def owner_of_upload(db: Session, sender: User, email: str) -> User:
    """The sender, unless `email` names someone who lets them upload. A refusal does not say who has an account."""
    owner = find_user(db, email) if email else sender
    if owner is None or (owner.id != sender.id and owner not in owners_served_by(db, sender)):
        raise HTTPException(403, _("You may not upload for {email}.", email=email))
    return owner
