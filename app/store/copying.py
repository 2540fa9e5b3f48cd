"""Backups, and moving to another database. A backup is a data folder of its own, with an SQLite database."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from sqlalchemy import Engine, Integer, func, insert, select, text

from app.store import Store
from app.store.database import connect, migrate
from app.store.files import MediaFolder, remove
from app.store.tables import Lecture, Table, User

DATABASE = "lectern.db"
ROWS_AT_ONCE = 200  # some hold megabytes


class CannotCopy(Exception):
    """Nothing has been changed. The message says why."""


def back_up(store: Store, folder: Path) -> int:
    """Safe while the server runs. Gives the number of lectures."""
    if folder.exists() and any(folder.iterdir()):
        raise CannotCopy(f"{folder} is not empty.")
    if folder.resolve().is_relative_to(store.media.root):
        raise CannotCopy(f"{folder} lies inside the folder that it would copy.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    lectures, unfinished = MediaFolder(folder / "media").lectures, folder / "unfinished.db"
    # Files are copied before and after the database, so that whatever its snapshot names is in one of the two.
    _copy_files(store.media.lectures, lectures)
    copy = connect(f"sqlite:///{unfinished}")
    ids = copy_database(store.engine, copy)
    copy.dispose()
    _copy_files(store.media.lectures, lectures)
    for stray in (path for path in lectures.iterdir() if path.name not in ids):
        remove(stray)
    unfinished.rename(folder / DATABASE)
    return len(ids)


def restore(folder: Path, store: Store) -> int:
    if not (folder / DATABASE).is_file():
        raise CannotCopy(f"{folder} is no finished backup: it has no {DATABASE}.")
    _require_empty(store.engine)
    _copy_files(MediaFolder(folder / "media").lectures, store.media.lectures)
    with tempfile.TemporaryDirectory(dir=store.media.root) as scratch:  # an older backup is migrated, but not in place
        backup = connect(f"sqlite:///{shutil.copy(folder / DATABASE, scratch)}")
        migrate(backup)
        ids = copy_database(backup, store.engine)
        backup.dispose()
    return len(ids)


def copy_database(source: Engine, target: Engine) -> set[str]:
    """All of one moment, or nothing. Gives the ids of the lectures."""
    migrate(target)
    _require_empty(target)
    with source.connect() as reading, target.begin() as writing:
        is_sqlite = source.dialect.name == "sqlite"
        reading.exec_driver_sql("BEGIN" if is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        for table in Table.metadata.sorted_tables:
            writing.execute(table.delete())  # the first account's invitation
            for rows in (
                reading.execute(select(table), execution_options={"yield_per": ROWS_AT_ONCE}).mappings().partitions()
            ):
                writing.execute(insert(table), [dict(row) for row in rows])
            if target.dialect.name == "postgresql" and "id" in table.c and isinstance(table.c.id.type, Integer):
                following = select(func.coalesce(func.max(table.c.id), 0) + 1).scalar_subquery()
                writing.execute(
                    select(func.setval(func.pg_get_serial_sequence(table.name, "id"), following, text("false")))
                )
        return set(writing.scalars(select(Lecture.id)))


def _require_empty(engine: Engine) -> None:
    with engine.connect() as connection:
        if connection.scalar(select(User.id).limit(1)):
            raise CannotCopy("The database to fill has accounts already, and is left as it is. Give an empty one.")


def _copy_files(source: Path, target: Path) -> None:
    target.mkdir(parents=True, exist_ok=True)
    for path in source.rglob("*"):
        with suppress(FileNotFoundError):  # deleted meanwhile
            copy = target / path.relative_to(source)
            if path.is_file() and not (copy.exists() and copy.stat().st_mtime == path.stat().st_mtime):
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(path, copy)
