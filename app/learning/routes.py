"""Accepting and declining an offer, and undoing what it has changed in its own lecture or in a later one."""

from typing import Annotated

from fastapi import APIRouter, Form, HTTPException
from sqlalchemy import delete, select

from app.accounts.access import CurrentUser
from app.learning.offers import offered, open_offer
from app.lectures.access import CodedLecture, ShownAnalysis
from app.lectures.reanalysis import changing
from app.review.correcting import correcting, remove_corrections, store_corrections
from app.store.carrying import carry_from, is_accepted
from app.store.results import load_class
from app.store.tables import CarriedChange, Offer
from app.translation import _
from app.web.dependencies import Database, Storage
from app.web.staleness import Seen, fingerprint

router = APIRouter(prefix="/lectures/{lecture_id}/situations/like-moments")
OfferId = Annotated[str, Form(pattern="^[0-9a-f]{32}$")]


@router.post("/accept", status_code=204)
def accept(
    db: Database, store: Storage, user: CurrentUser, lecture: CodedLecture, analysis: ShownAnalysis, seen: Seen = ""
) -> None:
    """`seen` is of the strokes that the page offered."""
    with correcting(db, store, analysis) as revision:
        analysis = lecture.shown or analysis
        offer, timeline = open_offer(db, lecture, user), load_class(db, analysis)
        strokes = offered(db, analysis, offer, timeline)[1] if offer else []
        if not (offer and strokes) or seen != fingerprint(strokes):
            raise HTTPException(409, _("Those moments have changed meanwhile, so nothing was applied. Look again."))
        store_corrections(db, lecture, user, [stroke.to_correction(timeline.first_clock) for stroke in strokes])
        offer.accepted_in = revision


@router.post("/decline", status_code=204)
def decline(db: Database, store: Storage, user: CurrentUser, lecture: CodedLecture, offer_id: OfferId) -> None:
    with changing(db, store, lecture):
        db.execute(delete(Offer).filter_by(id=offer_id, lecture_id=lecture.id, author_id=user.id).where(~is_accepted()))


@router.post("/withdraw", status_code=204)
def withdraw(
    db: Database, store: Storage, user: CurrentUser, lecture: CodedLecture, analysis: ShownAnalysis, offer_id: OfferId
) -> None:
    """Takes back all that an accepted offer has changed, here and in later lectures. The first correction stays."""
    with correcting(db, store, analysis):
        offer = db.scalar(select(Offer).filter_by(id=offer_id, lecture_id=lecture.id).where(is_accepted()))
        if offer is None:
            raise HTTPException(409, _("That has been undone already."))
        if user.id not in (offer.author_id, lecture.owner_id):
            raise HTTPException(403, _("Only whoever applied this, or the lecture’s owner, can undo it."))
        remove_corrections(db, lecture, offer.accepted_in)
        carry_from(db, lecture)
        db.delete(offer)


@router.post("/carried", status_code=204)
def set_carried(
    db: Database,
    store: Storage,
    lecture: CodedLecture,
    analysis: ShownAnalysis,
    offer_id: OfferId,
    is_undone: Annotated[bool, Form()],
) -> None:
    """Undoes or restores, in this lecture alone, what an earlier one has changed."""
    with correcting(db, store, analysis):
        change = db.scalar(select(CarriedChange).filter_by(offer_id=offer_id, lecture_id=lecture.id))
        if change is None:
            raise HTTPException(409, _("That has been undone already."))
        change.is_undone = is_undone
