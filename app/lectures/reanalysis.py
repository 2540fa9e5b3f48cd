"""Starts a lecture's analysis anew after a change to its recordings."""

from collections.abc import Iterator
from contextlib import contextmanager

from fastapi import HTTPException
from sqlalchemy import delete
from sqlalchemy.orm import Session

from app.store import Store
from app.store.files import remove
from app.store.jobs import lock_lecture, start_analysis
from app.store.queue import wake_workers
from app.store.tables import Analysis, Lecture, State


@contextmanager
def reanalysing(db: Session, store: Store, lecture: Lecture) -> Iterator[None]:
    """Commits the changes made inside. An unfinished analysis is dropped; the finished one stays until replaced."""
    if lock_lecture(db, lecture.id) is None:
        raise HTTPException(404, "This lecture has been deleted.")
    if lecture.is_expired:
        raise HTTPException(409, "This lecture’s recordings have been erased, at the end of their retention.")
    unfinished = delete(Analysis).filter_by(lecture_id=lecture.id).where(Analysis.state != State.DONE)
    dropped = [store.media.analysis(analysis) for analysis in db.scalars(unfinished.returning(Analysis))]
    db.expire_all()
    yield
    start_analysis(db, lecture)
    db.commit()
    for folder in dropped:
        remove(folder)
    wake_workers(store.queue, 1)
