"""What people add to a lecture: names, corrections, notes and changes to its report."""

import time

from sqlalchemy import JSON, false
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.store.tables.accounts import User
from app.store.tables.base import Table, part_of, random_key, written_by
from app.timeline.clocks import FirstRecordingMs, RecordingMs


class SituationName(Table):
    __tablename__ = "situation_names"
    id: Mapped[int] = mapped_column(primary_key=True)
    lecture_id: Mapped[str] = part_of("lectures")
    name: Mapped[str | None]
    stretches: Mapped[list[tuple[RecordingMs, RecordingMs]]] = mapped_column(JSON)


class StoredCorrection(Table):
    """A stroke is never changed, only set aside by an undo, so two people who edit at once lose nothing."""

    __tablename__ = "corrections"
    id: Mapped[int] = mapped_column(primary_key=True)
    lecture_id: Mapped[str] = part_of("lectures")
    author_id: Mapped[str | None] = written_by()
    revision: Mapped[int]  # those of one revision were made together, and are undone together
    track: Mapped[str]
    start_ms: Mapped[FirstRecordingMs]
    end_ms: Mapped[FirstRecordingMs]
    label: Mapped[str | None]
    text: Mapped[str | None]
    action: Mapped[str]
    anchor_ms: Mapped[FirstRecordingMs | None]
    is_undone: Mapped[bool] = mapped_column(server_default=false())  # and kept for a redo
    toggled_in: Mapped[int | None]  # the revision that last undid or redid it


class StoredNote(Table):
    __tablename__ = "notes"
    id: Mapped[str] = random_key()
    lecture_id: Mapped[str] = part_of("lectures")
    author_id: Mapped[str | None] = written_by()
    parent_id: Mapped[str | None]  # of the note that opens its thread
    start_ms: Mapped[FirstRecordingMs]
    end_ms: Mapped[FirstRecordingMs | None]
    text: Mapped[str]
    created_at: Mapped[float] = mapped_column(default=time.time)
    author: Mapped[User | None] = relationship(lazy="joined")


class ReportEdit(Table):
    """See `app.findings.editing.Edit`. It holds none of the recording's words, which go when their recording does."""

    __tablename__ = "report_edits"
    id: Mapped[str] = random_key()
    lecture_id: Mapped[str] = part_of("lectures")
    heading: Mapped[str]
    kind: Mapped[str]
    start_ms: Mapped[FirstRecordingMs | None]
    title: Mapped[str] = mapped_column(default="")
    text: Mapped[str] = mapped_column(default="")
    basis: Mapped[str] = mapped_column(default="")
    is_pinned: Mapped[bool] = mapped_column(default=False)
    is_dismissed: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[float] = mapped_column(default=time.time)
