"""Asking for an observation, and accepting, declining, cancelling or deleting one."""

from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Response
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from app.forms.catalogue import offered_forms
from app.forms.definition import FORM
from app.lectures.access import OwnLecture, ShownAnalysis, role_in
from app.lectures.reanalysis import changing
from app.observations.access import (
    OBSERVATION,
    InstructorsObservation,
    ObserversObservation,
    address_of,
    updating,
)
from app.sharing.colleagues import require_account
from app.store.erasure import empty_log
from app.store.tables import OPEN_PHASES, RELEASED_PHASES, Lecture, Mark, Observation, Phase, Role, Share, User
from app.translation import _
from app.web.dependencies import Database, Line, Paragraph, Storage
from app.web.pages import go_to
from app.web.staleness import Seen, require_unchanged

router = APIRouter()
MAX_OBSERVATIONS = 20  # of one lecture: enough for a workshop's coders, each of whom is compared with all the others


@router.post("/lectures/{lecture_id}/observations")
def ask(
    db: Database,
    store: Storage,
    lecture: OwnLecture,
    _analysis: ShownAnalysis,
    email: Annotated[Line, Form()],
    form_id: Annotated[Line, Form()],
    focus: Annotated[Paragraph, Form()] = "",
) -> Response:
    """With their own address, the instructor fills in the form themselves."""
    observer = _observer(db, email)
    is_own = observer.id == lecture.owner_id
    if not (focus or is_own):
        raise HTTPException(422, _("Say what your colleague should look at."))
    if (form := offered_forms(db).get(form_id)) is None:
        raise HTTPException(409, _("That form is no longer offered. Reload the page and choose another."))
    with changing(db, store, lecture):
        _require_room(db, lecture, observer, form_id)
        if not role_in(db, observer, lecture):
            db.add(Share(lecture_id=lecture.id, user_id=observer.id, role=Role.VIEWER, is_for_observation=True))
        observation = Observation(
            lecture_id=lecture.id,
            observer_id=observer.id,
            phase=Phase.DRAFT if is_own else Phase.ASKED,
            focus=focus,
            form_id=form_id,
            form=FORM.dump_python(form),
        )
        db.add(observation)
    return go_to(address_of(observation))


@router.post(f"{OBSERVATION}/accept")
def accept(db: Database, observation: ObserversObservation, shows_labels: Annotated[bool, Form()] = False) -> Response:
    with updating(db, observation, Phase.ASKED):
        observation.phase = Phase.DRAFT
        observation.shows_labels = observation.has_shown_labels = shows_labels
    return go_to(address_of(observation))


@router.post(f"{OBSERVATION}/decline")
def decline(
    db: Database, store: Storage, observation: ObserversObservation, reason: Annotated[Paragraph, Form()] = ""
) -> Response:
    """Erases any draft."""
    if observation.is_self_observation:
        raise HTTPException(409, _("This observation is your own. Delete it instead."))
    with updating(db, observation, *OPEN_PHASES):
        observation.phase, observation.decline_reason, observation.answers = Phase.DECLINED, reason, {}
        db.execute(delete(Mark).filter_by(observation_id=observation.id))
        _end_needless_share(db, observation)
    empty_log(store.engine)
    return go_to("/")


@router.post(f"{OBSERVATION}/delete")
def delete_observation(db: Database, store: Storage, observation: InstructorsObservation, seen: Seen = "") -> Response:
    """Also cancels a request. One that has been released meanwhile is not deleted unread."""
    with updating(db, observation, *Phase):
        require_unchanged(seen, observation.phase)
        db.delete(observation)
        _end_needless_share(db, observation)
    empty_log(store.engine)
    return go_to(f"/lectures/{observation.lecture_id}/observations")


def erase_unreleased(db: Session, observer: User) -> None:
    """For an account that is being erased. What it released stays with the instructor, without a name."""
    db.execute(delete(Observation).filter_by(observer_id=observer.id).where(Observation.phase.not_in(RELEASED_PHASES)))


def _observer(db: Session, email: str) -> User:
    observer = require_account(db, email)
    if observer.is_suspended:
        raise HTTPException(409, _("{name}’s account is suspended, so they cannot take part.", name=observer.name))
    return observer


def _require_room(db: Session, lecture: Lecture, observer: User, form_id: str) -> None:
    if lecture.is_expired:
        raise HTTPException(409, _("This lecture’s recordings have been erased, so it can no longer be observed."))
    live = select(Observation).filter_by(lecture_id=lecture.id).where(Observation.phase != Phase.DECLINED)
    others = db.scalars(live).all()
    if any((other.observer_id, other.form_id) == (observer.id, form_id) for other in others):
        raise HTTPException(
            409, _("{name} already has an observation of this lecture on that form.", name=observer.name)
        )
    if len(others) >= MAX_OBSERVATIONS:
        raise HTTPException(409, _("A lecture can have at most {count} observations.", count=MAX_OBSERVATIONS))


def _end_needless_share(db: Session, ended: Observation) -> None:
    """A share that only a request made lasts no longer than the colleague's observations of the lecture."""
    theirs = select(Observation.id).filter_by(lecture_id=ended.lecture_id, observer_id=ended.observer_id)
    if db.scalar(theirs.where(Observation.phase != Phase.DECLINED).limit(1)) is None:
        share = delete(Share).filter_by(lecture_id=ended.lecture_id, user_id=ended.observer_id)
        db.execute(share.filter_by(is_for_observation=True))
