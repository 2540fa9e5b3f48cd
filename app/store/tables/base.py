"""What all tables share."""

import enum
import uuid
from typing import Any

from sqlalchemy import Double, Enum, ForeignKey, MetaData, String
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

TEXT_LIMIT = 200


def new_id() -> str:
    return uuid.uuid4().hex


class Table(DeclarativeBase):
    # SQLite can alter only constraints that have names.
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_name)s",
        }
    )
    type_annotation_map = {float: Double, enum.Enum: Enum(enum.Enum, native_enum=False, length=20)}  # noqa: RUF012


def random_key() -> Mapped[str]:
    return mapped_column(String(32), primary_key=True, default=new_id)


def part_of(table: str) -> Mapped[Any]:
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), index=True)


def written_by() -> Mapped[Any]:
    return mapped_column(ForeignKey("users.id", ondelete="SET NULL"), index=True)
