"""The instructor's stored changes to a lecture's first page."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.findings.editing import Edit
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
