"""Shared courses, uploading on a colleague's behalf, and the files that an account has had"""

import unicodedata
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    _add_course_keys()
    with op.batch_alter_table("uploads") as uploads:
        uploads.add_column(sa.Column("sender_id", sa.String(length=32), nullable=True))
        uploads.create_foreign_key(op.f("fk_uploads_sender_id"), "users", ["sender_id"], ["id"], ondelete="CASCADE")
        uploads.create_index(op.f("ix_uploads_sender_id"), ["sender_id"])
    op.create_table(
        "course_shares",
        _reference("course_shares", "owner_id", "users", primary_key=True),
        sa.Column("course_key", sa.String(), primary_key=True),
        _reference("course_shares", "user_id", "users", primary_key=True, index=True),
        sa.Column("course", sa.String(), nullable=False),
        sa.Column("role", sa.String(length=20), nullable=False),
    )
    op.create_table(
        "uploaders",
        _reference("uploaders", "owner_id", "users", primary_key=True),
        _reference("uploaders", "user_id", "users", primary_key=True, index=True),
    )
    op.create_table(
        "sent_lectures",
        _reference("sent_lectures", "lecture_id", "lectures", primary_key=True),
        _reference("sent_lectures", "sender_id", "users", index=True),
    )
    op.create_table(
        "known_files",
        sa.Column("id", sa.String(length=32), primary_key=True),
        _reference("known_files", "owner_id", "users", index=True),
        _reference("known_files", "file_id", "recording_files", "SET NULL", index=True),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("opening", sa.String(length=64), nullable=False, index=True),
        sa.Column("fingerprint", sa.String(length=64), nullable=False),
        sa.Column("takes_captions", sa.Boolean(), nullable=False),
    )


def _add_course_keys() -> None:
    op.add_column("lectures", sa.Column("course_key", sa.String(), server_default="", nullable=False))
    lectures = sa.table("lectures", sa.column("course"), sa.column("course_key"))
    for course in op.get_bind().scalars(sa.select(lectures.c.course).distinct()).all():
        key = "".join(unicodedata.normalize("NFKC", course).casefold().replace("’", "'").split())
        op.execute(lectures.update().where(lectures.c.course == course).values(course_key=key))


def _reference(table: str, column: str, target: str, on_delete: str = "CASCADE", **options: Any) -> sa.Column:
    key = sa.ForeignKey(f"{target}.id", name=op.f(f"fk_{table}_{column}"), ondelete=on_delete)
    return sa.Column(column, sa.String(length=32), key, nullable=on_delete == "SET NULL", **options)
