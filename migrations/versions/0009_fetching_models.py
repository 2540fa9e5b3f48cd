"""Jobs that fetch a model, or wait for one"""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("jobs", sa.Column("model", sa.String(), nullable=True))
