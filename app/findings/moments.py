"""A moment that is worth watching again."""

from dataclasses import dataclass

from app.timeline.labels import Label, Track
from app.timeline.model import Span

LEAD_IN_MS = 10_000  # what brought a change about comes just before it


@dataclass(frozen=True)
class Moment:
    time_ms: int
    label: Label
    title: str
    reason: str


def moment_before(track: Track, span: Span, title: str, reason: str) -> Moment:
    """Shortly before a span starts."""
    lead_in_ms = min(LEAD_IN_MS, span.length_ms)
    return Moment(max(0, span.start_ms - lead_in_ms), track[span.label], title, reason)
