"""An instructor's lectures as the list shows them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session, selectinload

from app.lectures.progress import Progress, progress_of
from app.store.tables import Analysis, Lecture, MachineSpan, State
from app.timeline.drawing import miniature
from app.timeline.labels import SITUATION


@dataclass(frozen=True)
class Entry:
    lecture: Lecture
    progress: Progress | None
    miniature: str

    @property
    def has_cover(self) -> bool:
        return self.lecture.recordings[0].has_picture


def list_entries(db: Session, condition: ColumnElement[bool]) -> list[Entry]:
    """The newest first."""
    query = select(Lecture).where(condition).order_by(Lecture.date.desc(), Lecture.created_at.desc())
    lectures = db.scalars(query.options(selectinload(Lecture.analyses), selectinload(Lecture.recordings))).all()
    span = MachineSpan
    rows = select(span.analysis_id, span.start_ms, span.end_ms, span.label).join(Analysis).join(Lecture)
    spans = defaultdict(list)
    for analysis_id, start_ms, end_ms, label in db.execute(rows.where(condition, span.track == SITUATION.key)):
        spans[analysis_id].append((start_ms, end_ms, label))
    return [
        Entry(
            lecture,
            progress_of(db, lecture.latest) if lecture.latest.state == State.PENDING else None,
            miniature(SITUATION, spans[shown.id], shown.duration_ms or 0) if (shown := lecture.shown) else "",
        )
        for lecture in lectures
    ]


def by_course(entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    """The most recently taught course first; lectures of no course last."""
    courses = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: not entry.lecture.course):
        courses[entry.lecture.course].append(entry)
    return courses
