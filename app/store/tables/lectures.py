"""Lectures, their recordings and their analyses."""

import datetime
import enum
import time
from typing import TYPE_CHECKING, Any

from sqlalchemy import JSON, BigInteger, ForeignKey, false
from sqlalchemy.orm import Mapped, mapped_column, relationship, validates

from app.store.tables.accounts import User
from app.store.tables.base import Table, part_of, random_key
from app.store.tables.imports import Import
from app.timeline.clocks import FirstRecordingMs, LectureMs, RecordingMs
from app.timeline.messages import Message
from app.translation import _
from app.wording import course_key

if TYPE_CHECKING:
    from app.store.tables.courses import CourseShare, SentLecture
    from app.store.tables.observations import Observation

CANCELLED = Message("cancelled")


class Upload(Table):
    """A file on its way in."""

    __tablename__ = "uploads"
    id: Mapped[str] = random_key()
    owner_id: Mapped[str] = part_of("users")
    sender_id: Mapped[str | None] = part_of("users")  # None unless it is sent on the owner's behalf
    name: Mapped[str]
    size: Mapped[int] = mapped_column(BigInteger)
    created_at: Mapped[float] = mapped_column(default=time.time)


class Lecture(Table):
    __tablename__ = "lectures"
    id: Mapped[str] = random_key()
    owner_id: Mapped[str] = part_of("users")
    title: Mapped[str]
    course: Mapped[str]
    course_key: Mapped[str] = mapped_column(server_default="")  # follows `course`
    date: Mapped[datetime.date]
    created_at: Mapped[float] = mapped_column(default=time.time)
    situation_count: Mapped[int | None]  # as the instructor asked; None leaves it to the analysis
    revision: Mapped[int] = mapped_column(default=0, server_default="0")  # counts the changes to its corrections
    notes_revision: Mapped[int] = mapped_column(default=0, server_default="0")
    strengths: Mapped[str] = mapped_column(default="", server_default="")
    goal: Mapped[str] = mapped_column(default="", server_default="")  # the report's next steps
    is_expired: Mapped[bool] = mapped_column(default=False, server_default=false())  # its recordings have been erased
    is_sample: Mapped[bool] = mapped_column(default=False, server_default=false())  # simulated: leave it out of figures
    owner: Mapped[User] = relationship()
    shares: Mapped[list["Share"]] = relationship(viewonly=True)
    course_shares: Mapped[list["CourseShare"]] = relationship(
        primaryjoin="and_(foreign(CourseShare.owner_id) == Lecture.owner_id, "
        "foreign(CourseShare.course_key) == Lecture.course_key)",
        viewonly=True,
    )
    sent: Mapped["SentLecture | None"] = relationship(viewonly=True)
    observations: Mapped[list["Observation"]] = relationship(viewonly=True)
    imports: Mapped[list["Import"]] = relationship(viewonly=True)
    removals: Mapped[list["Removal"]] = relationship(order_by="Removal.start_ms", viewonly=True)
    recordings: Mapped[list["Recording"]] = relationship(
        back_populates="lecture", order_by="Recording.position", passive_deletes="all"
    )
    analyses: Mapped[list["Analysis"]] = relationship(
        back_populates="lecture", order_by="Analysis.created_at", passive_deletes="all"
    )

    @validates("course")
    def _set_course_key(self, _column: str, course: str) -> str:
        self.course_key = course_key(course)
        return course

    @property
    def usable_recordings(self) -> list["Recording"]:
        return [recording for recording in self.recordings if recording.refusal is None]

    @property
    def is_being_cut(self) -> bool:
        """Whether its media still hold a stretch that has been removed. Nothing may read them until they do not."""
        return any(not removal.is_done for removal in self.removals)

    @property
    def shown(self) -> "Analysis | None":
        """The finished analysis. It stays in view while another runs, and if that one fails."""
        return next((analysis for analysis in self.analyses if analysis.state == State.DONE), None)

    @property
    def latest(self) -> "Analysis":
        return self.analyses[-1]


class Removal(Table):
    """A stretch that the owner has removed for good."""

    __tablename__ = "removals"
    id: Mapped[str] = random_key()
    lecture_id: Mapped[str] = part_of("lectures")
    start_ms: Mapped[FirstRecordingMs]
    end_ms: Mapped[FirstRecordingMs]
    # By the id of each recording that is on the lecture's clock. They may reach beyond its start or end.
    stretches: Mapped[dict[str, tuple[RecordingMs, RecordingMs]]] = mapped_column(JSON)
    is_done: Mapped[bool] = mapped_column(default=False)  # it is out of the media files too


class Role(enum.StrEnum):
    OWNER = "owner"
    CODER = "coder"  # may also write notes and correct
    VIEWER = "viewer"


