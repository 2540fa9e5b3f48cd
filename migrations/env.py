"""Lectern hands Alembic its connection; the alembic command connects by the settings."""

from alembic import context

from app.settings import Settings
from app.store import Store
from app.store.tables import Table

connection = context.config.attributes.get("connection") or Store.open(Settings()).engine.connect()
# Not in batch mode: on SQLite that may drop a table to rebuild it, and every row that refers to it would go too.
context.configure(connection=connection, target_metadata=Table.metadata)
with context.begin_transaction():
    context.run_migrations()
