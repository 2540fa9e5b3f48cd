"""Connects to SQLite or PostgreSQL and brings its tables up to date."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic_core import from_json
from sqlalchemy import Engine, create_engine, event, func, make_url, select

from app import ROOT
from app.store.private_files import PRIVATE_FILE

SQLITE_PRAGMAS = ("journal_mode=WAL", "foreign_keys=ON", "busy_timeout=30000", "secure_delete=ON")
MIGRATION_LOCK = 0x4C454354
CONNECT_SECONDS = 10  # ample for a busy PostgreSQL; the driver's own limit is over two minutes


def connect(url: str) -> Engine:
    address = make_url(url)
    has_timeout = "connect_timeout" in address.query or "PGCONNECT_TIMEOUT" in os.environ
    if address.get_backend_name() == "postgresql" and not has_timeout:
        address = address.update_query_dict({"connect_timeout": str(CONNECT_SECONDS)})
    # The web's threads bound the connections; a bounded pool would let waiting requests starve the holders.
    engine = create_engine(
        address, pool_pre_ping=True, max_overflow=-1, hide_parameters=True, json_deserializer=from_json
    )
    if engine.dialect.name == "sqlite":
        event.listen(engine, "connect", _set_pragmas)
    return engine


def sqlite_file(engine: Engine) -> Path | None:
    """None for a database on a server."""
    return Path(engine.url.database or "").resolve() if engine.dialect.name == "sqlite" else None


def remove_sqlite(file: Path) -> None:
    for suffix in ("", "-wal", "-shm"):
        file.with_name(file.name + suffix).unlink(missing_ok=True)


@contextmanager
def advisory_lock(engine: Engine, key: int) -> Iterator[None]:
    """One holder at a time, on any machine. SQLite, which serves one machine, has no such lock."""
    if engine.dialect.name != "postgresql":
        yield
        return
    with engine.begin() as connection:
        connection.execute(select(func.pg_advisory_xact_lock(key)))
        yield


def migrate(engine: Engine, revision: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    file = sqlite_file(engine)
    if file and not file.exists():
        file.touch(PRIVATE_FILE)  # SQLite would let everyone read it; its logs take the same mode
    config = Config()
    config.set_main_option("script_location", str(ROOT / "migrations").replace("%", "%%"))
    with advisory_lock(engine, MIGRATION_LOCK), engine.begin() as connection:
        if file:
            connection.exec_driver_sql("BEGIN IMMEDIATE")  # the driver would commit each change to a table by itself
        config.attributes["connection"] = connection
        command.upgrade(config, revision)


def _set_pragmas(connection: Any, _record: Any) -> None:
    for pragma in SQLITE_PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
