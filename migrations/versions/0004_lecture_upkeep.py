"""Erasures, picture tracks, refused recordings and fallback copies"""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "erasures",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("path", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_erasures")),
    )
    state = sa.Enum("PENDING", "DONE", "FAILED", name="state", native_enum=False, length=20)
    op.add_column("recordings", sa.Column("fallback", state, nullable=True))
    op.add_column("recordings", sa.Column("refusal", sa.String(), nullable=True))
    op.add_column("recordings", sa.Column("picture_track", sa.Integer(), server_default="0", nullable=False))
    op.add_column("recordings", sa.Column("holder_id", sa.String(), nullable=True))
    op.add_column("recordings", sa.Column("has_listed_tracks", sa.Boolean(), server_default=sa.false(), nullable=False))
    op.create_index(op.f("ix_jobs_started_at"), "jobs", ["started_at"], unique=False)
