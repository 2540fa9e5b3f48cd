"""The contract between the pipeline and a stage.

Stages never import one another. One hands another a *result*: a value that is known by its type, which both import
from outside the stages.
"""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

import numpy as np

from app.captions import Cue
from app.timeline.areas import DrawnAreas
from app.timeline.labels import VIEWS
from app.timeline.messages import Message
from app.timeline.model import Grouping, Span, Timeline, View
from worker.media.source import Source
from worker.models.loading import Models
from worker.pipeline.measurements import Measurements
from worker.pipeline.survey import Survey

Kind = TypeVar("Kind")
OnProgress = Callable[[float], None]  # is told the share that is done, and may raise Abandoned


class Abandoned(Exception):
    """Raised by a progress callback to end work whose result nobody wants any more."""


@dataclass(frozen=True)
class AnalysisOptions:
    """What the instructor has said of a recording. It overrules what would be detected."""

    view: View | None = None
    language: str | None = None
    captions: Sequence[Cue] = ()
    areas: DrawnAreas = field(default_factory=DrawnAreas)
    removed: Sequence[tuple[int, int]] = ()  # stretches that are black and silent, which says nothing of the room


@dataclass(frozen=True)
class Frame:
    """One decoded picture, with what the stages that this one reads have found in it."""

    time_ms: int
    picture: np.ndarray  # (height, width, 3) RGB
    framing: int | None  # None while the camera is not where the survey saw it
    found: Mapping[type, object] = field(default_factory=dict)

    def get(self, kind: type[Kind]) -> Kind | None:
        value = self.found.get(kind)
        return value if isinstance(value, kind) else None


class Extractor(Protocol):
    """Measures one piece of a recording's picture, a frame at a time."""

    def add(self, frame: Frame) -> object | None:
        """May give one of the stage's results for this frame, which later stages then find in theirs."""

    def finish(self) -> Measurements: ...


@dataclass(frozen=True)
class Watching:
    """How a stage measures the picture. One decode feeds all such stages."""

    measurements: type[Measurements]
    every_ms: int
    extractor: Callable[[Survey, Models], Extractor]
    sketches: bool = False  # whether it can make sense of a time-lapse, for the rough timeline


@dataclass(frozen=True)
class Listening:
    """How a stage measures the sound, in the pieces into which the survey cut it."""

    measurements: type[Measurements]
    measure: Callable[[Source, Survey, int, Models, OnProgress], Measurements]  # the piece of this number
    # For the rough timeline: measures stretches, given by their starts and their length, as if they were end to end.
    sketch: Callable[[Source, Sequence[int], int, Models, OnProgress], Measurements] | None = None


@dataclass(frozen=True)
class Inputs:
    """What a stage labels from, by type: its own measurements, the results that it reads, and what the caller gave.

    A stage of one recording also finds its `Survey` and `AnalysisOptions`.
    """

    duration_ms: int
    values: Mapping[type, object]
    # For a stage of the whole lecture: the survey of the recording that each result came from, and its start.
    origins: Mapping[type, tuple[Survey, int]] = field(default_factory=dict)

    def __getitem__(self, kind: type[Kind]) -> Kind:
        if (value := self.get(kind)) is None:
            raise KeyError(kind)
        return value

    def get(self, kind: type[Kind]) -> Kind | None:
        value = self.values.get(kind)
        return value if isinstance(value, kind) else None


@dataclass(frozen=True)
class Output:
    """What a stage found, on the clock of its inputs. It holds only what the stage declares."""

    tracks: Mapping[str, list[Span]] = field(default_factory=dict)
    fields: Mapping[str, Any] = field(default_factory=dict)  # of the Timeline
    results: Sequence[object] = ()
    pictures: Mapping[str, bytes] = field(default_factory=dict)  # JPEG files, by `picture_name`
    groupings: Sequence[Grouping] = ()  # other ways to divide its track
    not_assessed: Mapping[str, Message] = field(default_factory=dict)  # the stage's name or a part of it, and why
    warnings: Sequence[Message] = ()
    is_incomplete: bool = False  # for a cause outside the recording, so that an earlier output is the better one


@dataclass(frozen=True, eq=False)
class Stage:
    name: str  # the key of the message that names it to the instructor; stages of one subject may share it
    label: Callable[[Inputs], Output]

    # What it reads. A stage that reads the `Timeline` runs once for the lecture, after its recordings are joined.
    measures: Watching | Listening | None = None
    reads: tuple[type, ...] = ()  # other stages' results, without which it is not assessed
    may_read: tuple[type, ...] = ()
    follows_corrections: bool = False  # whether its Timeline has people's corrections of the other stages' tracks

    # What it gives.
    tracks: tuple[str, ...] = ()
    fields: tuple[str, ...] = ()
    results: tuple[type, ...] = ()
    parts: tuple[str, ...] = ()  # the names of parts of it that can be unassessed on their own

    # When it applies.
    views: tuple[View, ...] = ()  # that show what it reads, the best first; empty if any will do
    why_not: Callable[[Survey], Message | None] = lambda survey: None
    merit: Callable[[Output], float] = lambda output: 0  # of recordings with equally good views, the highest is used

    @property
    def is_of_lecture(self) -> bool:
        return Timeline in self.reads

    def rank_of(self, view: View | None) -> int:
        """The lower, the better this view suits the stage."""
        return [*self.views, *VIEWS, None].index(view) if self.views else 0


def picture_name(kind: str, picture: bytes) -> str:
    """Named by its content, so that a name never comes to mean another picture."""
    return f"{kind}-{hashlib.sha256(picture).hexdigest()[:16]}.jpg"
