"""What all tables share."""

import enum
import json
import uuid
from typing import Any

from sqlalchemy import Dialect, Double, Enum, ForeignKey, Integer, MetaData, String, TypeDecorator
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from app.timeline.clocks import FirstRecordingMs, LectureMs, RecordingMs
from app.timeline.messages import Message

TEXT_LIMIT = 200


def new_id() -> str:
    return uuid.uuid4().hex


class StoredMessage(TypeDecorator[Message]):
    """A message as JSON in a text column."""

    impl = String
    cache_ok = True

    def process_bind_param(self, value: Message | None, dialect: Dialect) -> str | None:
        return None if value is None else json.dumps(value.to_stored())

    def process_result_value(self, value: str | None, dialect: Dialect) -> Message | None:
        return None if value is None else Message.from_stored(json.loads(value))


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
    type_annotation_map = {  # noqa: RUF012
        Message: StoredMessage,
        float: Double,
        FirstRecordingMs: Integer,
        LectureMs: Integer,
        RecordingMs: Integer,
        enum.Enum: Enum(enum.Enum, native_enum=False, length=20),
    }


def random_key() -> Mapped[str]:
    return mapped_column(String(32), primary_key=True, default=new_id)


def part_of(table: str) -> Mapped[Any]:
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), index=True)


def written_by() -> Mapped[Any]:
    return mapped_column(ForeignKey("users.id", ondelete="SET NULL"), index=True)
