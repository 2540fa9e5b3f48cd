"""Peer observations and their forms"""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.add_column("shares", sa.Column("is_for_observation", sa.Boolean(), server_default=sa.false(), nullable=False))
    _create_table(
        "observation_forms",
        sa.Column("definition", sa.JSON(), nullable=True),
        sa.Column("is_offered", sa.Boolean(), nullable=False),
    )
    _create_table(
        "observations",
        _reference("observations", "lecture_id", "lectures"),
        _reference("observations", "observer_id", "users", "SET NULL"),
        sa.Column("phase", sa.String(length=20), nullable=False),
        sa.Column("focus", sa.String(), nullable=False),
        sa.Column("form_id", sa.String(), nullable=False),
        sa.Column("form", sa.JSON(), nullable=False),
        sa.Column("shows_labels", sa.Boolean(), nullable=False),
        sa.Column("has_shown_labels", sa.Boolean(), nullable=False),
        sa.Column("answers", sa.JSON(), nullable=False),
        sa.Column("decline_reason", sa.String(), nullable=False),
        sa.Column("next_step", sa.String(), nullable=False),
        sa.Column("is_agreed", sa.Boolean(), nullable=False),
        sa.Column("proposer", sa.String(length=20), nullable=True),
        sa.Column("last_speaker", sa.String(length=20), nullable=True),
        sa.Column("released_at", sa.Double(), nullable=True),
        sa.Column("finished_at", sa.Double(), nullable=True),
    )
    _create_table(
        "observation_marks",
        _reference("observation_marks", "observation_id", "observations"),
        sa.Column("start_ms", sa.Integer(), nullable=False),
        sa.Column("tag", sa.String(), nullable=True),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("prompt", sa.Integer(), nullable=True),
    )
    _create_table(
        "observation_replies",
        _reference("observation_replies", "observation_id", "observations"),
        sa.Column("party", sa.String(length=20), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
    )


def _create_table(name: str, *columns: sa.Column) -> None:
    key = sa.Column("id", sa.String(length=32), primary_key=True)
    op.create_table(name, key, *columns, sa.Column("created_at", sa.Double(), nullable=False))


def _reference(table: str, column: str, target: str, on_delete: str = "CASCADE") -> sa.Column:
    key = sa.ForeignKey(f"{target}.id", name=op.f(f"fk_{table}_{column}"), ondelete=on_delete)
    return sa.Column(column, sa.String(length=32), key, nullable=on_delete == "SET NULL", index=True)
