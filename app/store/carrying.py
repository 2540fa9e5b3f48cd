"""Carries what an owner has accepted in one lecture to their later lectures that were filmed from the same place."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, and_, exists, select, tuple_
from sqlalchemy.orm import Session

from app.store.jobs import ask_for_coding, lock_lecture
from app.store.results import load_class_corrections, load_summary, machine_class, refresh_digest
from app.store.tables import Analysis, CarriedChange, Lecture, Offer, State, StoredCorrection
from app.timeline.corrections.applying import with_corrections
from app.timeline.corrections.like_moments import Example, example_of, like_moments, shows_place_of
from app.timeline.corrections.strokes import Correction
from app.timeline.described_class import is_among
from app.timeline.labels import SITUATION
from app.timeline.model import Timeline

Examples = dict[str, Example]  # by the id of the offer


def is_accepted() -> ColumnElement[bool]:
    """Of an `Offer`: it was accepted, and that has not been undone."""
    row = StoredCorrection
    return exists().where(row.lecture_id == Offer.lecture_id, row.revision == Offer.accepted_in, ~row.is_undone)


def example_in(offer: Offer, machine: Timeline, shown: Timeline) -> Example | None:
    correction = Correction(SITUATION.key, offer.start_ms, offer.end_ms, offer.label)
    return example_of(correction.to_stroke(machine.first_clock), offer.old_label, machine, shown)


def carry_from(db: Session, source: Lecture) -> None:
    """Brings other lectures in line with what is now accepted in this one. The caller holds its lock, and commits."""
    examples = _examples(db, source)
    changed = select(CarriedChange.lecture_id).join(Offer).where(Offer.lecture_id == source.id)
    is_concerned: ColumnElement[bool] = Lecture.id.in_(changed)
    if examples:
        # A worker may be about to finish any later one. On SQLite, the caller's lock holds them all.
        may_be_concerned = select(Lecture.id).where(is_concerned | _is_later_than(source))
        db.execute(may_be_concerned.order_by(Lecture.date, Lecture.created_at).with_for_update(key_share=True))
        is_concerned |= Lecture.id.in_(_filmed_from_same_place(db, source, examples))
    for target in _locked(db, is_concerned):
        is_later = (target.date, target.created_at) > (source.date, source.created_at)
        if _carry(db, source, examples if is_later else {}, target, target.shown):
            _follow(db, target.shown)


def carry_anew(db: Session, lecture: Lecture) -> None:
    """Into a lecture and from it, after a new analysis or a new date. The caller holds its lock, and commits."""
    db.flush()
    db.expire(lecture, ["analyses"])
    if lecture.shown:
        _carry_into(db, lecture.shown)
    carry_from(db, lecture)


def has_changed_later_lectures(db: Session, source: Lecture) -> bool:
    in_force = select(CarriedChange).filter_by(is_undone=False).join(Offer).where(Offer.lecture_id == source.id)
    return any(change.stretches for change in db.scalars(in_force))


def lock_carried_to(db: Session, sources: ColumnElement[bool]) -> list[Lecture]:
    """Before `sources` are deleted: the other lectures that they have changed, for `renew` to be called on after."""
    accepted = select(Offer).join(Lecture).where(sources, Offer.accepted_in.is_not(None))
    offers = db.scalars(accepted).all()
    # All of the owner's, since a worker may be about to carry something into one more.
    lectures = _locked(db, Lecture.owner_id.in_({offer.lecture.owner_id for offer in offers}) & ~sources)
    changes = select(CarriedChange.lecture_id).where(CarriedChange.offer_id.in_([offer.id for offer in offers]))
    changed = set(db.scalars(changes))
    return [lecture for lecture in lectures if lecture.id in changed]


def renew(db: Session, lectures: Sequence[Lecture]) -> None:
    for lecture in lectures:
        _follow(db, lecture.shown)


def _carry_into(db: Session, analysis: Analysis) -> None:
    """Gives a lecture's analysis what is accepted in earlier ones."""
    target = analysis.lecture
    with_offers = select(Lecture).filter_by(owner_id=target.owner_id).join(Offer).where(Offer.accepted_in.is_not(None))
    has_changed = False
    for source in db.scalars(with_offers.distinct()).all():
        is_earlier = (source.date, source.created_at) < (target.date, target.created_at)
        has_changed |= _carry(db, source, _examples(db, source) if is_earlier else {}, target, analysis)
    if has_changed:
        _follow(db, analysis)


