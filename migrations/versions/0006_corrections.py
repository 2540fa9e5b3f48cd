"""Corrections that know their span, and can be redone"""

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    pass
