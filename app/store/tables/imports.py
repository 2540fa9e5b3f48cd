"""Codings that people made in other tools."""

from typing import Any

from sqlalchemy import JSON
from sqlalchemy.orm import Mapped, mapped_column

from app.store.tables.base import Table, part_of, random_key


class Import(Table):
    """A person's coding from a file."""

    __tablename__ = "imports"
    id: Mapped[str] = random_key()
    lecture_id: Mapped[str] = part_of("lectures")
    name: Mapped[str]
    rows: Mapped[Any] = mapped_column(JSON, deferred=True)
    targets: Mapped[Any] = mapped_column(JSON)  # the track and label of each of its values
    revision: Mapped[int | None]  # in which it became corrections
