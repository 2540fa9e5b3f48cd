"""Changes to a lecture, one at a time, and the new analysis that a change to its recordings starts."""

from collections.abc import Iterator
from contextlib import contextmanager

from fastapi import HTTPException
from sqlalchemy import ColumnElement, delete
from sqlalchemy.orm import Session

from app.store import Store
from app.store.erasure import erase_with_commit, finish_erasures
from app.store.jobs import lock_lecture, start_analysis
from app.store.queue import wake_workers
from app.store.tables import Analysis, Lecture, State
from app.translation import _


@contextmanager
def changing(db: Session, store: Store, lecture: Lecture) -> Iterator[None]:
    """Locks the lecture and reads it afresh. Commits the changes made inside, and removes the files that they doom."""
    if lock_lecture(db, lecture.id) is None:
        raise HTTPException(404, _("This lecture has been deleted."))
    for row in (*lecture.recordings, *lecture.analyses, lecture):
        db.expire(row)
    yield
    db.commit()
    finish_erasures(store)


@contextmanager
def reanalysing(db: Session, store: Store, lecture: Lecture) -> Iterator[None]:
    """Commits the changes made inside. An unfinished analysis is dropped; the finished one stays until replaced."""
    require_real(lecture)
    with changing(db, store, lecture):
        require_recordings(lecture)
        drop_analyses(db, store, lecture, Analysis.state != State.DONE)
        yield
        start_analysis(db, lecture)
    wake_workers(store.queue, 1)


def require_recordings(lecture: Lecture) -> None:
    if lecture.is_expired:
        raise HTTPException(
            409, _("This lecture’s recordings have been erased, because this server keeps them only for a time.")
        )


def require_real(lecture: Lecture) -> None:
    if lecture.is_sample:
        raise HTTPException(
            409,
            _("The sample lecture is simulated, so this cannot be changed. Upload a recording of your own to try it."),
        )


def drop_analyses(db: Session, store: Store, lecture: Lecture, *which: ColumnElement[bool]) -> None:
    dropped = db.scalars(delete(Analysis).filter_by(lecture_id=lecture.id).where(*which).returning(Analysis)).all()
    erase_with_commit(db, store, *map(store.media.analysis, dropped))
    db.expire(lecture, ["analyses"])
