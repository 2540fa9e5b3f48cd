"""The timeline on the report's first page."""

from dataclasses import dataclass

from app.findings.charts import miniature
from app.timeline.labels import CAMERA, LANES, SLIDE, Label, Track
from app.timeline.model import Timeline
from app.timeline.spans import time_by_label
from app.wording import clock

TICK_SECONDS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200)
MAX_TICKS = 7
WIDTH = 1200
LEGEND_LABELS = 7
LAST_TICK_SHARE = 0.92  # of the width; a later tick has no room for its time
MARKED_SHARE = 0.018  # a span this long has room for its symbol


@dataclass(frozen=True)
class Strip:
    name: str
    svg: str
    marks: list[tuple[float, Label]]  # symbols, at shares of the width
    legend: list[Label]


def strips(timeline: Timeline) -> list[Strip]:
    """One for each lane that has spans, except the auto camera's."""
    return [_strip(timeline, track) for track in LANES if track is not CAMERA and timeline.tracks.get(track.key)]


def _strip(timeline: Timeline, track: Track) -> Strip:
    spans, duration_ms = timeline.tracks[track.key], timeline.duration_ms
    marks = []
    for span in spans:
        if span.length_ms > MARKED_SHARE * duration_ms:
            middle = (span.start_ms + span.end_ms) / 2 / duration_ms
            marks.append((round(middle, 4), track[span.label]))
    legend = [track[key] for key, _ in time_by_label(spans).most_common(LEGEND_LABELS)]
    if legend == [SLIDE]:  # it would only repeat the strip's name
        legend = []
    return Strip(track.name, miniature(track, spans, duration_ms, WIDTH), marks, legend)


def ticks(timeline: Timeline) -> list[tuple[float, str]]:
    """The time axis: round times, each with its share of the width."""
    step_ms = 1000 * next(step for step in TICK_SECONDS if step * 1000 * MAX_TICKS >= timeline.duration_ms)
    times_ms = range(0, int(LAST_TICK_SHARE * timeline.duration_ms), step_ms)
    return [(round(time_ms / timeline.duration_ms, 4), clock(time_ms)) for time_ms in times_ms]
