"""A note at a moment or over a span, with its replies."""

from dataclasses import dataclass, field

from app.timeline.clocks import LectureMs


@dataclass(frozen=True)
class Note:
    id: str
    author_id: str | None
    author: str
    text: str
    start_ms: LectureMs
    end_ms: LectureMs | None
    replies: list["Note"] = field(default_factory=list)
