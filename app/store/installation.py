"""Ties a data folder to its database, by an id that is stored in both."""

import fcntl
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Engine, select, update

from app.settings import SQLITE_NAME, Settings
from app.store import Store
from app.store.database import advisory_lock, connect, migrate, sqlite_file
from app.store.evidence import Verdict, judge
from app.store.files import MediaFolder
from app.store.private_files import make_folder, write_text
from app.store.tables import Installation

ID_FILE = "installation-id"
START_LOCK = 0x4C454355
log = logging.getLogger(__name__)


class WrongDatabase(Exception):
    """The database and the data folder have been left as they were. The message says what to do."""


def open_installation(settings: Settings, despite_doubt: bool = False) -> Store:
    """The store, migrated, if its database is the data folder's. A new or an older folder is tied to it.

    `despite_doubt` lets a server go on, untied, with a database that may be out of date: the signs of that are also
    those of an upload that failed.
    """
    engine = connect(settings.database)
    try:
        make_folder(settings.data)
        with _locked(settings.data, fcntl.LOCK_EX), advisory_lock(engine, START_LOCK):
            verdict = judge(settings, engine, folder_id(settings.data))
            if verdict == Verdict.FOREIGN:
                raise WrongDatabase(_refusal(settings, engine))
            if verdict == Verdict.DOUBTFUL:
                if not despite_doubt:
                    raise WrongDatabase(_doubt(settings, engine))
                log.warning("%s", _doubt(settings, engine))
            migrate(engine)
            if verdict == Verdict.BELONGS:
                tie(settings.data, engine)
                _mention_leftover(settings.data / SQLITE_NAME, engine)
            return Store.open(settings)
    finally:
        engine.dispose()


def folder_id(data: Path) -> str | None:
    try:
        return (data / ID_FILE).read_text("ascii", errors="replace").strip()
    except FileNotFoundError:
        return None


def tie(data: Path, engine: Engine) -> None:
    """Makes `engine` the folder's database. The file comes first, so that the next start finishes after a crash."""
    with engine.begin() as connection:
        own_id, has_folder = connection.execute(select(Installation.id, Installation.has_folder)).one()
        if folder_id(data) != own_id:
            write_text(data / ID_FILE, f"{own_id}\n")
        if not has_folder:
            connection.execute(update(Installation).values(has_folder=True))


@contextmanager
def in_use(media: MediaFolder) -> Iterator[None]:
    """Held by servers and workers for as long as they run."""
    with _locked(media.root, fcntl.LOCK_SH):
        yield


@contextmanager
def alone(media: MediaFolder) -> Iterator[None]:
    """Keeps this machine's servers and workers from starting. Raises BlockingIOError if one is running."""
    with _locked(media.root, fcntl.LOCK_EX | fcntl.LOCK_NB):
        yield


@contextmanager
def _locked(folder: Path, operation: int) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, operation)
        yield
    finally:
        os.close(descriptor)


def _mention_leftover(file: Path, engine: Engine) -> None:
    if file.exists() and sqlite_file(engine) != file.resolve():
        log.warning("%s is no longer used. It keeps what people delete, so remove it once all is well.", file)


def _refusal(settings: Settings, engine: Engine) -> str:
    if settings.database_url:
        return (
            f"The database {_name(engine)} does not belong to the data folder {settings.data}. "
            "Check LECTERN_DATABASE_URL, and --data or LECTERN_DATA."
        )
    return (
        f"The data folder {settings.data} belongs to another database than its {SQLITE_NAME}, which is missing or not "
        "current. Set LECTERN_DATABASE_URL as it is set for the server."
    )


def _doubt(settings: Settings, engine: Engine) -> str:
    problem = f"The database {_name(engine)} does not list the same lectures as the data folder {settings.data} holds."
    if settings.database_url:
        return f"{problem} Check LECTERN_DATABASE_URL."
    return (
        f"{problem} If you have moved the database, set LECTERN_DATABASE_URL to the new one. "
        f"If not, confirm this one with: LECTERN_DATABASE_URL={settings.database} lectern check --data {settings.data}"
    )


def _name(engine: Engine) -> str:
    """Without the password, which may also stand in the URL's query."""
    return str(sqlite_file(engine) or engine.url.set(query={}))
