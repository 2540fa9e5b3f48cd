"""Stretches of a lecture that are handed on by themselves."""

import enum
import time

from sqlalchemy import BigInteger, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.store.tables.accounts import User
from app.store.tables.base import Table, part_of, random_key
from app.store.tables.lectures import Recording, State
from app.timeline.clocks import RecordingMs


class Blur(enum.StrEnum):
    STUDENTS = "students"
    EVERYONE = "everyone"
    NOBODY = "nobody"


class Clip(Table):
    """A video file of its own. Whoever it is shared with is given nothing of the lecture."""

    __tablename__ = "clips"
    id: Mapped[str] = random_key()
    recording_id: Mapped[str] = part_of("recordings")
    title: Mapped[str]
    start_ms: Mapped[RecordingMs]
    end_ms: Mapped[RecordingMs]
    blur: Mapped[Blur]
    version: Mapped[str]  # new each time that it is made
    state: Mapped[State | None]  # None once a change to the lecture has withdrawn its file
    size: Mapped[int] = mapped_column(BigInteger)  # while it is being made, the most that it can come to
    captions: Mapped[str] = mapped_column(default="")  # WebVTT on the clip's own clock, or nothing
    is_approved: Mapped[bool] = mapped_column(default=False)  # the owner has previewed this version
    created_at: Mapped[float] = mapped_column(default=time.time)
    recording: Mapped[Recording] = relationship()
    shares: Mapped[list["ClipShare"]] = relationship(viewonly=True)

    @property
    def length_ms(self) -> int:
        return self.end_ms - self.start_ms


class ClipShare(Table):
    __tablename__ = "clip_shares"
    clip_id: Mapped[str] = mapped_column(ForeignKey("clips.id", ondelete="CASCADE"), primary_key=True)
    user_id: Mapped[str] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), primary_key=True, index=True)
    user: Mapped[User] = relationship(lazy="joined")
