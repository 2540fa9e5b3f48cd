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
# A recorder rewrites the header of an MKV, WAV or AVI file as it stops. This is several times the longest of them.
HEADER_BYTES = 64 * 1024
MIN_BYTE_VALUES = 64  # in an opening that tells one recording from another. Silence and padding have a few
# Two recordings of one size differ nearly everywhere, so a megabyte from all over a file tells them apart.
SAMPLES, SAMPLE_BYTES = 64, 16 * 1024


def remember(db: Session, owner_id: str, file: RecordingFile, path: Path, takes_captions: bool = True) -> None:
    size, start = path.stat().st_size, _telling_start(path)
    db.add(
        KnownFile(
            owner_id=owner_id,
            file_id=file.id,
            size=size,
            opening=_fingerprint(owner_id, path, start, start + OPENING_BYTES),
            fingerprint=_fingerprint(owner_id, path, start, size),
            takes_captions=takes_captions,
        )
    )


def recognise(db: Session, owner_id: str, path: Path) -> KnownFile | None:
    """The known file that this one is, or else the longest that it has grown from. One in a lecture comes first."""
    starts = {_fingerprint(owner_id, path, start, start + OPENING_BYTES): start for start in (0, HEADER_BYTES)}
    alike = select(KnownFile).filter_by(owner_id=owner_id)
    alike = alike.where(KnownFile.opening.in_(starts), KnownFile.size <= path.stat().st_size)
    for known in db.scalars(alike.order_by(KnownFile.size.desc(), KnownFile.file_id.is_(None))).all():
        if _fingerprint(owner_id, path, starts[known.opening], known.size) == known.fingerprint:
            return known
    return None


def is_outgrown(db: Session, known: KnownFile) -> bool:
    """Whether its lecture has since been given a longer state of the file."""
    longer = select(KnownFile.id).filter_by(file_id=known.file_id).where(KnownFile.size > known.size)
    return db.scalar(longer) is not None


def _telling_start(path: Path) -> int:
    """Past the header, unless the file is so short or so blank that only its header tells it from others."""
    with path.open("rb") as file:
        file.seek(HEADER_BYTES)
        opening = file.read(OPENING_BYTES)
    return HEADER_BYTES if len(opening) == OPENING_BYTES and len(set(opening)) >= MIN_BYTE_VALUES else 0


def _fingerprint(owner_id: str, path: Path, start: int, end: int) -> str:
    """Of a range of a file's bytes. It differs between owners, so that it does not link their accounts."""
    digest = hashlib.sha256(f"{owner_id} {start} {end}".encode())
    length = min(end - start, SAMPLE_BYTES)
    offsets = {start + (end - start - length) * number // (SAMPLES - 1) for number in range(SAMPLES)}
    with path.open("rb", buffering=0) as file:
        for offset in sorted(offsets):
            digest.update(os.pread(file.fileno(), length, offset))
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
