"""Which databases a test runs on. Without a mark, one that has `settings` runs on both."""

import uuid
from contextlib import contextmanager

import pytest
from sqlalchemy import NullPool, create_engine, make_url, text

on_sqlite = pytest.mark.parametrize("settings", ["sqlite"], indirect=True)
on_postgresql = pytest.mark.parametrize("settings", ["postgresql+redis"], indirect=True)


@contextmanager
def new_postgres_database(server_url):
    """Gives the URL of an empty database, and drops it afterwards."""
    name = f"lectern_test_{uuid.uuid4().hex}"
    server = create_engine(server_url, isolation_level="AUTOCOMMIT", poolclass=NullPool)
    with server.connect() as connection:
        connection.execute(text(f"CREATE DATABASE {name}"))
    try:
        yield make_url(server_url).set(database=name).render_as_string(hide_password=False)
    finally:
        with server.connect() as connection:
            connection.execute(text(f"DROP DATABASE {name} WITH (FORCE)"))
