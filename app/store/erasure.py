"""Erases files in step with their rows, and leaves no trace of those rows in the database's log."""

from pathlib import Path

from sqlalchemy import ColumnElement, Engine, delete, select
from sqlalchemy.orm import Session

from app.store import Store
from app.store.carrying import lock_carried_to, renew
from app.store.files import remove
from app.store.tables import Erasure, Lecture

CHECKPOINT_WAIT_MS = 1000  # for readers to finish. Writers wait meanwhile, and the next sweep tries again


def erase_with_commit(db: Session, store: Store, *paths: Path) -> None:
    """Dooms files or folders if the transaction commits, and only then. `finish_erasures` removes them."""
    db.add_all(Erasure(path=path.relative_to(store.media.root).as_posix()) for path in paths)


def finish_erasures(store: Store) -> None:
    """Call it after such a commit. The sweep and the workers call it too, in case a crash came between."""
    with store.session() as db:
        erasures = db.scalars(select(Erasure)).all()
        for erasure in erasures:
            remove(store.media.root / erasure.path)
        for erasure in erasures:
            db.execute(delete(Erasure).filter_by(id=erasure.id))
        db.commit()
    if erasures:
        empty_log(store.engine)


def erase_lectures(db: Session, store: Store, which: ColumnElement[bool]) -> None:
    """Commits. The files go before the commit, which on a full disk needs their room; if they cannot, the rows stay."""
    carried_to = lock_carried_to(db, which)
    for lecture_id in db.scalars(delete(Lecture).where(which).returning(Lecture.id)).all():
        remove(store.media.lectures / lecture_id)
    renew(db, carried_to)
    db.commit()
    empty_log(store.engine)


def empty_log(engine: Engine) -> None:
    """SQLite overwrites deleted rows in its file, but their earlier pages stay in the write-ahead log until this."""
    if engine.dialect.name != "sqlite":
        return
    with engine.connect() as connection:
        usual_wait_ms = connection.exec_driver_sql("PRAGMA busy_timeout").scalar_one()
        connection.exec_driver_sql(f"PRAGMA busy_timeout={CHECKPOINT_WAIT_MS}")
        try:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            connection.exec_driver_sql(f"PRAGMA busy_timeout={usual_wait_ms}")
