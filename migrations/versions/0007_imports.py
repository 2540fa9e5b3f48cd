"""Imports' authors, and the edits of an export that comes back"""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    with op.batch_alter_table("imports") as imports:
        imports.add_column(sa.Column("author_id", sa.String(length=32), nullable=True))
        imports.add_column(sa.Column("edits", sa.JSON(), nullable=True))
        imports.create_index(op.f("ix_imports_author_id"), ["author_id"])
        imports.create_foreign_key(op.f("fk_imports_author_id"), "users", ["author_id"], ["id"], ondelete="SET NULL")
    # An applied import is by whoever made its corrections. The others have no known author, and are left to the owner.
    op.execute(
        "UPDATE imports SET author_id = (SELECT max(author_id) FROM corrections"
        " WHERE corrections.lecture_id = imports.lecture_id AND corrections.revision = imports.revision)"
    )
