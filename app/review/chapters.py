"""The table of contents beside the player."""

from dataclasses import dataclass

from app.findings.statistics import span_names
from app.timeline.label_types import Track
from app.timeline.labels import EPISODE, TOPIC
from app.timeline.model import Span, Timeline


@dataclass(frozen=True)
class Chapter:
    track: Track
    span: Span
    name: str


def list_chapters(timeline: Timeline) -> list[Chapter]:
    """Topics and episodes in the order of time."""
    name_of = span_names(timeline)
    chapters = [
        Chapter(track, span, name_of(track, span))
        for track in (TOPIC, EPISODE)
        for span in timeline.tracks.get(track.key, [])
    ]
    return sorted(chapters, key=lambda chapter: chapter.span.start_ms)
