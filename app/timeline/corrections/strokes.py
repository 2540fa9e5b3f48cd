"""A correction as it is stored: one stroke over a stretch of one track."""

from dataclasses import dataclass, replace
from typing import Literal

# assign: the stretch becomes one span with the label or the text, or is cleared if there is neither.
# grow:   the span at the anchor takes the stretch, which lies beside it. That is a dragged edge, or a merge.
# split:  the span is cut in two at the stroke's start.
# join:   the situation of the stretch, labelled `text`, becomes part of the one at the anchor, labelled `label`.
# paint and extend know a span by its label alone. Lectures hold such strokes, so their meaning must never change.
Action = Literal["assign", "grow", "split", "join", "paint", "extend"]


@dataclass(frozen=True)
class Correction:
    """On the clock of the lecture's first recording, which stays as it is when others are added or moved."""

    track: str
    start_ms: int
    end_ms: int
    label: str | None
    text: str | None = None  # of a sentence or a slide
    action: Action = "assign"
    anchor_ms: int | None = None  # a moment in the span that was pointed at, which finds it again in any analysis

    def shifted(self, by_ms: int) -> "Correction":
        anchor_ms = None if self.anchor_ms is None else self.anchor_ms + by_ms
        return replace(self, start_ms=self.start_ms + by_ms, end_ms=self.end_ms + by_ms, anchor_ms=anchor_ms)
