"""An instructor's lectures as the list shows them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session, selectinload

from app.lectures.progress import Progress, progress_of
from app.store.tables import Lecture, MachineSpan, State
from app.timeline.drawing import miniature
from app.timeline.labels import SITUATION, SLIDES, TEACHER


@dataclass(frozen=True)
class Entry:
    lecture: Lecture
    progress: Progress | None
    miniature: str

    @property
    def cover(self) -> str | None:
        recording = next((recording for recording in self.lecture.recordings if recording.has_picture), None)
        return f"/lectures/{self.lecture.id}/recordings/{recording.id}/cover" if recording else None


def list_entries(db: Session, condition: ColumnElement[bool]) -> list[Entry]:
    """The newest first."""
    query = select(Lecture).where(condition).order_by(Lecture.date.desc(), Lecture.created_at.desc())
    lectures = db.scalars(query.options(selectinload(Lecture.analyses), selectinload(Lecture.recordings))).all()
    span = MachineSpan
    rows = select(span.analysis_id, span.start_ms, span.end_ms, span.label)
    miniatures = {shown.id: "" for lecture in lectures if (shown := lecture.shown)}
    durations = {analysis.id: analysis.duration_ms or 0 for lecture in lectures for analysis in lecture.analyses}
    for track in (SITUATION, TEACHER, SLIDES):  # each lecture shows the first of these that it has
        spans = defaultdict(list)
        lacking = [analysis_id for analysis_id, drawn in miniatures.items() if not drawn]
        for analysis_id, start_ms, end_ms, label in db.execute(
            rows.where(span.track == track.key, span.analysis_id.in_(lacking))
        ):
            spans[analysis_id].append((start_ms, end_ms, label))
        miniatures |= {
            analysis_id: miniature(track, found, durations[analysis_id]) for analysis_id, found in spans.items()
        }
    return [
        Entry(
            lecture,
            progress_of(db, lecture.latest) if lecture.latest.state == State.PENDING else None,
            miniatures[lecture.shown.id] if lecture.shown else "",
        )
        for lecture in lectures
    ]


def by_course(entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    """The most recently taught course first; lectures of no course last."""
    courses = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: not entry.lecture.course):
        courses[entry.lecture.course].append(entry)
    return courses
