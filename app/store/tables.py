"""The database's tables. Every change here needs a migration. Times of day are seconds since 1970."""

import datetime
import enum
import time
import uuid
from typing import Any

from sqlalchemy import JSON, BigInteger, Double, Enum, ForeignKey, MetaData, String, false
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

TEXT_LIMIT = 200
CANCELLED = "The analysis was cancelled."


def new_id() -> str:
    return uuid.uuid4().hex


class Table(DeclarativeBase):
    # SQLite can alter only constraints that have names.
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_name)s",
        }
    )
    type_annotation_map = {float: Double, enum.Enum: Enum(enum.Enum, native_enum=False, length=20)}  # noqa: RUF012


def _key() -> Mapped[str]:
    return mapped_column(String(32), primary_key=True, default=new_id)


def _part_of(table: str) -> Mapped[Any]:
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), index=True)


def _author() -> Mapped[Any]:
    return mapped_column(ForeignKey("users.id", ondelete="SET NULL"), index=True)


class User(Table):
    __tablename__ = "users"
    id: Mapped[str] = _key()
    email: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    password_hash: Mapped[str]  # empty for an account that only single sign-on opens
    is_admin: Mapped[bool]
    is_suspended: Mapped[bool] = mapped_column(default=False, server_default=false())
    sso_subject: Mapped[str | None] = mapped_column(index=True, unique=True)  # the provider and its name for them
    tokens: Mapped[list["ApiToken"]] = relationship(
        back_populates="user", order_by="ApiToken.created_at", passive_deletes="all"
    )


class ApiToken(Table):
    __tablename__ = "api_tokens"
    id: Mapped[str] = _key()
    user_id: Mapped[str] = _part_of("users")
    token_hash: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    created_at: Mapped[float] = mapped_column(default=time.time)
    user: Mapped[User] = relationship(back_populates="tokens")


class Login(Table):
    """A signed-in browser. Only hashes of tokens are stored, here and in invitations."""

    __tablename__ = "logins"
    token_hash: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[str] = _part_of("users")
    expires_at: Mapped[float]
    user: Mapped[User] = relationship(lazy="joined")


class LoginAttempt(Table):
    __tablename__ = "login_attempts"
    id: Mapped[int] = mapped_column(primary_key=True)
    email_hash: Mapped[str] = mapped_column(index=True)
    address: Mapped[str] = mapped_column(index=True)
    made_at: Mapped[float] = mapped_column(default=time.time)


class Invitation(Table):
    __tablename__ = "invitations"
    token_hash: Mapped[str] = mapped_column(primary_key=True)
    is_admin: Mapped[bool]
    expires_at: Mapped[float]


class Upload(Table):
    """A file on its way in."""

    __tablename__ = "uploads"
    id: Mapped[str] = _key()
    owner_id: Mapped[str] = _part_of("users")
    name: Mapped[str]
    size: Mapped[int] = mapped_column(BigInteger)
    created_at: Mapped[float] = mapped_column(default=time.time)


class Lecture(Table):
    __tablename__ = "lectures"
    id: Mapped[str] = _key()
    owner_id: Mapped[str] = _part_of("users")
    title: Mapped[str]
    course: Mapped[str]
    date: Mapped[datetime.date]
    created_at: Mapped[float] = mapped_column(default=time.time)
    situation_count: Mapped[int | None]  # as the instructor asked; None leaves it to the analysis
    revision: Mapped[int] = mapped_column(default=0, server_default="0")  # counts the changes to its corrections
    notes_revision: Mapped[int] = mapped_column(default=0, server_default="0")
    goal: Mapped[str] = mapped_column(default="", server_default="")
    is_expired: Mapped[bool] = mapped_column(default=False, server_default=false())  # its recordings have been erased
    owner: Mapped[User] = relationship()
    shares: Mapped[list["Share"]] = relationship(viewonly=True)
    imports: Mapped[list["Import"]] = relationship(viewonly=True)
    recordings: Mapped[list["Recording"]] = relationship(
        back_populates="lecture", order_by="Recording.position", passive_deletes="all"
    )
    analyses: Mapped[list["Analysis"]] = relationship(
        back_populates="lecture", order_by="Analysis.created_at", passive_deletes="all"
    )

    @property
    def shown(self) -> "Analysis | None":
        """The finished analysis. It stays in view while another runs, and if that one fails."""
        return next((analysis for analysis in self.analyses if analysis.state == State.DONE), None)

    @property
    def latest(self) -> "Analysis":
        return self.analyses[-1]


