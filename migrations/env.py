"""Lectern hands Alembic its connection; the alembic command connects by the settings."""

from alembic import context

from app.settings import Settings
from app.store import Store
from app.store.tables import Table

connection = context.config.attributes.get("connection") or Store.open(Settings()).engine.connect()
context.configure(connection=connection, target_metadata=Table.metadata, render_as_batch=True)
with context.begin_transaction():
    context.run_migrations()
