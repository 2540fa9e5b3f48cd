"""Connects to SQLite or PostgreSQL and brings its tables up to date."""

from typing import Any

from sqlalchemy import Engine, create_engine, event, text

from app import ROOT

SQLITE_PRAGMAS = ("journal_mode=WAL", "foreign_keys=ON", "busy_timeout=30000", "secure_delete=ON")
MIGRATION_LOCK = 0x4C454354


def connect(url: str) -> Engine:
    # The web's threads bound the connections; a bounded pool would let waiting requests starve the holders.
    engine = create_engine(url, pool_pre_ping=True, max_overflow=-1, hide_parameters=True)
    if engine.dialect.name == "sqlite":
        event.listen(engine, "connect", _set_pragmas)
    return engine


def migrate(engine: Engine, revision: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(ROOT / "migrations").replace("%", "%%"))
    with engine.begin() as connection:
        if engine.dialect.name == "postgresql":
            connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": MIGRATION_LOCK})
        config.attributes["connection"] = connection
        command.upgrade(config, revision)


def _set_pragmas(connection: Any, _record: Any) -> None:
    for pragma in SQLITE_PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