class Role(enum.StrEnum):
    OWNER = "owner"
    CODER = "coder"  # may also write notes and correct
    VIEWER = "viewer"


class Share(Table):
    __tablename__ = "shares"
    lecture_id: Mapped[str] = mapped_column(ForeignKey("lectures.id", ondelete="CASCADE"), primary_key=True)
    user_id: Mapped[str] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), primary_key=True, index=True)
    role: Mapped[Role]
    user: Mapped[User] = relationship(lazy="joined")


class State(enum.StrEnum):
    PENDING = "pending"
    DONE = "done"
    FAILED = "failed"


class Recording(Table):
    """One camera's or screen's view of a lecture."""

    __tablename__ = "recordings"
    id: Mapped[str] = _key()
    lecture_id: Mapped[str] = _part_of("lectures")
    position: Mapped[int]
    view: Mapped[str | None]  # as the instructor overruled it
    offset_ms: Mapped[int | None]  # after the first recording's start, as the instructor set it
    language: Mapped[str | None]  # as the instructor overruled it
    captions_name: Mapped[str | None]
    captions: Mapped[Any] = mapped_column(JSON, nullable=True, deferred=True)  # cues, with roles in place of names
    areas: Mapped[Any] = mapped_column(JSON, nullable=True)  # as the instructor drew them
    is_measured: Mapped[bool] = mapped_column(default=False)  # the shown analysis holds measurements that still serve
    has_picture: Mapped[bool] = mapped_column(default=False)  # known once it is surveyed
    playback: Mapped[State] = mapped_column(default=State.PENDING)
    lecture: Mapped[Lecture] = relationship(back_populates="recordings")
    files: Mapped[list["RecordingFile"]] = relationship(order_by="RecordingFile.position", passive_deletes="all")

    @property
    def name(self) -> str:
        return self.files[0].name


class RecordingFile(Table):
    __tablename__ = "recording_files"
    id: Mapped[str] = _key()
    recording_id: Mapped[str] = _part_of("recordings")
    position: Mapped[int]
    name: Mapped[str]
    size: Mapped[int] = mapped_column(BigInteger)


class Analysis(Table):
    __tablename__ = "analyses"
    id: Mapped[str] = _key()
    lecture_id: Mapped[str] = _part_of("lectures")
    state: Mapped[State] = mapped_column(default=State.PENDING)
    error: Mapped[str | None]
    created_at: Mapped[float] = mapped_column(default=time.time)
    duration_ms: Mapped[int | None]
    recording_ids: Mapped[Any] = mapped_column(JSON, nullable=True)  # of the timeline's recordings, in order
    rendering: Mapped[State | None]  # of the auto camera's video, once it is asked for
    sketch: Mapped[Any] = mapped_column(JSON, nullable=True, deferred=True)  # a rough timeline, while it is pending
    summary: Mapped[Any] = mapped_column(JSON, nullable=True, deferred=True)  # the timeline without its spans
    groupings: Mapped[Any] = mapped_column(JSON, nullable=True, deferred=True)
    # Copies from the corrected timeline, for the pages that span many lectures.
    digest: Mapped[Any] = mapped_column(JSON, nullable=True, deferred=True)
    passages: Mapped[Any] = mapped_column(JSON, nullable=True, deferred=True)  # time, kind and text
    words: Mapped[str | None] = mapped_column(deferred=True)  # the passages folded, one a line
    lecture: Mapped[Lecture] = relationship(back_populates="analyses")

    def fail(self, reason: str) -> None:
        self.state, self.error, self.sketch = State.FAILED, reason, None


