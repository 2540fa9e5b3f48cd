"""The work that waits for the workers."""

import enum
import time

from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.store.tables.base import Table, part_of, random_key
from app.store.tables.lectures import Analysis, Recording, State


class Step(enum.StrEnum):
    SURVEY = "survey"
    SKETCH = "sketch"
    MEASURE = "measure"
    FETCH = "fetch"  # a model that only some lectures need
    LABEL = "label"
    CODE = "code"  # the behaviours alone, after a correction
    REMUX = "remux"
    TRANSCODE = "transcode"
    FALLBACK = "fallback"  # H.264, for a browser that cannot play the first copy
    RENDER = "render"
    CLIP = "clip"
    CUT = "cut"  # removed stretches, out of all of a lecture's media


class Job(Table):
    """One piece of work. Whoever holds its unexpired lease may write its result."""

    __tablename__ = "jobs"
    id: Mapped[str] = random_key()
    analysis_id: Mapped[str | None] = part_of("analyses")  # None for a playback copy
    recording_id: Mapped[str | None] = part_of("recordings")  # None for labelling
    step: Mapped[Step]
    piece: Mapped[int] = mapped_column(default=0)
    model: Mapped[str | None]  # that it fetches, or waits for
    clip_id: Mapped[str | None]  # that it makes
    state: Mapped[State] = mapped_column(default=State.PENDING, index=True)
    tries: Mapped[int] = mapped_column(default=0)
    failures: Mapped[int] = mapped_column(default=0, server_default="0")  # the tries that ended in an error or a crash
    progress: Mapped[float] = mapped_column(default=0)
    lease: Mapped[str | None]
    leased_until: Mapped[float] = mapped_column(default=0)
    worker: Mapped[str | None]
    process: Mapped[int | None]  # which of that worker's
    created_at: Mapped[float] = mapped_column(default=time.time)
    started_at: Mapped[float | None] = mapped_column(index=True)
    analysis: Mapped[Analysis | None] = relationship()
    recording: Mapped[Recording | None] = relationship()

    @property
    def lecture_id(self) -> str:
        subject = self.analysis or self.recording
        assert subject is not None
        return subject.lecture_id


class Erasure(Table):
    """A file or folder that is to go. The row is committed with the change that dooms it, and outlives any crash."""

    __tablename__ = "erasures"

    id: Mapped[str] = random_key()
    path: Mapped[str]  # within the media folder
