"""Makes an offer of a fresh correction of the class, and keeps later lectures in step with what is accepted."""

from sqlalchemy import delete, or_, select
from sqlalchemy.orm import Session

from app.review.history import next_to_toggle
from app.store.carrying import carry_from, example_in, is_accepted
from app.store.results import load_summary, machine_class
from app.store.tables import Analysis, Lecture, Offer, StoredCorrection, User
from app.timeline.corrections.like_moments import Example, like_moments, overruled_label
from app.timeline.corrections.strokes import Correction, Stroke
from app.timeline.labels import SITUATION
from app.timeline.model import Timeline


def learn_from_revision(db: Session, analysis: Analysis) -> None:
    """Call it at the end of each revision, so that only a correction that has just been made gets an offer."""
    lecture, row = analysis.lecture, StoredCorrection
    of_class = select(row).filter_by(lecture_id=lecture.id, track=SITUATION.key)
    changed = db.scalars(
        of_class.where(or_(row.revision == lecture.revision, row.toggled_in == lecture.revision))
    ).all()
    if not changed:
        return
    if len(changed) == 1 and changed[0].revision == lecture.revision:
        _make_offer(db, analysis, changed[0])
    carry_from(db, lecture)


def open_offer(db: Session, lecture: Lecture, user: User) -> Offer | None:
    """An offer stands for as long as its correction is the person's latest."""
    latest = next_to_toggle(db, lecture, user, is_undone=False)
    return db.scalar(select(Offer).filter_by(lecture_id=lecture.id, author_id=user.id, corrected_in=latest))


def offered(db: Session, analysis: Analysis, offer: Offer, shown: Timeline) -> tuple[Example | None, list[Stroke]]:
    """What was corrected, and the strokes that accepting the offer would make."""
    example = example_in(offer, machine_class(db, analysis), shown)
    return example, like_moments(example, shown) if example else []


def _make_offer(db: Session, analysis: Analysis, row: StoredCorrection) -> None:
    """A dragged edge mends a time and not a reading, and an import or an accepted offer is no single correction."""
    lecture, author = analysis.lecture, db.get_one(User, row.author_id)
    if row.action != "assign" or row.label is None or load_summary(analysis).room is None:
        return
    is_acceptance = db.scalar(select(Offer.id).filter_by(lecture_id=lecture.id, accepted_in=row.revision))
    if is_acceptance or next_to_toggle(db, lecture, author, is_undone=False) != row.revision:
        return
    db.execute(delete(Offer).filter_by(lecture_id=lecture.id, author_id=author.id).where(~is_accepted()))
    machine = machine_class(db, analysis)
    stroke = Correction(row.track, row.start_ms, row.end_ms, row.label).to_stroke(machine.first_clock)
    if old_label := overruled_label(stroke, machine):
        stretch = {"start_ms": row.start_ms, "end_ms": row.end_ms, "old_label": old_label, "label": row.label}
        db.add(Offer(lecture_id=lecture.id, author_id=author.id, corrected_in=row.revision, **stretch))
