"""A person's own corrections, to undo and redo, and the changes that their page has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import func, or_, select, update
from sqlalchemy.orm import Session

from app.store.tables import Import, Lecture, StoredCorrection, User
from app.timeline.clocks import FirstRecordingClock, LectureMs
from app.timeline.corrections.strokes import Correction
from app.timeline.labels import SITUATION, TRACKS
from app.translation import _
from app.wording import clock, shortened

QUOTED_LETTERS = 40
DESCRIBED_STROKES = 3  # an accepted offer of like moments may have dozens


@dataclass(frozen=True)
class Edit:
    """The strokes of one revision, as a page names them."""

    revision: int
    description: str
    track: str
    time_ms: LectureMs


@dataclass(frozen=True)
class History:
    """What an undo would take back, and what a redo would restore."""

    undo: Edit | None
    redo: Edit | None

    @classmethod
    def of(cls, db: Session, lecture: Lecture, author: User, first_clock: FirstRecordingClock) -> "History":
        def next_edit(is_undone: bool) -> Edit | None:
            revision = next_to_toggle(db, lecture, author, is_undone)
            return None if revision is None else _edit(db, lecture, revision, first_clock)

        return cls(undo=next_edit(is_undone=False), redo=next_edit(is_undone=True))


def next_to_toggle(db: Session, lecture: Lecture, author: User, is_undone: bool) -> int | None:
    """The revision that a redo restores, or else that an undo takes back. Imports are withdrawn on their own page."""
    imported = select(Import.revision).filter_by(lecture_id=lecture.id).where(Import.revision.is_not(None))
    which = func.min(StoredCorrection.revision) if is_undone else func.max(StoredCorrection.revision)
    by_author = select(which).filter_by(lecture_id=lecture.id, author_id=author.id, is_undone=is_undone)
    return db.scalar(by_author.where(StoredCorrection.revision.not_in(imported)))


def set_undone(db: Session, lecture: Lecture, revision: int, is_undone: bool) -> None:
    """Call it inside `correcting`. Strokes keep their place in the order, so a redo covers nobody's later work."""
    strokes = update(StoredCorrection).filter_by(lecture_id=lecture.id, revision=revision)
    db.execute(strokes.values(is_undone=is_undone, toggled_in=lecture.revision))


def has_changed_since(db: Session, lecture: Lecture, revision: int, correction: Correction) -> bool:
    """Whether a later revision touched a correction's stretch, or the span that it points at."""
    times = [correction.start_ms, correction.end_ms]
    if correction.anchor_ms is not None:
        times.append(correction.anchor_ms)
    row = StoredCorrection
    is_later = or_(row.revision > revision, row.toggled_in > revision)
    overlaps = (row.start_ms < max(times)) & (row.end_ms > min(times))
    on_track = select(row.id).filter_by(lecture_id=lecture.id, track=correction.track)
    return db.scalar(on_track.where(is_later, overlaps | (row.action == "join")).limit(1)) is not None


def _edit(db: Session, lecture: Lecture, revision: int, first_clock: FirstRecordingClock) -> Edit:
    found = select(StoredCorrection).filter_by(lecture_id=lecture.id, revision=revision)
    strokes: Sequence[StoredCorrection] = db.scalars(found.order_by(StoredCorrection.id)).all()
    description = " / ".join(_describe(stroke, first_clock) for stroke in strokes[:DESCRIBED_STROKES])
    if len(strokes) > DESCRIBED_STROKES:
        description += " / …"
    return Edit(revision, description, strokes[0].track, first_clock.to_page(strokes[0].start_ms))


def _describe(stroke: StoredCorrection, first_clock: FirstRecordingClock) -> str:
    track = TRACKS[stroke.track]
    start, end = (clock(first_clock.to_page(time_ms)) for time_ms in (stroke.start_ms, stroke.end_ms))
    name = stroke.label and track[stroke.label].name
    where = {"track": track.name, "start": start, "end": end}
    if stroke.action == "split":
        return _("{track} split at {start}", **where)
    if stroke.action == "join":
        return _("Situation “{name}” joined to “{other}”", name=SITUATION[stroke.text or ""].name, other=name)
    if stroke.action in ("grow", "extend") and name:
        return _("“{name}” extended over {start} to {end}, in {track}", name=name, **where)
    if new := stroke.text or name:
        return _("{track} from {start} to {end} set to “{name}”", name=shortened(new, QUOTED_LETTERS), **where)
    return _("{track} from {start} to {end} cleared", **where)
