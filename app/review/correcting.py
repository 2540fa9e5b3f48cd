"""Stores people's corrections, and has all that depends on them follow."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from fastapi import HTTPException
from sqlalchemy import delete, func, insert, select
from sqlalchemy.orm import Session

from app.learning.offers import learn_from_revision
from app.store import Store
from app.store.jobs import ask_for_coding, lock_lecture
from app.store.queue import wake_workers
from app.store.results import refresh_digest
from app.store.tables import Analysis, Job, Lecture, Step, StoredCorrection, User
from app.timeline.corrections.applying import Correction
from app.timeline.labels import CAMERA
from app.translation import _

MAX_CORRECTIONS = 50_000


@contextmanager
def correcting(db: Session, store: Store, analysis: Analysis) -> Iterator[int]:
    """Commits the changes made inside as one revision of the lecture, whose number it gives."""
    lecture = analysis.lecture
    if (revision := lock_lecture(db, lecture.id)) is None:
        raise HTTPException(404, _("This lecture has been deleted."))
    db.expire(lecture)  # a new analysis may have taken the place of this one meanwhile
    lecture.revision = revision + 1
    shots_before = _state_of_shots(db, lecture)
    yield lecture.revision
    if lecture.shown:
        if _state_of_shots(db, lecture) != shots_before:  # the auto camera's video no longer matches
            db.execute(delete(Job).filter_by(analysis_id=lecture.shown.id, step=Step.RENDER))
            lecture.shown.rendering = None
        learn_from_revision(db, lecture.shown)
        refresh_digest(db, lecture.shown)
        ask_for_coding(db, lecture.shown)
    db.commit()
    wake_workers(store.queue, 1)


def store_corrections(db: Session, lecture: Lecture, author: User, corrections: Sequence[Correction]) -> None:
    """Call it inside `correcting`. What the author had undone can no longer be redone."""
    db.execute(delete(StoredCorrection).filter_by(lecture_id=lecture.id, author_id=author.id, is_undone=True))
    count = db.scalar(select(func.count()).select_from(StoredCorrection).filter_by(lecture_id=lecture.id)) or 0
    if count + len(corrections) > MAX_CORRECTIONS:
        raise HTTPException(409, _("A lecture holds at most {count:,} corrections.", count=MAX_CORRECTIONS))
    origin = {"lecture_id": lecture.id, "author_id": author.id, "revision": lecture.revision}
    if corrections:
        db.execute(insert(StoredCorrection), [origin | vars(correction) for correction in corrections])


def remove_corrections(db: Session, lecture: Lecture, revision: int | None) -> None:
    db.execute(delete(StoredCorrection).filter_by(lecture_id=lecture.id, revision=revision))


def _state_of_shots(db: Session, lecture: Lecture) -> tuple[int, int | None]:
    """Changes whenever a correction of the camera is added, removed, undone or redone."""
    summary = select(func.count(), func.max(StoredCorrection.revision))
    count, latest = db.execute(summary.filter_by(lecture_id=lecture.id, track=CAMERA.key, is_undone=False)).one()
    return count, latest
