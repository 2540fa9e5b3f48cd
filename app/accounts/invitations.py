"""Links that create one account each. A link is worth as much as its maker's standing. Callers commit."""

import time
from collections.abc import Sequence

from sqlalchemy import Select, delete, or_, select
from sqlalchemy.orm import Session

from app.store.tables import Invitation, User
from app.web.security import digest, new_token

INVITATION_DAYS = 7
INVITATION_SECONDS = INVITATION_DAYS * 86_400


def invite(db: Session, is_admin: bool, maker: User | None = None, invitee: str = "") -> str:
    """Gives the link's token. `invitee` only helps administrators to tell their links apart."""
    token, now = new_token(), time.time()
    db.execute(delete(Invitation).where(Invitation.expires_at < now))
    expires_at = now + INVITATION_SECONDS
    db.add(Invitation(token_hash=digest(token), is_admin=is_admin, expires_at=expires_at, maker=maker, invitee=invitee))
    return token


def find_invitation(db: Session, token: str) -> Invitation | None:
    return db.scalar(_usable().where(Invitation.token_hash == digest(token)))


def list_invitations(db: Session) -> Sequence[Invitation]:
    """Those that can still be used, newest first."""
    return db.scalars(_usable().order_by(Invitation.expires_at.desc())).all()


def revoke_invitation(db: Session, token_hash: str) -> bool:
    """False if it has been used or revoked already."""
    return bool(db.scalar(delete(Invitation).filter_by(token_hash=token_hash).returning(Invitation.token_hash)))


def revoke_invitations_of(db: Session, maker: User) -> None:
    """Also those whose maker is not known, since they may be this one's."""
    db.execute(delete(Invitation).where(or_(Invitation.maker_id == maker.id, Invitation.maker_id.is_(None))))


def _usable() -> Select[Invitation]:
    # The maker is checked too, for a link made in the very moment of a suspension.
    has_standing = or_(Invitation.maker_id.is_(None), Invitation.maker.has(User.is_admin & ~User.is_suspended))
    return select(Invitation).where(Invitation.expires_at > time.time(), has_standing)
