"""A clip's file: asking for it, withdrawing it and erasing it. The caller holds the lecture's lock, and commits."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, delete, select
from sqlalchemy.orm import Session

from app.store import Store
from app.store.erasure import erase_with_commit
from app.store.tables import Clip, Job, Lecture, Recording, State, Step, new_id

PICTURE_BITS_A_SECOND = 3_000_000  # at most
OTHER_BITS_A_SECOND = 200_000  # sound, captions and the container


def most_bytes(length_ms: int) -> int:
    return length_ms * (PICTURE_BITS_A_SECOND + OTHER_BITS_A_SECOND) // 8000


def clips_of(db: Session, lecture: Lecture, *which: ColumnElement[bool]) -> Sequence[Clip]:
    """The newest first."""
    own = select(Clip).join(Recording).where(Recording.lecture_id == lecture.id, *which)
    return db.scalars(own.order_by(Clip.created_at.desc())).all()


def ask_for_clip(db: Session, clip: Clip) -> None:
    """It is new, or has just been withdrawn."""
    clip.version, clip.state, clip.size = new_id(), State.PENDING, most_bytes(clip.length_ms)
    db.add_all([clip, Job(recording_id=clip.recording.id, clip_id=clip.id, step=Step.CLIP)])


def withdraw_clips(db: Session, store: Store, clips: Sequence[Clip]) -> None:
    """Their files and words go. Their owner can have them made again, and must then preview them again."""
    for clip in clips:
        db.execute(delete(Job).filter_by(clip_id=clip.id))
        erase_with_commit(db, store, store.media.clip(clip))
        clip.state, clip.size, clip.captions, clip.is_approved = None, 0, "", False


def erase_clips(db: Session, store: Store, clips: Sequence[Clip]) -> None:
    withdraw_clips(db, store, clips)
    for clip in clips:
        db.delete(clip)