class Share(Table):
    __tablename__ = "shares"
    lecture_id: Mapped[str] = mapped_column(ForeignKey("lectures.id", ondelete="CASCADE"), primary_key=True)
    user_id: Mapped[str] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), primary_key=True, index=True)
    role: Mapped[Role]
    is_for_observation: Mapped[bool] = mapped_column(default=False, server_default=false())  # and goes with the request
    user: Mapped[User] = relationship(lazy="joined")


class State(enum.StrEnum):
    PENDING = "pending"
    DONE = "done"
    FAILED = "failed"


class Recording(Table):
    """One camera's or screen's view of a lecture."""

    __tablename__ = "recordings"
    id: Mapped[str] = random_key()
    lecture_id: Mapped[str] = part_of("lectures")
    position: Mapped[int]
    view: Mapped[str | None]  # as the instructor overruled it
    offset_ms: Mapped[FirstRecordingMs | None]  # its start, as the instructor set it
    language: Mapped[str | None]  # as the instructor overruled it
    captions_name: Mapped[str | None]
    captions: Mapped[Any] = mapped_column(JSON, nullable=True, deferred=True)  # cues, with roles in place of names
    areas: Mapped[Any] = mapped_column(JSON, nullable=True)  # as the instructor drew them
    is_measured: Mapped[bool] = mapped_column(default=False)  # the shown analysis holds measurements that still serve
    has_picture: Mapped[bool] = mapped_column(default=False)  # known once it is surveyed
    playback: Mapped[State] = mapped_column(default=State.PENDING)
    fallback: Mapped[State | None]  # of a copy in H.264, once a browser has failed to play the first
    refusal: Mapped[Message | None]  # why the latest analysis left it out
    # A file may hold several picture tracks. Each further one is a recording with no files of its own.
    picture_track: Mapped[int] = mapped_column(default=0, server_default="0")
    holder_id: Mapped[str | None]  # of the recording whose files hold it
    has_listed_tracks: Mapped[bool] = mapped_column(default=False, server_default=false())
    lecture: Mapped[Lecture] = relationship(back_populates="recordings")
    files: Mapped[list["RecordingFile"]] = relationship(order_by="RecordingFile.position", passive_deletes="all")

    @property
    def settings(self) -> tuple[str | None, str | None, FirstRecordingMs | None]:
        return self.view, self.language, self.offset_ms

    @property
    def is_withheld(self) -> bool:
        """Whether its files may hold something removed. One that is added later does, until it is aligned and cut."""
        return any(not removal.is_done or self.id not in removal.stretches for removal in self.lecture.removals)

    @property
    def holder(self) -> "Recording":
        """The recording that has the files: itself, unless it is a further picture track."""
        if self.holder_id is None:
            return self
        return next(other for other in self.lecture.recordings if other.id == self.holder_id)

    @property
    def name(self) -> str:
        name = self.holder.files[0].name
        return _("{name}, picture {number}", name=name, number=self.picture_track + 1) if self.picture_track else name


class RecordingFile(Table):
    __tablename__ = "recording_files"
    id: Mapped[str] = random_key()
    recording_id: Mapped[str] = part_of("recordings")
    position: Mapped[int]
    name: Mapped[str]
    size: Mapped[int] = mapped_column(BigInteger)


class Analysis(Table):
    __tablename__ = "analyses"
    id: Mapped[str] = random_key()
    lecture_id: Mapped[str] = part_of("lectures")
    state: Mapped[State] = mapped_column(default=State.PENDING)
    error: Mapped[Message | None]
    created_at: Mapped[float] = mapped_column(default=time.time)
    duration_ms: Mapped[int | None]
    recording_ids: Mapped[Any] = mapped_column(JSON, nullable=True)  # of the timeline's recordings, in order
    rendering: Mapped[State | None]  # of the auto camera's video, once it is asked for
    sketch: Mapped[Any] = mapped_column(JSON, nullable=True, deferred=True)  # a rough timeline, while it is pending
    summary: Mapped[Any] = mapped_column(JSON, nullable=True, deferred=True)  # the timeline without its spans
    groupings: Mapped[Any] = mapped_column(JSON, nullable=True, deferred=True)
    # Copies from the corrected timeline, for the pages that span many lectures.
    digest: Mapped[Any] = mapped_column(JSON, nullable=True, deferred=True)
    passages: Mapped[Any] = mapped_column(JSON, nullable=True, deferred=True)  # LectureMs, kind and text
    words: Mapped[str | None] = mapped_column(deferred=True)  # the passages folded, one a line
    lecture: Mapped[Lecture] = relationship(back_populates="analyses")

    def fail(self, reason: Message) -> None:
        self.state, self.error, self.sketch = State.FAILED, reason, None


class MachineSpan(Table):
    __tablename__ = "spans"
    id: Mapped[int] = mapped_column(primary_key=True)
    analysis_id: Mapped[str] = part_of("analyses")
    track: Mapped[str]
    start_ms: Mapped[LectureMs]
    end_ms: Mapped[LectureMs]
    label: Mapped[str]
    details: Mapped[Any] = mapped_column(JSON)
