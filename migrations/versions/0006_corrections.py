"""Corrections that know their span, and can be redone"""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("corrections", sa.Column("anchor_ms", sa.Integer(), nullable=True))
    op.add_column("corrections", sa.Column("is_undone", sa.Boolean(), server_default=sa.false(), nullable=False))
    op.add_column("corrections", sa.Column("toggled_in", sa.Integer(), nullable=True))
