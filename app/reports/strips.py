"""The timeline in a report: an outline on its first page, and every lane in its appendix."""

from dataclasses import dataclass, replace

from app.findings.charts import make_up, miniature
from app.findings.talk import find_exchanges
from app.timeline.label_types import Label, Track
from app.timeline.labels import (
    A_TOPIC,
    BEHAVIOUR,
    CAMERA,
    EPISODE,
    EXCHANGE,
    LANES,
    SITUATION,
    SLIDE,
    SPEAKER,
    STUDENT_QUESTION,
    TEACHER,
    TO_THE_CLASS,
    TOPIC,
)
from app.timeline.model import Span, Timeline
from app.timeline.spans import time_by_label
from app.wording import clock

TICK_SECONDS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200)
MAX_TICKS = 7
WIDTH = 1200
LAST_TICK_SHARE = 0.92  # of the width; a later tick has no room for its time
QUESTION_MARK_SHARE = 0.005  # of the width, so that a question of two seconds shows
OUTLINE = (TOPIC, EPISODE, EXCHANGE, SITUATION)
OF_CHANGING_LABELS = (BEHAVIOUR, SPEAKER, TEACHER, SITUATION)
MAX_DRAWN_SPANS = 80  # of such a track; more look like a barcode
MARKED_SHARE = 0.018  # a span this long has room for its symbol


@dataclass(frozen=True)
class Strip:
    name: str
    svg: str
    marks: list[tuple[float, Label]]  # symbols, at shares of the width
    legend: list[Label]
    is_make_up: bool = False  # drawn as shares in columns, since its spans are too many to tell apart


def strips(timeline: Timeline) -> list[Strip]:
    """One for each lane that has spans, except the auto camera's."""
    return [_strip(timeline, track) for track in LANES if track is not CAMERA and timeline.tracks.get(track.key)]


def outline_strips(timeline: Timeline) -> list[Strip]:
    """The few that the first page speaks of. A recording that has none of them shows its other lanes."""
    questions = find_exchanges(timeline, *TO_THE_CLASS, STUDENT_QUESTION)
    mark_ms = round(QUESTION_MARK_SHARE * timeline.duration_ms)
    marks = [Span(asked.start_ms, max(asked.end_ms, asked.start_ms + mark_ms), asked.label.key) for asked in questions]
    marked = replace(timeline, tracks=timeline.tracks | {EXCHANGE.key: marks})
    return [_strip(marked, track) for track in OUTLINE if marked.tracks.get(track.key)] or strips(timeline)


def _strip(timeline: Timeline, track: Track) -> Strip:
    spans, duration_ms = timeline.tracks[track.key], timeline.duration_ms
    legend = [track[key] for key, _ in time_by_label(spans).most_common()]
    if track in OF_CHANGING_LABELS and len(spans) > MAX_DRAWN_SPANS:
        return Strip(track.name, make_up(track, spans, duration_ms), [], legend, is_make_up=True)
    marks = []
    for number, span in enumerate(spans, 1):
        if span.length_ms > MARKED_SHARE * duration_ms:
            middle = (span.start_ms + span.end_ms) / 2 / duration_ms
            label = replace(A_TOPIC, symbol=str(number)) if track is TOPIC else track[span.label]
            marks.append((round(middle, 4), label))
    if legend in ([SLIDE], [A_TOPIC]):  # it would only repeat the strip's name
        legend = []
    return Strip(track.name, miniature(track, spans, duration_ms, WIDTH), marks, legend)


def ticks(timeline: Timeline) -> list[tuple[float, str]]:
    """The time axis: round times, each with its share of the width."""
    step_ms = 1000 * next(step for step in TICK_SECONDS if step * 1000 * MAX_TICKS >= timeline.duration_ms)
    times_ms = range(0, int(LAST_TICK_SHARE * timeline.duration_ms), step_ms)
    return [(round(time_ms / timeline.duration_ms, 4), clock(time_ms)) for time_ms in times_ms]
