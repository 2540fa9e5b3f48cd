"""Takes the stretches that the owner has removed out of a timeline. Times do not shift."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil
from typing import TypeVar

from app.timeline.labels import ANSWER_UNKNOWN, EXCHANGE, LINK, TOPIC, TRANSCRIPT, UNANSWERED
from app.timeline.links import STEP_MS
from app.timeline.model import BoardState, ClassBand, LinkCues, RoomDescription, Span, Stance, Timeline
from app.timeline.spans import longest, overlap_ms, paint, repainted, touching
from app.timeline.stance import stance_of

REMOVED = "removed"  # the label of each of `Timeline.removed`
SPOKEN = (TRANSCRIPT.key, EXCHANGE.key)  # the tracks whose texts are what was said during their spans
ANSWER_WITHIN_MS = 10_000  # of a question's end
Step = TypeVar("Step")


def with_removed(timeline: Timeline, start_ms: int, end_ms: int) -> Timeline:
    """The stretch is marked as removed, and has no label and no figure."""
    start_ms, end_ms = max(0, start_ms), min(end_ms, timeline.duration_ms)
    if start_ms >= end_ms:
        return timeline
    removed = list(timeline.removed)
    joined = [Span(start_ms, end_ms, REMOVED), *removed[touching(removed, start_ms - 1, end_ms + 1)]]
    whole = Span(min(span.start_ms for span in joined), max(span.end_ms for span in joined), REMOVED)
    paint(removed, whole.start_ms, whole.end_ms, whole)
    timeline = without_removed_spans(replace(timeline, removed=removed))
    return replace(
        timeline,
        sound=outside(timeline.sound, removed),
        band=timeline.band and _band(timeline.band, whole),
        link_cues=timeline.link_cues and _link_cues(timeline.link_cues, whole),
        stance=timeline.stance and _stance(timeline, timeline.stance, whole),
        room=timeline.room and _room(timeline, timeline.room, whole),
    )


def without_removed_spans(timeline: Timeline) -> Timeline:
    """Only the tracks, over which a person may have painted since."""
    if not timeline.removed:
        return timeline
    tracks = {key: outside(spans, timeline.removed, key in SPOKEN) for key, spans in timeline.tracks.items()}
    if EXCHANGE.key in tracks:
        tracks[EXCHANGE.key] = [_as_far_as_known(question, timeline.removed) for question in tracks[EXCHANGE.key]]
    return replace(timeline, tracks=tracks)


def outside(spans: Sequence[Span], removed: Sequence[Span], are_spoken: bool = False) -> list[Span]:
    """Of a sentence that lies on both sides only the longer part stays, or its words would show twice."""
    kept = list(spans)
    for stretch in removed:
        where = touching(kept, stretch.start_ms, stretch.end_ms)
        parts = repainted(kept[where], stretch.start_ms, stretch.end_ms, None)
        kept[where] = [longest(parts)] if are_spoken and parts and len(kept[where]) == 1 else parts
    return kept


def without_traces(timeline: Timeline, start_ms: int, end_ms: int) -> Timeline:
    """For an analysis that saw and heard the stretch: without all that may quote it or show it.

    Reasons and titles may quote any sentence near by, so all of them go, until the lecture has been labelled again.
    """

    def is_touched(span: Span) -> bool:
        return overlap_ms(span, start_ms, end_ms) > 0

    def shows_it(state: BoardState) -> bool:
        times = (state.time_ms, *(writing.time_ms for writing in state.writings))
        return any(start_ms <= time_ms <= end_ms for time_ms in times)

    touched = [span for spans in timeline.tracks.values() for span in spans if is_touched(span)]
    pictures = {span.picture for span in touched if span.picture}  # a slide that comes back has one picture

    def cleared(span: Span) -> Span:
        may_tell = is_touched(span) or span.picture in pictures
        return replace(span, why=None, text=None, picture=None) if may_tell else replace(span, why=None)

    tracks = {
        key: [cleared(span) for span in spans if not (key in SPOKEN and is_touched(span))]
        for key, spans in timeline.tracks.items()
        if key != TOPIC.key
    }
    boards = [state for state in timeline.board_states if not shows_it(state)]
    return replace(timeline, tracks=tracks, board_states=boards)


def _as_far_as_known(question: Span, removed: Sequence[Span]) -> Span:
    """The silence of a removed stretch is no wait, and no lack of an answer."""
    following = removed[touching(removed, question.end_ms, question.end_ms + ANSWER_WITHIN_MS)]
    if not following or question.corrected:
        return question
    if question.label == UNANSWERED.key:
        return replace(question, label=ANSWER_UNKNOWN.key, wait_ms=None, why=None, evidence=None)
    is_cut_short = question.end_ms + (question.wait_ms or 0) >= following[0].start_ms
    return replace(question, wait_ms=None, why=None) if is_cut_short else question


def _blanked(values: list[Step], filler: Step, step_ms: int, stretch: Span, first_ms: int = 0) -> list[Step]:
    """Values that come one a step from `first_ms` on."""
    steps = range((stretch.start_ms - first_ms) // step_ms, ceil((stretch.end_ms - first_ms) / step_ms))
    return [filler if step in steps else value for step, value in enumerate(values)]


def _band(band: ClassBand, stretch: Span) -> ClassBand:
    counts = {key: _blanked(values, 0, band.step_ms, stretch) for key, values in band.counts.items()}
    return ClassBand(band.step_ms, _blanked(band.seats, 0, band.step_ms, stretch), counts)


def _link_cues(cues: LinkCues, stretch: Span) -> LinkCues:
    within, opens = (_blanked(each, [0.0] * len(LINK.labels), STEP_MS, stretch) for each in (cues.within, cues.opens))
    return replace(cues, within=within, opens=opens)


def _start_of(timeline: Timeline, field: str) -> int:
    """Of the recording that a field was read from."""
    return next((placed.start_ms for placed in timeline.recordings if field in placed.fields), timeline.first_ms)


def _stance(timeline: Timeline, stance: Stance, stretch: Span) -> Stance:
    if (trace := stance.trace) is None:
        return stance
    first_ms = _start_of(timeline, "stance")
    boxes = _blanked(trace.boxes, None, trace.step_ms, stretch, first_ms)
    columns = _blanked(trace.columns, -1, trace.step_ms, stretch, first_ms)
    facing = trace.facing and _blanked(trace.facing, False, trace.step_ms, stretch, first_ms)
    return stance_of(replace(trace, boxes=boxes, columns=columns, facing=facing))


def _room(timeline: Timeline, room: RoomDescription, stretch: Span) -> RoomDescription:
    return replace(room, moments=_blanked(room.moments, None, room.step_ms, stretch, _start_of(timeline, "room")))
