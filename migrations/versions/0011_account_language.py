"""An account's choice of language, and which lectures are samples"""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("users", sa.Column("language", sa.String(), nullable=True))
    op.add_column("lectures", sa.Column("is_sample", sa.Boolean(), server_default=sa.false(), nullable=False))
