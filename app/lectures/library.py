"""An instructor's lectures as the list shows them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session, selectinload

from app.lectures.progress import Progress, progress_of
from app.store.tables import Analysis, CourseShare, Lecture, State, User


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
    parts = (
        selectinload(Lecture.analyses).undefer(Analysis.digest),
        *map(selectinload, (Lecture.recordings, Lecture.sent, Lecture.observations)),
    )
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
        name = names.setdefault(entry.lecture.course_key, entry.lecture.course)
        courses.setdefault(name, []).append(entry)
    return courses


def proposed_course(entries: Sequence[Entry]) -> str:
    """That of the last upload, unless it is shared: a field that is left as it was must never share a lecture."""
    if not entries:
        return ""
    latest = max((entry.lecture for entry in entries), key=lambda lecture: lecture.created_at)
    return "" if latest.course_shares else latest.course


@dataclass(frozen=True)
class SharedCourse:
    owner: User
    name: str
    entries: list[Entry]


def shared_courses(db: Session, user: User, entries: Sequence[Entry]) -> list[SharedCourse]:
    """The courses that are shared with a colleague as a whole, also empty ones, each with those of `entries` in it."""
    in_course = defaultdict(list)
    for entry in entries:
        in_course[entry.lecture.owner_id, entry.lecture.course_key].append(entry)
    courses = [
        SharedCourse(share.owner, share.course, in_course[share.owner_id, share.course_key])
        for share in db.scalars(select(CourseShare).filter_by(user_id=user.id))
    ]
    return sorted(courses, key=lambda course: (course.owner.name, course.name))
