"""A lecture's notes, as threads."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.notes.threads import Note
from app.store.tables import Lecture, StoredNote
from app.timeline.model import Timeline
from app.translation import _


def load_notes(db: Session, lecture: Lecture, timeline: Timeline) -> list[Note]:
    """In the order of their moments, on the lecture's clock."""
    clock = timeline.first_clock
    threads: dict[str, Note] = {}
    for row in db.scalars(select(StoredNote).filter_by(lecture_id=lecture.id).order_by(StoredNote.created_at)):
        end_ms = None if row.end_ms is None else clock.to_page(row.end_ms)
        author = row.author.name if row.author else _("A former colleague")
        note = Note(row.id, row.author_id, author, row.text, clock.to_page(row.start_ms), end_ms)
        if row.parent_id in threads:
            threads[row.parent_id].replies.append(note)
        else:
            threads[note.id] = note
    return sorted(threads.values(), key=lambda note: note.start_ms)
