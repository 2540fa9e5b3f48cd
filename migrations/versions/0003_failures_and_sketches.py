"""Failures apart from tries, and rough timelines"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("jobs", sa.Column("failures", sa.Integer(), server_default="0", nullable=False))
    op.add_column("jobs", sa.Column("process", sa.Integer(), nullable=True))
    op.add_column("analyses", sa.Column("sketch", sa.JSON(), nullable=True))
