"""A person's change to a stretch of one track: a `Stroke` on the page, and a `Correction` as it is stored."""

from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from app.timeline.clocks import FirstRecordingClock, FirstRecordingMs, LectureMs

# assign: the stretch becomes one span with the label or the text, or is cleared if there is neither.
# grow:   the span at the anchor takes the stretch, which lies beside it. That is a dragged edge, or a merge.
# split:  the span is cut in two at the stroke's start.
# join:   the situation of the stretch, labelled `text`, becomes part of the one at the anchor, labelled `label`.
# carry:  as assign, but from an earlier lecture's accepted offer: no person has looked at this stretch.
# paint and extend know a span by its label alone. Lectures hold such strokes, so their meaning must never change.
Action = Literal["assign", "grow", "split", "join", "carry", "paint", "extend"]
Ms = TypeVar("Ms", FirstRecordingMs, LectureMs)


@dataclass(frozen=True)
class _Change(Generic[Ms]):
    track: str
    start_ms: Ms
    end_ms: Ms
    label: str | None
    text: str | None = None  # of a sentence, a slide, a topic or a question
    action: Action = "assign"
    anchor_ms: Ms | None = None  # a moment in the span that was pointed at, which finds it again in any analysis


@dataclass(frozen=True)
class Correction(_Change[FirstRecordingMs]):
    """On the clock of the lecture's first recording, which stays as it is when others are added or moved."""

    def to_stroke(self, clock: FirstRecordingClock) -> "Stroke":
        start_ms, end_ms = clock.to_lecture(self.start_ms), clock.to_lecture(self.end_ms)
        anchor_ms = None if self.anchor_ms is None else clock.to_lecture(self.anchor_ms)
        return Stroke(self.track, start_ms, end_ms, self.label, self.text, self.action, anchor_ms)


@dataclass(frozen=True)
class Stroke(_Change[LectureMs]):
    """On the lecture's clock, as the spans are that it is laid over."""

    def to_correction(self, clock: FirstRecordingClock) -> Correction:
        start_ms, end_ms = clock.from_lecture(self.start_ms), clock.from_lecture(self.end_ms)
        anchor_ms = None if self.anchor_ms is None else clock.from_lecture(self.anchor_ms)
        return Correction(self.track, start_ms, end_ms, self.label, self.text, self.action, anchor_ms)

    def over(self, start_ms: int, end_ms: int) -> "Stroke":
        """The same change to another stretch, such as that of one of the timeline's spans."""
        times = LectureMs(start_ms), LectureMs(end_ms)
        return Stroke(self.track, *times, self.label, self.text, self.action, self.anchor_ms)
