"""Recognises a file that an owner has or once had, whatever it is called now, without reading all of it."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from sqlalchemy import ColumnElement, select, update
from sqlalchemy.orm import Session

from app.store import Store
from app.store.jobs import lock_lecture
from app.store.tables import KnownFile, Lecture, Recording, RecordingFile

OPENING_BYTES = 4096  # less than any recording has, so that they stay the same while it grows
# Two recordings of one size differ nearly everywhere, so a megabyte from all over a file tells them apart.
SAMPLES, SAMPLE_BYTES = 64, 16 * 1024


def remember(db: Session, owner_id: str, file: RecordingFile, path: Path, takes_captions: bool = True) -> None:
    size = path.stat().st_size
    opening, whole = fingerprint(owner_id, path, OPENING_BYTES), fingerprint(owner_id, path, size)
    db.add(
        KnownFile(
            owner_id=owner_id,
            file_id=file.id,
            size=size,
            opening=opening,
            fingerprint=whole,
            takes_captions=takes_captions,
        )
    )


def recognise(db: Session, owner_id: str, path: Path) -> KnownFile | None:
    """The known file that this one is, or else the longest that it has grown from. One in a lecture comes first."""
    alike = select(KnownFile).filter_by(owner_id=owner_id, opening=fingerprint(owner_id, path, OPENING_BYTES))
    alike = alike.where(KnownFile.size <= path.stat().st_size)
    for known in db.scalars(alike.order_by(KnownFile.size.desc(), KnownFile.file_id.is_(None))).all():
        if fingerprint(owner_id, path, known.size) == known.fingerprint:
            return known
    return None


def fingerprint(owner_id: str, path: Path, size: int) -> str:
    """Of a file's first `size` bytes. It differs between owners, so that it does not link their accounts."""
    digest = hashlib.sha256(f"{owner_id} {size}".encode())
    last_start = max(size - SAMPLE_BYTES, 0)
    starts = {last_start * number // (SAMPLES - 1) for number in range(SAMPLES)}
    with path.open("rb", buffering=0) as file:
        for start in sorted(starts):
            digest.update(os.pread(file.fileno(), min(size, SAMPLE_BYTES), start))
    return digest.hexdigest()


def remember_stored(store: Store, *which: ColumnElement[bool]) -> None:
    """For lectures that an earlier version stored."""
    is_unknown = ~select(KnownFile.id).where(KnownFile.file_id == RecordingFile.id).exists()
    kept = select(Recording).join(Lecture).where(~Lecture.is_expired, ~Lecture.is_sample, *which)
    with store.session() as db:
        for recording in db.scalars(kept.where(Recording.files.any(is_unknown))).all():
            lock_lecture(db, recording.lecture_id)
            for file in db.scalars(select(RecordingFile).filter_by(recording_id=recording.id).where(is_unknown)).all():
                with suppress(FileNotFoundError):
                    original = store.media.originals(recording)[recording.files.index(file)]
                    remember(db, recording.lecture.owner_id, file, original)
            db.commit()


def refuse_captions(db: Session, recording: Recording) -> None:
    """Captions that its owner has removed must not come back from a watched folder."""
    file_ids = [file.id for file in recording.files]
    db.execute(update(KnownFile).where(KnownFile.file_id.in_(file_ids)).values(takes_captions=False))
