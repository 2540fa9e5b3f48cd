"""Offers to apply a correction to like moments, and what they change in later lectures"""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.create_table(
        "offers",
        sa.Column("id", sa.String(length=32), primary_key=True),
        _reference("offers", "lecture_id", "lectures"),
        _reference("offers", "author_id", "users", "SET NULL"),
        sa.Column("start_ms", sa.Integer(), nullable=False),
        sa.Column("end_ms", sa.Integer(), nullable=False),
        sa.Column("old_label", sa.String(), nullable=False),
        sa.Column("label", sa.String(), nullable=False),
        sa.Column("corrected_in", sa.Integer(), nullable=False),
        sa.Column("accepted_in", sa.Integer(), nullable=True),
    )
    op.create_table(
        "carried_changes",
        sa.Column("id", sa.Integer(), primary_key=True),
        _reference("carried_changes", "offer_id", "offers"),
        _reference("carried_changes", "lecture_id", "lectures"),
        sa.Column("stretches", sa.JSON(), nullable=False),
        sa.Column("is_undone", sa.Boolean(), nullable=False),
    )


def _reference(table: str, column: str, target: str, on_delete: str = "CASCADE") -> sa.Column:
    key = sa.ForeignKey(f"{target}.id", name=op.f(f"fk_{table}_{column}"), ondelete=on_delete)
    return sa.Column(column, sa.String(length=32), key, nullable=on_delete == "SET NULL", index=True)