def _follow(db: Session, analysis: Analysis | None) -> None:
    """Has open pages, the lists of lectures and the coding follow a change to what is carried."""
    if analysis:
        analysis.lecture.revision += 1
        refresh_digest(db, analysis)
        ask_for_coding(db, analysis)


def _is_later_than(source: Lecture) -> ColumnElement[bool]:
    is_later = tuple_(Lecture.date, Lecture.created_at) > (source.date, source.created_at)
    return and_(Lecture.owner_id == source.owner_id, is_later)


def _filmed_from_same_place(db: Session, source: Lecture, examples: Examples) -> list[str]:
    """The ids of such later lectures. Loading the timeline of each would take seconds in a large account."""
    wanted = [place for example in examples.values() for place in example.places]
    analysed = select(Lecture.id, Analysis.summary[("room", "places")]).join(Analysis).filter_by(state=State.DONE)
    later = db.execute(analysed.where(_is_later_than(source)))
    return [lecture_id for lecture_id, places in later if any(is_among(place, wanted) for place in places or ())]


def _locked(db: Session, which: ColumnElement[bool]) -> list[Lecture]:
    """Read afresh. They are locked from the earliest on, so that two requests cannot wait for each other."""
    locked = []
    for lecture in db.scalars(select(Lecture).where(which).order_by(Lecture.date, Lecture.created_at)).all():
        if lock_lecture(db, lecture.id) is not None:
            db.expire(lecture)
            locked.append(lecture)
    return locked


def _examples(db: Session, source: Lecture) -> Examples:
    """A colleague's acceptance holds for its own lecture only."""
    by_owner = select(Offer).filter_by(lecture_id=source.id, author_id=source.owner_id)
    offers = db.scalars(by_owner.where(is_accepted())).all()
    if not (offers and source.shown):
        return {}
    machine, shown = _class_of(db, source.shown)
    return {offer.id: example for offer in offers if (example := example_in(offer, machine, shown))}


def _class_of(db: Session, analysis: Analysis) -> tuple[Timeline, Timeline]:
    """The situations as Lectern found them, and as people have corrected them. Nothing carried is ever carried on."""
    machine = machine_class(db, analysis)
    own = [each for each in load_class_corrections(db, analysis.lecture) if each.action != "carry"]
    return machine, with_corrections(machine, own)


def _carry(db: Session, source: Lecture, examples: Examples, target: Lecture, analysis: Analysis | None) -> bool:
    """Whether it has changed the target. A change that was undone there stays undone."""
    stretches = _like_stretches(db, examples, analysis) if examples and analysis else {}
    from_source = select(CarriedChange).filter_by(lecture_id=target.id).join(Offer).where(Offer.lecture_id == source.id)
    changes = {change.offer_id: change for change in db.scalars(from_source)}
    before = {offer_id: change.stretches for offer_id, change in changes.items() if change.stretches}
    for offer_id in stretches.keys() - changes.keys():
        db.add(CarriedChange(offer_id=offer_id, lecture_id=target.id, stretches=stretches[offer_id]))
    for offer_id, change in changes.items():
        change.stretches = stretches.get(offer_id, [])
    return before != stretches


def _like_stretches(db: Session, examples: Examples, analysis: Analysis) -> dict[str, list]:
    """By the id of each offer that has any, on the first recording's clock."""
    summary = load_summary(analysis)
    examples = {offer_id: example for offer_id, example in examples.items() if shows_place_of(summary, example)}
    if not examples:
        return {}
    _, shown = _class_of(db, analysis)
    stretches = {}
    for offer_id, example in examples.items():
        strokes = like_moments(example, shown, needs_same_place=True)
        corrections = [stroke.to_correction(shown.first_clock) for stroke in strokes]
        if corrections:
            stretches[offer_id] = [[correction.start_ms, correction.end_ms] for correction in corrections]
    return stretches
