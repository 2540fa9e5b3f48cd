"""How much an account may store: its recordings as they were uploaded, its clips, and its uploads under way."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.store.tables import Clip, Installation, Lecture, Recording, RecordingFile, Upload, User

UNITS = (("TB", 10**12, 2), ("GB", 10**9, 2), ("MB", 10**6, 1), ("kB", 10**3, 0))  # and the decimals worth showing


def amount(size: int) -> str:
    """120 MB, or 1.25 GB."""
    for unit, unit_bytes, decimals in UNITS:
        if size >= unit_bytes:
            return f"{round(size / unit_bytes, decimals):g} {unit}"
    return f"{size} B"


def quota_bytes(db: Session, user: User) -> int | None:
    """None where there is no limit."""
    return user.quota_bytes if user.quota_bytes is not None else db.scalar(select(Installation.quota_bytes))


def used_bytes(db: Session, user: User) -> int:
    files = select(func.sum(RecordingFile.size)).select_from(Lecture).join(Recording).join(RecordingFile)
    stored = db.scalar(files.where(Lecture.owner_id == user.id, ~Lecture.is_expired, ~Lecture.is_sample))
    arriving = db.scalar(select(func.sum(Upload.size)).filter_by(owner_id=user.id))
    clips = select(func.sum(Clip.size)).join(Recording).join(Lecture).where(Lecture.owner_id == user.id)
    return int(db.scalar(clips) or 0) + int(stored or 0) + int(arriving or 0)
