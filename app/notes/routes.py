"""Writing and removing notes, and the instructor's goal for next time."""

from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response
from sqlalchemy import select, update
from sqlalchemy.orm import Session

from app.accounts.access import CurrentUser
from app.lectures.access import CodedLecture, OwnLecture, ShownAnalysis
from app.lectures.reanalysis import changing
from app.store.results import load_summary
from app.store.tables import Lecture, Role, StoredNote
from app.timeline.clocks import LectureMs
from app.translation import _
from app.web.dependencies import Database, Paragraph, Storage, Time, require_words
from app.web.pages import go_to
from app.web.staleness import Seen, require_unchanged

router = APIRouter(prefix="/lectures/{lecture_id}")
LECTURE_START = LectureMs(0)


@router.post("/notes", status_code=204)
def write_note(
    db: Database,
    user: CurrentUser,
    lecture: CodedLecture,
    analysis: ShownAnalysis,
    text: Annotated[Paragraph, Form()],
    start_ms: Annotated[Time, Form()] = LECTURE_START,
    end_ms: Annotated[Time | None, Form()] = None,
    reply_to: Annotated[str | None, Form()] = None,
) -> None:
    timeline = load_summary(analysis)
    require_words(text)
    if start_ms >= timeline.duration_ms or (end_ms is not None and end_ms <= start_ms):
        raise HTTPException(422, _("A note lies within the lecture, and ends after it starts."))
    _touch(db, lecture)
    clock = timeline.first_clock
    note = StoredNote(lecture_id=lecture.id, author_id=user.id, text=text, start_ms=clock.from_lecture(start_ms))
    if end_ms is not None:
        note.end_ms = clock.from_lecture(min(end_ms, LectureMs(timeline.duration_ms)))
    if reply_to:
        answered = _note(db, lecture, reply_to)
        note.parent_id = answered.parent_id or answered.id
        note.start_ms, note.end_ms = answered.start_ms, answered.end_ms
    db.add(note)
    db.commit()


@router.post("/notes/{note_id}/delete", status_code=204)
def delete_note(request: Request, db: Database, user: CurrentUser, lecture: CodedLecture, note_id: str) -> None:
    """Replies stay: the first of them becomes the thread's opening."""
    _touch(db, lecture)
    note = _note(db, lecture, note_id)
    if note.author_id != user.id and request.state.role != Role.OWNER:
        raise HTTPException(403, _("Only its writer or the lecture’s owner can delete a note."))
    replies = db.scalars(select(StoredNote).filter_by(parent_id=note.id).order_by(StoredNote.created_at)).all()
    for reply in replies:
        reply.parent_id = None if reply is replies[0] else replies[0].id
    db.delete(note)
    db.commit()


@router.post("/goal")
def set_goal(
    db: Database, store: Storage, lecture: OwnLecture, goal: Annotated[Paragraph, Form()] = "", seen: Seen = ""
) -> Response:
    with changing(db, store, lecture):
        require_unchanged(seen, lecture.goal)
        lecture.goal = goal
    return go_to(f"/lectures/{lecture.id}/report#goal")


def _note(db: Session, lecture: Lecture, note_id: str) -> StoredNote:
    note = db.get(StoredNote, note_id) if note_id.isalnum() else None
    if note is None or note.lecture_id != lecture.id:
        raise HTTPException(404, _("That note has been deleted."))
    return note


def _touch(db: Session, lecture: Lecture) -> None:
    """Locks the lecture, and tells open pages to look again."""
    db.execute(update(Lecture).filter_by(id=lecture.id).values(notes_revision=Lecture.notes_revision + 1))
