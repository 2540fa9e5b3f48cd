"""After the release: replies, and the next step that one proposes and the other agrees to."""

import time
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Response
from sqlalchemy.orm import Session

from app.accounts.access import CurrentUser
from app.accounts.resending import FormKey, is_resent
from app.observations.access import (
    OBSERVATION,
    InstructorsObservation,
    SeenObservation,
    address_of,
    party_of,
    updating,
)
from app.observations.standing import why_someone_is_away
from app.store.tables import Observation, Party, Phase, Reply, User
from app.translation import _
from app.web.dependencies import Database, Paragraph, require_words
from app.web.pages import go_to
from app.web.staleness import Seen, require_unchanged

router = APIRouter(prefix=OBSERVATION)
MAX_REPLIES = 200
Words = Annotated[Paragraph, Form()]


@router.post("/replies")
def reply(
    db: Database, user: CurrentUser, observation: SeenObservation, text: Words = "", form_key: FormKey = None
) -> Response:
    require_words(text)
    if not is_resent(db, form_key):
        with updating(db, observation, Phase.RELEASED):
            if len(observation.replies) >= MAX_REPLIES:
                raise HTTPException(409, _("An observation holds at most {count} replies.", count=MAX_REPLIES))
            observation.last_speaker = party_of(user, observation)
            db.add(Reply(observation_id=observation.id, party=observation.last_speaker, text=text))
    return go_to(address_of(observation))


@router.post("/next-step")
def propose(
    db: Database, user: CurrentUser, observation: SeenObservation, text: Words = "", seen: Seen = ""
) -> Response:
    """An instructor who has nobody to agree with sets it alone, which finishes the observation."""
    require_words(text)
    with updating(db, observation, Phase.RELEASED):
        require_unchanged(seen, observation.next_step)
        observation.next_step = text
        observation.proposer = observation.last_speaker = party_of(user, observation)
        if decides_alone(db, user, observation):
            _finish(observation, is_agreed=False)
    return go_to(address_of(observation))


@router.post("/agree")
def agree(db: Database, user: CurrentUser, observation: SeenObservation, seen: Seen = "") -> Response:
    with updating(db, observation, Phase.RELEASED):
        require_unchanged(seen, observation.next_step)
        if observation.proposer in (None, party_of(user, observation)):
            raise HTTPException(409, _("One of you proposes the next step, and the other agrees to it."))
        _finish(observation, is_agreed=True)
    return go_to(address_of(observation))


@router.post("/reopen")
def reopen(db: Database, observation: InstructorsObservation) -> Response:
    """The next step becomes the instructor's proposal. What the observer released stays as it is."""
    with updating(db, observation, Phase.FINISHED, Phase.RELEASED):
        if observation.phase == Phase.FINISHED:
            observation.phase, observation.is_agreed, observation.finished_at = Phase.RELEASED, False, None
            observation.proposer = observation.last_speaker = Party.INSTRUCTOR
    return go_to(address_of(observation))


def decides_alone(db: Session, user: User, observation: Observation) -> bool:
    """Only the instructor ever does."""
    has_nobody = observation.is_self_observation or why_someone_is_away(db, observation) is not None
    return has_nobody and party_of(user, observation) == Party.INSTRUCTOR


def _finish(observation: Observation, is_agreed: bool) -> None:
    observation.phase, observation.is_agreed, observation.finished_at = Phase.FINISHED, is_agreed, time.time()
