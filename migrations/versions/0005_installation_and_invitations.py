"""The installation, quotas, invitations' makers, and forms that count once"""

import uuid

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    installation = op.create_table(
        "installation",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("has_folder", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("quota_bytes", sa.BigInteger(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_installation")),
    )
    op.bulk_insert(installation, [{"id": uuid.uuid4().hex}])
    op.add_column("users", sa.Column("quota_bytes", sa.BigInteger(), nullable=True))

    # Nobody noted who made these, so a suspended account may have.
    op.execute("DELETE FROM invitations WHERE EXISTS (SELECT 1 FROM users WHERE is_suspended)")
    with op.batch_alter_table("invitations") as invitations:  # no table refers to it, so SQLite may rebuild it
        invitations.add_column(sa.Column("maker_id", sa.String(length=32), nullable=True))
        invitations.add_column(sa.Column("invitee", sa.String(), server_default="", nullable=False))
        invitations.create_foreign_key(
            op.f("fk_invitations_maker_id"), "users", ["maker_id"], ["id"], ondelete="CASCADE"
        )
    op.create_index(op.f("ix_invitations_maker_id"), "invitations", ["maker_id"])

    op.create_table(
        "sent_forms",
        sa.Column("key", sa.String(length=32), nullable=False),
        sa.Column("sent_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_sent_forms")),
    )
