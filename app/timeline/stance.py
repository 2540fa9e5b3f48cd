"""Where the teacher stood, and how long they faced the class, over the time in which they count as in view."""

from dataclasses import replace

import numpy as np

from app.timeline.labels import OUT_OF_VIEW, TEACHER
from app.timeline.lecture_time import counted_parts
from app.timeline.model import Span, Stance, TeacherTrace, Timeline
from app.timeline.spans import time_until

PLACES = 24  # columns of the picture
IN_VIEW = [label.key for label in TEACHER.labels if label is not OUT_OF_VIEW]


def stance_of(trace: TeacherTrace, is_believed: np.ndarray | bool = True) -> Stance:
    """`is_believed` says of each step whether to believe that the teacher was seen in it."""
    is_seen = np.array([box is not None for box in trace.boxes], bool) & is_believed
    columns = np.array(trace.columns, int)[is_seen]
    known_columns = columns[columns >= 0]
    places = []
    if len(known_columns):
        shares = np.bincount(known_columns, minlength=PLACES) / len(known_columns)
        places = shares.round(3).tolist()
    facing_ms = None
    if trace.facing is not None:
        facing_ms = int(np.array(trace.facing)[is_seen].sum()) * trace.step_ms
    return Stance(places, int(is_seen.sum()) * trace.step_ms, facing_ms, trace)


def with_stance(timeline: Timeline, machine: Timeline) -> Timeline:
    """Follows corrections of when the teacher is in view, and leaves out breaks. The result has no trace."""
    if (stance := machine.stance) is None:
        return timeline
    before, after = machine.tracks.get(TEACHER.key, []), counted_parts(timeline, timeline.tracks.get(TEACHER.key, []))
    edges = np.unique([0, *(time for span in (*before, *after) for time in (span.start_ms, span.end_ms))])
    gained_ms = _in_view_ms(after, edges) - _in_view_ms(before, edges)
    if gained_ms.any():
        if (gained_ms < 0).any():
            stance = _without_lost_time(machine, stance, before, after)
        seen_ms = sum(span.length_ms for span in after if span.label in IN_VIEW)
        facing_ms = stance.facing_class_ms and min(stance.facing_class_ms, seen_ms)
        stance = Stance(stance.places, seen_ms, facing_ms)
    return replace(timeline, stance=replace(stance, trace=None))


def _without_lost_time(machine: Timeline, stance: Stance, before: list[Span], after: list[Span]) -> Stance:
    """Without a trace, it is not known what the lost time had added to the figures."""
    if (trace := stance.trace) is None:
        return Stance([], stance.seen_ms)
    clock = machine.source_of(TEACHER.key).clock
    edges = np.array([clock.to_lecture(trace.time_of(step)) for step in range(len(trace.boxes) + 1)])
    lost_ms = _in_view_ms(before, edges) - _in_view_ms(after, edges)
    is_mostly_kept = 2 * lost_ms <= trace.step_ms
    return stance_of(trace, is_mostly_kept)


def _in_view_ms(actions: list[Span], edges: np.ndarray) -> np.ndarray:
    """The time in view between each two edges."""
    return np.diff(time_until(actions, IN_VIEW, edges).sum(1)).round()
