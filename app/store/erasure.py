"""Erasing what people have asked to be rid of."""

from sqlalchemy import ColumnElement, delete
from sqlalchemy.orm import Session

from app.store import Store
from app.store.files import remove
from app.store.tables import Lecture


def erase_lectures(db: Session, store: Store, which: ColumnElement[bool]) -> None:
    """Commits. The files go before the commit, which on a full disk needs their room; if they cannot, the rows stay."""
    for lecture_id in db.scalars(delete(Lecture).where(which).returning(Lecture.id)).all():
        remove(store.media.lectures / lecture_id)
    db.commit()
