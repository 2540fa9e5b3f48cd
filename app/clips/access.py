"""A clip exists for its lecture's owner and, once they have previewed it, for those they share it with.

Sharing the lecture does not share its clips, and sharing a clip gives nothing of the lecture.
"""

from collections.abc import Sequence
from typing import Annotated

from fastapi import Depends, HTTPException
from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from app.accounts.access import CurrentUser
from app.store.tables import Clip, ClipShare, User
from app.translation import _
from app.web.dependencies import Database


def _is_shared_with(user: User) -> ColumnElement[bool]:
    return Clip.is_approved & Clip.id.in_(select(ClipShare.clip_id).filter_by(user_id=user.id))


def clips_shared_with(db: Session, user: User) -> Sequence[Clip]:
    return db.scalars(select(Clip).where(_is_shared_with(user)).order_by(Clip.created_at.desc())).all()


def is_own(clip: Clip, user: User) -> bool:
    return clip.recording.lecture.owner_id == user.id


def no_such_clip() -> HTTPException:
    return HTTPException(404, _("There is no such clip in your account."))


def _seen_clip(clip_id: str, user: CurrentUser, db: Database) -> Clip:
    clip = db.get(Clip, clip_id) if clip_id.isalnum() else None
    if clip and (is_own(clip, user) or db.scalar(select(Clip.id).where(Clip.id == clip.id, _is_shared_with(user)))):
        return clip
    raise no_such_clip()


SeenClip = Annotated[Clip, Depends(_seen_clip)]


def _own_clip(clip: SeenClip, user: CurrentUser) -> Clip:
    if not is_own(clip, user):
        raise HTTPException(403, _("Only the lecture’s owner can do that."))
    return clip


OwnClip = Annotated[Clip, Depends(_own_clip)]
