"""An observation exists for its instructor, and for its observer while they can see the lecture. For nobody else."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import Depends, HTTPException
from sqlalchemy import ColumnElement, and_, or_, select
from sqlalchemy.orm import Session

from app.accounts.access import CurrentUser
from app.forms.definition import FORM, ObservationForm
from app.lectures.access import SeenLecture, is_visible_to
from app.store.jobs import lock_lecture
from app.store.tables import Lecture, Observation, Party, Phase, User
from app.translation import N_, _
from app.web.dependencies import Database

OBSERVATION = "/lectures/{lecture_id}/observations/{observation_id}"
GONE = N_("There is no such observation. It may have been cancelled or deleted.")
# Why something cannot be done, by the phase that the observation is in.
REFUSALS = {
    Phase.ASKED: N_("The observer has not accepted this request yet."),
    Phase.DECLINED: N_("This request has been declined."),
    Phase.DRAFT: N_("This observation has begun, and has not been released yet."),
    Phase.RELEASED: N_("This observation has been released, so nothing was changed. Reload the page to see it."),
    Phase.FINISHED: N_("This observation is finished, so nothing was changed. Reload the page to see it."),
}


def is_party(user: User) -> ColumnElement[bool]:
    """For a query that joins observations to their lectures."""
    return or_(Lecture.owner_id == user.id, and_(Observation.observer_id == user.id, is_visible_to(user)))


def party_of(user: User, observation: Observation) -> Party:
    """Someone who observes their own lecture counts as its instructor."""
    return Party.INSTRUCTOR if observation.lecture.owner_id == user.id else Party.OBSERVER


def address_of(observation: Observation) -> str:
    return OBSERVATION.format(lecture_id=observation.lecture_id, observation_id=observation.id)


def way_past_labels(user: User, lecture: Lecture) -> str | None:
    """Where to send an observer in place of a page that would show them the labels that they are watching without.

    A request that is not accepted yet closes nothing that they could see before it.
    """
    is_only_asked = any(share.user_id == user.id and share.is_for_observation for share in lecture.shares)
    for observation in lecture.observations:
        is_theirs = observation.observer_id == user.id and not observation.is_self_observation
        if is_theirs and observation.hides_labels and (observation.phase == Phase.DRAFT or is_only_asked):
            return f"{address_of(observation)}?diverted=1"
    return None


def form_of(observation: Observation) -> ObservationForm:
    """In the reader's language."""
    return FORM.validate_python(observation.form).for_reader()


def _seen_observation(observation_id: str, db: Database, user: CurrentUser, lecture: SeenLecture) -> Observation:
    observation = db.get(Observation, observation_id) if observation_id.isalnum() else None
    is_here = observation is not None and observation.lecture_id == lecture.id
    if observation is None or not is_here or user.id not in (lecture.owner_id, observation.observer_id):
        raise HTTPException(404, _(GONE))
    return observation


SeenObservation = Annotated[Observation, Depends(_seen_observation)]


def _observers(user: CurrentUser, observation: SeenObservation) -> Observation:
    if observation.observer_id != user.id:
        raise HTTPException(403, _("Only the observer can do that."))
    return observation


def _instructors(user: CurrentUser, observation: SeenObservation) -> Observation:
    if party_of(user, observation) != Party.INSTRUCTOR:
        raise HTTPException(403, _("Only the lecture’s owner can do that."))
    return observation


ObserversObservation = Annotated[Observation, Depends(_observers)]
InstructorsObservation = Annotated[Observation, Depends(_instructors)]


def require_phase(observation: Observation, *phases: Phase) -> None:
    if observation.phase not in phases:
        raise HTTPException(409, _(REFUSALS[observation.phase]))


@contextmanager
def updating(db: Session, observation: Observation, *phases: Phase) -> Iterator[None]:
    """Locks the lecture, reads the observation afresh and requires one of `phases`. Commits the changes made inside."""
    lock_lecture(db, observation.lecture_id)
    if db.scalar(select(Observation.id).filter_by(id=observation.id)) is None:
        raise HTTPException(404, _(GONE))
    db.expire(observation)
    require_phase(observation, *phases)
    yield
    db.commit()
