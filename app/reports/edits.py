"""A lecture's first page with the instructor's stored changes, and the names by which forms refer to its entries."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.findings.editing import Edit, Entry, basis_of
from app.findings.finding import Heading
from app.store.tables import Lecture, ReportEdit
from app.timeline.model import Timeline


def load_edits(db: Session, lecture: Lecture, timeline: Timeline) -> list[Edit]:
    """The oldest first, on the lecture's clock."""
    edits = []
    for row in db.scalars(select(ReportEdit).filter_by(lecture_id=lecture.id).order_by(ReportEdit.created_at)):
        time_ms = None if row.start_ms is None else timeline.first_clock.to_page(row.start_ms)
        heading = Heading(row.heading)
        edits.append(
            Edit(row.id, heading, row.kind, time_ms, row.title, row.text, row.basis, row.is_pinned, row.is_dismissed)
        )
    return edits


def name_of(entry: Entry) -> str:
    """The same before and after an edit, and different for each entry of a page."""
    if entry.found:
        return f"{entry.found.kind}-{entry.found.time_ms or 0}"
    return entry.edit.id if entry.edit else ""


def state_of(entry: Entry) -> tuple[object, ...]:
    """What a form must have seen to change it: Lectern's words and the instructor's."""
    return name_of(entry), basis_of(entry.found), entry.edit
