"""A moment that is worth watching again."""

from dataclasses import dataclass

from app.findings.quotations import words_from
from app.timeline.label_types import Label, Track
from app.timeline.model import Span, Timeline

LEAD_IN_MS = 10_000  # what brought a change about comes just before it
MAX_PLAYED_MS = 120_000  # of a long stretch, only the beginning is the moment


@dataclass(frozen=True)
class Moment:
    time_ms: int
    end_ms: int
    label: Label
    title: str
    reason: str
    quotation: str  # empty where no words were made out


def moment_before(timeline: Timeline, track: Track, span: Span, title: str, reason: str) -> Moment:
    """From shortly before a span starts, with the words spoken then."""
    start_ms = max(0, span.start_ms - min(LEAD_IN_MS, span.length_ms))
    end_ms = min(span.end_ms, start_ms + MAX_PLAYED_MS)
    return Moment(start_ms, end_ms, track[span.label], title, reason, words_from(timeline, start_ms))