class MachineSpan(Table):
    __tablename__ = "spans"
    id: Mapped[int] = mapped_column(primary_key=True)
    analysis_id: Mapped[str] = _part_of("analyses")
    track: Mapped[str]
    start_ms: Mapped[int]
    end_ms: Mapped[int]
    label: Mapped[str]
    details: Mapped[Any] = mapped_column(JSON)


class SituationName(Table):
    __tablename__ = "situation_names"
    id: Mapped[int] = mapped_column(primary_key=True)
    lecture_id: Mapped[str] = _part_of("lectures")
    name: Mapped[str | None]
    stretches: Mapped[Any] = mapped_column(JSON)


class StoredCorrection(Table):
    """Rows are only ever added, or removed by an undo, so two people who edit at once lose nothing."""

    __tablename__ = "corrections"
    id: Mapped[int] = mapped_column(primary_key=True)
    lecture_id: Mapped[str] = _part_of("lectures")
    author_id: Mapped[str | None] = _author()
    revision: Mapped[int]  # those of one revision were made together, and are undone together
    track: Mapped[str]
    start_ms: Mapped[int]
    end_ms: Mapped[int]
    label: Mapped[str | None]
    text: Mapped[str | None]
    action: Mapped[str]


class Import(Table):
    """A person's coding from a file."""

    __tablename__ = "imports"
    id: Mapped[str] = _key()
    lecture_id: Mapped[str] = _part_of("lectures")
    name: Mapped[str]
    rows: Mapped[Any] = mapped_column(JSON, deferred=True)
    targets: Mapped[Any] = mapped_column(JSON)  # the track and label of each of its values
    revision: Mapped[int | None]  # in which it became corrections


class StoredNote(Table):
    """On the clock of the lecture's first recording."""

    __tablename__ = "notes"
    id: Mapped[str] = _key()
    lecture_id: Mapped[str] = _part_of("lectures")
    author_id: Mapped[str | None] = _author()
    parent_id: Mapped[str | None]  # of the note that opens its thread
    start_ms: Mapped[int]
    end_ms: Mapped[int | None]
    text: Mapped[str]
    created_at: Mapped[float] = mapped_column(default=time.time)
    author: Mapped[User | None] = relationship(lazy="joined")


class Step(enum.StrEnum):
    SURVEY = "survey"
    SKETCH = "sketch"
    MEASURE = "measure"
    LABEL = "label"
    CODE = "code"  # the behaviours alone, after a correction
    REMUX = "remux"
    TRANSCODE = "transcode"
    RENDER = "render"


class Job(Table):
    """One piece of work. Whoever holds its unexpired lease may write its result."""

    __tablename__ = "jobs"
    id: Mapped[str] = _key()
    analysis_id: Mapped[str | None] = _part_of("analyses")  # None for a playback copy
    recording_id: Mapped[str | None] = _part_of("recordings")  # None for labelling
    step: Mapped[Step]
    piece: Mapped[int] = mapped_column(default=0)
    state: Mapped[State] = mapped_column(default=State.PENDING, index=True)
    tries: Mapped[int] = mapped_column(default=0)
    failures: Mapped[int] = mapped_column(default=0, server_default="0")  # the tries that ended in an error or a crash
    progress: Mapped[float] = mapped_column(default=0)
    lease: Mapped[str | None]
    leased_until: Mapped[float] = mapped_column(default=0)
    worker: Mapped[str | None]
    process: Mapped[int | None]  # which of that worker's
    created_at: Mapped[float] = mapped_column(default=time.time)
    started_at: Mapped[float | None]
    analysis: Mapped[Analysis | None] = relationship()
    recording: Mapped[Recording | None] = relationship()

    @property
    def lecture_id(self) -> str:
        subject = self.analysis or self.recording
        assert subject is not None
        return subject.lecture_id
