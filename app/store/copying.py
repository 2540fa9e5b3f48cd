"""Copying one database into another, and moving an installation to the copy."""

from sqlalchemy import Connection, Engine, Integer, func, insert, select, text, update
from sqlalchemy import Table as SqlTable

from app.settings import Settings
from app.store import Store
from app.store.database import migrate, remove_sqlite, sqlite_file
from app.store.evidence import read_database
from app.store.installation import alone, tie
from app.store.tables import Installation, Lecture, MachineSpan, Table

ROWS_AT_ONCE = 10  # an analysis, or a recording with its captions, holds megabytes
SPANS_AT_ONCE = 200  # they are small, and nearly all of the rows


class CannotCopy(Exception):
    """The message says why, for the operator."""


def move_database(settings: Settings, store: Store, target: Engine) -> int:
    """Gives the number of lectures. The data folder then refuses its old database, and an SQLite one is deleted."""
    require_empty(target)
    if read_database(target).has_folder:
        raise CannotCopy("The database to fill belongs to a data folder already. Give a new one.")
    try:
        with alone(store.media):
            lectures = copy_database(store.engine, target)
            tie(settings.data, target)
            store.engine.dispose()
            if old_file := sqlite_file(store.engine):  # it would keep whatever people delete from now on
                remove_sqlite(old_file)
    except BlockingIOError:
        raise CannotCopy("Lectern is running, and what it stores meanwhile would be lost. Stop it first.") from None
    return len(lectures)


def copy_database(source: Engine, target: Engine) -> set[str]:
    """All of one moment, or nothing. The target keeps its own id. Gives the ids of the lectures."""
    require_empty(target)
    migrate(target)
    with source.connect() as reading, target.begin() as writing:
        is_sqlite = source.dialect.name == "sqlite"
        reading.exec_driver_sql("BEGIN" if is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        for table in Table.metadata.sorted_tables:
            if table.name != Installation.__tablename__:
                _copy_table(table, reading, writing)
        writing.execute(update(Installation).values(quota_bytes=reading.scalar(select(Installation.quota_bytes))))
        return set(writing.scalars(select(Lecture.id)))


def require_empty(engine: Engine) -> None:
    if read_database(engine).accounts:
        raise CannotCopy("The database to fill has accounts already, and is left as it is. Give an empty one.")


def _copy_table(table: SqlTable, reading: Connection, writing: Connection) -> None:
    writing.execute(table.delete())  # the first account's invitation
    at_once = SPANS_AT_ONCE if table.name == MachineSpan.__tablename__ else ROWS_AT_ONCE
    rows = reading.execute(select(table), execution_options={"yield_per": at_once})
    for batch in rows.mappings().partitions():
        writing.execute(insert(table), [dict(row) for row in batch])
    is_numbered = "id" in table.c and isinstance(table.c.id.type, Integer)
    if is_numbered and writing.dialect.name == "postgresql":
        following = select(func.coalesce(func.max(table.c.id), 0) + 1).scalar_subquery()
        writing.execute(select(func.setval(func.pg_get_serial_sequence(table.name, "id"), following, text("false"))))
