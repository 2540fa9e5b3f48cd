"""The result of an analysis. Times are integer milliseconds, and spans are half-open."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from pydantic import TypeAdapter

from app.timeline.labels import SITUATION

FORMAT = 1
View = Literal["students", "teacher", "both", "screen"]
Box = tuple[float, float, float, float]  # x0, y0, x1, y1 as fractions of the upright picture


@dataclass(frozen=True)
class Span:
    start_ms: int
    end_ms: int
    label: str
    cluster: int | None = None
    note_taking: bool | None = None  # heads down only; None where the hands do not show

    @property
    def length_ms(self) -> int:
        return self.end_ms - self.start_ms


@dataclass(frozen=True)
class Area:
    box: Box


@dataclass(frozen=True)
class Skeleton:
    """x and y, as fractions of the picture, of the head, then the left and right shoulder, elbow and wrist."""

    points: list[tuple[float, float]]
    head_radius: float  # as a fraction of the picture's width


@dataclass(frozen=True)
class Situation:
    cluster: int
    label: str
    shares: dict[str, float]  # of the visible students, by posture
    skeletons: list[Skeleton]
    name: str | None = None  # the instructor's own


@dataclass(frozen=True)
class Grouping:
    """One way to divide the lecture into situations."""

    spans: list[Span]
    situations: list[Situation]


@dataclass(frozen=True)
class ClassBand:
    """How many students hold each posture, step by step."""

    step_ms: int
    seats: list[int]
    counts: dict[str, list[int]]


@dataclass(frozen=True)
class Timeline:
    view: View | None
    duration_ms: int
    aspect: float = 16 / 9
    warnings: list[str] = field(default_factory=list)
    not_assessed: dict[str, str] = field(default_factory=dict)  # what, and why
    seats: list[Area] = field(default_factory=list)
    screens: list[Area] = field(default_factory=list)
    tracks: dict[str, list[Span]] = field(default_factory=dict)
    situations: list[Situation] = field(default_factory=list)
    band: ClassBand | None = None

    @property
    def caveats(self) -> list[str]:
        return [*self.warnings, *(f"{what}: not assessed. {why}" for what, why in self.not_assessed.items())]

    def without(self, what: str, why: str) -> "Timeline":
        return replace(self, not_assessed=self.not_assessed | {what: why})

    def grouped(self, grouping: Grouping) -> "Timeline":
        return replace(self, tracks=self.tracks | {SITUATION.key: grouping.spans}, situations=grouping.situations)

    def to_json(self) -> dict[str, Any]:
        """The content of analysis.json."""
        return {"format": FORMAT, "view": self.view} | TIMELINE.dump_python(self, mode="json", exclude_none=True)


@dataclass(frozen=True)
class Result:
    timeline: Timeline
    groupings: list[Grouping] = field(default_factory=list)  # from the fewest situations to the most


TIMELINE = TypeAdapter(Timeline)
GROUPINGS = TypeAdapter(list[Grouping])
