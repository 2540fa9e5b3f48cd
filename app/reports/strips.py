"""The timeline on the report's first page."""

from dataclasses import dataclass

from app.findings.charts import miniature
from app.timeline.labels import CAMERA, LANES, SLIDE, Label
from app.timeline.model import Timeline
from app.timeline.spans import time_by_label
from app.wording import clock

TICK_SECONDS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200)
MAX_TICKS = 7
WIDTH = 1200
NAMED = 7  # labels in a strip's legend
MARKED_SHARE = 0.018  # a span this long has room for its symbol


@dataclass(frozen=True)
class Strip:
    name: str
    svg: str
    marks: list[tuple[float, Label]]  # symbols, at shares of the width
    legend: list[Label]


def strips(timeline: Timeline) -> list[Strip]:
    found = []
    for track in LANES:
        if track is not CAMERA and (spans := timeline.tracks.get(track.key)):
            marks = [
                (round((span.start_ms + span.end_ms) / 2 / timeline.duration_ms, 4), track[span.label])
                for span in spans
                if span.length_ms > MARKED_SHARE * timeline.duration_ms
            ]
            legend = [track[key] for key, _ in time_by_label(spans).most_common(NAMED)]
            legend = [] if legend == [SLIDE] else legend
            found.append(Strip(track.name, miniature(track, spans, timeline.duration_ms, WIDTH), marks, legend))
    return found


def ticks(timeline: Timeline) -> list[tuple[float, str]]:
    step_ms = 1000 * next(step for step in TICK_SECONDS if step * 1000 * MAX_TICKS >= timeline.duration_ms)
    return [
        (round(time / timeline.duration_ms, 4), clock(time))
        for time in range(0, int(0.92 * timeline.duration_ms), step_ms)
    ]
