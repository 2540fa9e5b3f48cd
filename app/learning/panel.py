"""What the review page says of like moments: the open offer, and what accepted ones have changed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.learning.offers import offered, open_offer
from app.store.carrying import is_accepted
from app.store.tables import Analysis, CarriedChange, Lecture, Offer, StoredCorrection, User
from app.timeline.clocks import FirstRecordingMs
from app.timeline.labels import SITUATION
from app.timeline.model import Timeline
from app.timeline.spans import clipped, with_label
from app.web.staleness import fingerprint

Stretch = tuple[int, int]  # on the lecture's clock


@dataclass(frozen=True)
class Proposal:
    offer: Offer
    moments: list[Stretch]
    seen: str
    will_carry: bool


@dataclass(frozen=True)
class Applied:
    offer: Offer
    moments: list[Stretch]
    may_undo: bool
    carried: list[CarriedChange]  # for the owner alone, since a colleague may not know of those lectures


@dataclass(frozen=True)
class Received:
    offer: Offer
    moments: list[Stretch]
    is_undone: bool


@dataclass(frozen=True)
class Panel:
    proposal: Proposal | None
    applied: list[Applied]
    received: list[Received]


def like_moments_panel(db: Session, user: User, analysis: Analysis, timeline: Timeline) -> Panel:
    lecture = analysis.lecture
    applied, received = _applied(db, user, lecture, timeline), _received(db, lecture, timeline)
    return Panel(_proposal(db, user, analysis, timeline), list(applied), list(received))


def _proposal(db: Session, user: User, analysis: Analysis, timeline: Timeline) -> Proposal | None:
    if (offer := open_offer(db, analysis.lecture, user)) is None:
        return None
    example, strokes = offered(db, analysis, offer, timeline)
    if not (example and strokes):
        return None
    will_carry = user.id == analysis.lecture.owner_id and bool(example.places)
    return Proposal(offer, [(stroke.start_ms, stroke.end_ms) for stroke in strokes], fingerprint(strokes), will_carry)


def _applied(db: Session, user: User, lecture: Lecture, timeline: Timeline) -> Iterator[Applied]:
    is_owner = user.id == lecture.owner_id
    accepted = select(Offer).filter_by(lecture_id=lecture.id).where(is_accepted()).order_by(Offer.accepted_in.desc())
    strokes = select(StoredCorrection.start_ms, StoredCorrection.end_ms).filter_by(lecture_id=lecture.id)
    in_force = select(CarriedChange).filter_by(is_undone=False).order_by(CarriedChange.id)
    for offer in db.scalars(accepted).all():
        stretches = db.execute(strokes.filter_by(revision=offer.accepted_in)).all()
        changes = db.scalars(in_force.filter_by(offer_id=offer.id)).all() if is_owner else []
        carried = [change for change in changes if change.stretches]
        yield Applied(offer, _on_page(stretches, timeline), is_owner or user.id == offer.author_id, carried)


def _received(db: Session, lecture: Lecture, timeline: Timeline) -> Iterator[Received]:
    """Without the moments that people have corrected since."""
    uncorrected = [scene for scene in timeline.tracks.get(SITUATION.key, []) if not scene.corrected]
    for change in db.scalars(select(CarriedChange).filter_by(lecture_id=lecture.id).order_by(CarriedChange.id)):
        scenes = uncorrected if change.is_undone else with_label(uncorrected, change.offer.label)
        if moments := [moment for moment in _on_page(change.stretches, timeline) if clipped(scenes, *moment)]:
            yield Received(change.offer, moments, change.is_undone)


def _on_page(stretches: Iterable[tuple[FirstRecordingMs, FirstRecordingMs]], timeline: Timeline) -> list[Stretch]:
    clock = timeline.first_clock
    return sorted((clock.to_page(start_ms), clock.to_page(end_ms)) for start_ms, end_ms in stretches)
