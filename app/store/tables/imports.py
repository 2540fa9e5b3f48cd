"""Codings that people made in other tools."""

from typing import Any

from sqlalchemy import JSON
from sqlalchemy.orm import Mapped, mapped_column

from app.store.tables.base import Table, part_of, random_key, written_by


class Import(Table):
    """A person's coding from a file."""

    __tablename__ = "imports"
    id: Mapped[str] = random_key()
    lecture_id: Mapped[str] = part_of("lectures")
    author_id: Mapped[str | None] = written_by()  # who imported it, or last applied it
    name: Mapped[str]
    rows: Mapped[Any] = mapped_column(JSON, deferred=True)
    edits: Mapped[Any] = mapped_column(JSON, nullable=True, deferred=True)  # if the file began as an export
    targets: Mapped[Any] = mapped_column(JSON)  # the track and label of each of its values
    revision: Mapped[int | None]  # in which it became corrections
