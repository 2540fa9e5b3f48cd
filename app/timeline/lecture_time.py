"""The time that counts in a share: not before the lecture's start, after its end, in a break, or removed."""

from collections.abc import Sequence

from app.timeline.labels import BREAK, EPISODE, OUTSIDE
from app.timeline.model import Span, Timeline
from app.timeline.spans import clipped, paint

UNCOUNTED = (BREAK.key, OUTSIDE.key)


def counted_stretches(timeline: Timeline) -> list[tuple[int, int]]:
    pauses = [span for span in timeline.tracks.get(EPISODE.key, []) if span.label in UNCOUNTED]
    for stretch in timeline.removed:
        paint(pauses, stretch.start_ms, stretch.end_ms, stretch)
    starts, ends = [0, *(span.end_ms for span in pauses)], [*(span.start_ms for span in pauses), timeline.duration_ms]
    return [(start_ms, end_ms) for start_ms, end_ms in zip(starts, ends, strict=True) if start_ms < end_ms]


def counted_ms(timeline: Timeline) -> int:
    """At least 1, so that it can divide."""
    return max(1, sum(end_ms - start_ms for start_ms, end_ms in counted_stretches(timeline)))


def counted_parts(timeline: Timeline, spans: Sequence[Span]) -> list[Span]:
    return [part for stretch in counted_stretches(timeline) for part in clipped(spans, *stretch)]
