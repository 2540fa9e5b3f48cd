"""Clips, and stretches that are removed from a lecture"""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.create_table(
        "clips",
        sa.Column("id", sa.String(length=32), primary_key=True),
        _part_of("clips", "recording_id", "recordings", index=True),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("start_ms", sa.Integer(), nullable=False),
        sa.Column("end_ms", sa.Integer(), nullable=False),
        sa.Column("blur", sa.String(length=20), nullable=False),
        sa.Column("version", sa.String(), nullable=False),
        sa.Column("state", sa.String(length=20), nullable=True),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("captions", sa.String(), nullable=False),
        sa.Column("is_approved", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
    )
    op.create_table(
        "clip_shares",
        _part_of("clip_shares", "clip_id", "clips", primary_key=True),
        _part_of("clip_shares", "user_id", "users", primary_key=True, index=True),
    )
    op.create_table(
        "removals",
        sa.Column("id", sa.String(length=32), primary_key=True),
        _part_of("removals", "lecture_id", "lectures", index=True),
        sa.Column("start_ms", sa.Integer(), nullable=False),
        sa.Column("end_ms", sa.Integer(), nullable=False),
        sa.Column("stretches", sa.JSON(), nullable=False),
        sa.Column("is_done", sa.Boolean(), nullable=False),
    )
    op.add_column("jobs", sa.Column("clip_id", sa.String(), nullable=True))


def _part_of(table: str, column: str, target: str, primary_key: bool = False, index: bool = False) -> sa.Column:
    key = sa.ForeignKey(f"{target}.id", name=op.f(f"fk_{table}_{column}"), ondelete="CASCADE")
    return sa.Column(column, sa.String(length=32), key, nullable=False, primary_key=primary_key, index=index)
