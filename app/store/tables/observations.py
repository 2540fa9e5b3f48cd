"""Peer observations, and the forms that they follow."""

import enum
import time
from typing import Any

from sqlalchemy import JSON
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.store.tables.accounts import User
from app.store.tables.base import Table, part_of, random_key, written_by
from app.store.tables.lectures import Lecture
from app.timeline.clocks import FirstRecordingMs


class StoredForm(Table):
    """An administrator's form. A form that Lectern ships has a row only to say whether it is offered."""

    __tablename__ = "observation_forms"
    id: Mapped[str] = random_key()
    definition: Mapped[Any] = mapped_column(JSON, nullable=True)  # an `ObservationForm`; None for a shipped one
    is_offered: Mapped[bool] = mapped_column(default=True)
    created_at: Mapped[float] = mapped_column(default=time.time)


class Phase(enum.StrEnum):
    ASKED = "asked"
    DECLINED = "declined"
    DRAFT = "draft"  # accepted; only the observer sees what they write
    RELEASED = "released"  # what the observer wrote no longer changes
    FINISHED = "finished"  # with a next step


class Party(enum.StrEnum):
    INSTRUCTOR = "instructor"
    OBSERVER = "observer"


RELEASED_PHASES = (Phase.RELEASED, Phase.FINISHED)
OPEN_PHASES = (Phase.ASKED, Phase.DRAFT)


class Observation(Table):
    __tablename__ = "observations"
    id: Mapped[str] = random_key()
    lecture_id: Mapped[str] = part_of("lectures")
    observer_id: Mapped[str | None] = written_by()  # the lecture's owner, if they observe themselves
    phase: Mapped[Phase] = mapped_column(default=Phase.ASKED)
    focus: Mapped[str]  # what the instructor asks them to look at
    form_id: Mapped[str]  # no reference: the form may since have been deleted
    form: Mapped[Any] = mapped_column(JSON, deferred=True)  # a copy, as it was at the request
    shows_labels: Mapped[bool] = mapped_column(default=False)
    has_shown_labels: Mapped[bool] = mapped_column(default=False)
    answers: Mapped[dict[str, str]] = mapped_column(JSON, default=dict, deferred=True)  # by the prompt's number
    decline_reason: Mapped[str] = mapped_column(default="")
    next_step: Mapped[str] = mapped_column(default="")  # a proposal, until the observation is finished
    is_agreed: Mapped[bool] = mapped_column(default=False)  # by both, and not set by the instructor alone
    proposer: Mapped[Party | None]
    last_speaker: Mapped[Party | None]  # of the latest reply or proposal
    created_at: Mapped[float] = mapped_column(default=time.time)
    released_at: Mapped[float | None]
    finished_at: Mapped[float | None]
    lecture: Mapped[Lecture] = relationship(viewonly=True)
    observer: Mapped[User | None] = relationship(viewonly=True)
    marks: Mapped[list["Mark"]] = relationship(order_by="(Mark.start_ms, Mark.created_at)", viewonly=True)
    replies: Mapped[list["Reply"]] = relationship(order_by="Reply.created_at", viewonly=True)

    @property
    def is_released(self) -> bool:
        return self.phase in RELEASED_PHASES

    @property
    def is_self_observation(self) -> bool:
        return self.observer_id == self.lecture.owner_id

    @property
    def hides_labels(self) -> bool:
        return self.phase in OPEN_PHASES and not self.shows_labels


class Mark(Table):
    """A moment with a note, a tag or both. Where a form ticks intervals, a tag's mark is at its interval's start."""

    __tablename__ = "observation_marks"
    id: Mapped[str] = random_key()
    observation_id: Mapped[str] = part_of("observations")
    start_ms: Mapped[FirstRecordingMs]
    tag: Mapped[str | None]  # its key
    text: Mapped[str] = mapped_column(default="")
    prompt: Mapped[int | None]  # the number of the prompt for which it is evidence
    created_at: Mapped[float] = mapped_column(default=time.time)


class Reply(Table):
    __tablename__ = "observation_replies"
    id: Mapped[str] = random_key()
    observation_id: Mapped[str] = part_of("observations")
    party: Mapped[Party]
    text: Mapped[str]
    created_at: Mapped[float] = mapped_column(default=time.time)
