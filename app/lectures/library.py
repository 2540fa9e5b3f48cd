"""An instructor's lectures as the list shows them."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session, selectinload

from app.lectures.progress import Progress, progress_of
from app.store.tables import Analysis, Lecture, State
from app.wording import folded


@dataclass(frozen=True)
class Entry:
    lecture: Lecture
    progress: Progress | None

    @property
    def cover(self) -> str | None:
        recording = next((recording for recording in self.lecture.recordings if recording.has_picture), None)
        return f"/lectures/{self.lecture.id}/recordings/{recording.id}/cover" if recording else None

    @property
    def miniature(self) -> str:
        shown = self.lecture.shown
        return shown.digest["miniature"] if shown and shown.digest else ""


def list_entries(db: Session, condition: ColumnElement[bool]) -> list[Entry]:
    """The newest first."""
    query = select(Lecture).where(condition).order_by(Lecture.date.desc(), Lecture.created_at.desc())
    parts = (selectinload(Lecture.analyses).undefer(Analysis.digest), selectinload(Lecture.recordings))
    return [
        Entry(lecture, progress_of(db, lecture.latest) if lecture.latest.state == State.PENDING else None)
        for lecture in db.scalars(query.options(*parts)).all()
    ]


def by_course(entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    """The most recently taught course first; lectures of no course last.

    Names that differ only in case or spacing are one course, spelled as its newest lecture has it.
    """
    names: dict[str, str] = {}
    courses: dict[str, list[Entry]] = {}
    for entry in sorted(entries, key=lambda entry: not entry.lecture.course):
        name = names.setdefault(course_key(entry.lecture.course), entry.lecture.course)
        courses.setdefault(name, []).append(entry)
    return courses


def course_key(course: str) -> str:
    """The same for "CS 101", "cs101" and their full-width forms. Empty for no course."""
    return folded(course).replace(" ", "")


def course_spellings(db: Session, owner_id: str, course: str) -> list[str]:
    """Each way in which an instructor has written a course's name. Lectures of no course belong to none."""
    if not (key := course_key(course)):
        return []
    names = db.scalars(select(Lecture.course).filter_by(owner_id=owner_id).distinct())
    return [name for name in names if course_key(name) == key]
