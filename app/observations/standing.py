"""Where each observation stands, and whose turn it is. Nothing here depends on what a draft holds."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session, contains_eager, selectinload

from app.lectures.access import role_in
from app.observations.access import address_of, is_party, party_of
from app.store.tables import Lecture, Observation, Party, Phase, User
from app.translation import N_, _

# What each party reads, by phase and by whose turn it is. {name} is the other's.
_INSTRUCTOR, _OBSERVER = Party.INSTRUCTOR, Party.OBSERVER
BEFORE_RELEASE = {
    (Phase.ASKED, _INSTRUCTOR): N_("You have asked {name} to observe."),
    (Phase.ASKED, _OBSERVER): N_("{name} asks you to observe."),
    (Phase.DECLINED, _INSTRUCTOR): N_("{name} has declined to observe."),
    (Phase.DECLINED, _OBSERVER): N_("You have declined {name}’s request."),
    (Phase.DRAFT, _INSTRUCTOR): N_("{name} has accepted, and has not released anything yet."),
    (Phase.DRAFT, _OBSERVER): N_("Your observation for {name} is still a draft."),
}


@dataclass(frozen=True)
class Standing:
    observation: Observation
    address: str
    status: str
    is_readers_turn: bool


def list_standings(db: Session, reader: User, *which: ColumnElement[bool]) -> list[Standing]:
    """Of the reader's observations, the newest first."""
    query = select(Observation).join(Observation.lecture).where(is_party(reader), *which)
    people = (contains_eager(Observation.lecture).selectinload(Lecture.owner), selectinload(Observation.observer))
    observations = db.scalars(query.options(*people).order_by(Observation.created_at.desc()))
    return [standing_of(reader, observation) for observation in observations]


def standing_of(reader: User, observation: Observation) -> Standing:
    party = party_of(reader, observation)
    return Standing(observation, address_of(observation), _status(observation, party), _turn(observation) == party)


def name_of(observation: Observation, party: Party) -> str:
    person = observation.lecture.owner if party == Party.INSTRUCTOR else observation.observer
    return person.name if person else _("A former colleague")


def other_than(party: Party) -> Party:
    return Party.OBSERVER if party == Party.INSTRUCTOR else Party.INSTRUCTOR


def why_someone_is_away(db: Session, observation: Observation) -> str | None:
    """Why one of the two cannot take part just now, if so. Whoever reads it is the other."""
    observer = observation.observer
    if observer is None:
        return _("The observer’s account has been erased.")
    for person in (observer, observation.lecture.owner):
        if person.is_suspended:
            return _("{name}’s account is suspended, so they cannot take part.", name=person.name)
    if not role_in(db, observer, observation.lecture):
        return _("{name} cannot take part until you share this lecture with them again.", name=observer.name)
    return None


def _turn(observation: Observation) -> Party | None:
    if observation.phase == Phase.FINISHED:
        return None
    if observation.is_self_observation or observation.observer_id is None or observation.phase == Phase.DECLINED:
        return Party.INSTRUCTOR
    if observation.phase == Phase.RELEASED:
        return other_than(observation.last_speaker or Party.OBSERVER)
    return Party.OBSERVER


def _status(observation: Observation, party: Party) -> str:
    if observation.is_self_observation:
        return _own_status(observation.phase)
    name = name_of(observation, other_than(party))
    if not observation.is_released:
        return _(BEFORE_RELEASE[observation.phase, party], name=name)
    if observation.phase == Phase.FINISHED:
        return _("Finished, with {name}.", name=name)
    if _turn(observation) != party:
        return _("Waiting for {name} to reply.", name=name)
    if observation.last_speaker is None:
        return _("{name} has released an observation for you to read.", name=name)
    if observation.proposer == other_than(party):
        return _("{name} proposes a next step.", name=name)
    if observation.last_speaker == party:  # and the observer's account is gone
        return _("This observation still needs a next step.")
    return _("{name} has replied.", name=name)


def _own_status(phase: Phase) -> str:
    if phase == Phase.DRAFT:
        return _("Your own observation is still a draft.")
    return (
        _("Your own observation is finished.")
        if phase == Phase.FINISHED
        else _("This observation still needs a next step.")
    )
