"""Lays people's corrections over a timeline. Each covers a stretch of one track, so they outlive any analysis."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby

from app.timeline.corrections.editing import DetailEditor, ShotEditor, TrackEditor
from app.timeline.corrections.framing import with_frames
from app.timeline.corrections.hands_editing import HandsEditor
from app.timeline.corrections.sentence_editing import SentenceEditor
from app.timeline.corrections.situations import joined, with_situations
from app.timeline.corrections.strokes import Correction, Stroke
from app.timeline.corrections.worded_editing import ExchangeEditor, TopicEditor, requoted
from app.timeline.labels import (
    BEHAVIOUR,
    BY_STUDENT,
    BY_TEACHER,
    BY_VIDEO,
    CAMERA,
    EXCHANGE,
    HANDS,
    LINK,
    PLAYING_VIDEO,
    SITUATION,
    SLIDES,
    SPEAKER,
    TOPIC,
    TRANSCRIPT,
)
from app.timeline.links import with_links
from app.timeline.model import Span, Timeline
from app.timeline.removing import without_removed_spans
from app.timeline.spans import clipped, paint, span_at
from app.timeline.stance import with_stance

__all__ = ["Correction", "corrected", "with_corrections"]

SPEAKERS = (BY_TEACHER.key, BY_STUDENT.key)  # the voices that have sentences
EDITORS = {
    SITUATION.key: DetailEditor,
    SLIDES.key: DetailEditor,
    CAMERA.key: ShotEditor,
    TOPIC.key: TopicEditor,
    HANDS.key: HandsEditor,
}


def corrected(machine: Timeline, corrections: Sequence[Correction]) -> Timeline:
    """The timeline that every page, figure and export shows."""
    of_links = [correction for correction in corrections if correction.track == LINK.key]
    of_exchanges = [correction for correction in corrections if correction.track == EXCHANGE.key]
    of_other_tracks = [correction for correction in corrections if correction.track not in (LINK.key, EXCHANGE.key)]
    timeline = _with_fixed_questions(with_corrections(machine, of_other_tracks), machine)
    timeline = with_corrections(timeline, of_exchanges) if of_exchanges else timeline
    timeline = with_links(timeline)  # links follow from the other tracks
    timeline = with_corrections(timeline, of_links)
    return with_stance(without_removed_spans(_with_video_voices(timeline)), machine)


def with_corrections(machine: Timeline, corrections: Iterable[Correction]) -> Timeline:
    """The tracks as the corrections leave them, in order. Links and figures are not worked out again."""
    timeline = machine
    clock = machine.first_clock
    strokes = (_within(correction.to_stroke(clock), machine.duration_ms) for correction in corrections)
    for are_joins, run in groupby(strokes, lambda stroke: stroke.action == "join"):
        if are_joins:
            for join in run:
                timeline = joined(timeline, join)
        else:
            timeline = with_situations(_edited(timeline, run))
    return with_frames(with_situations(timeline), machine)


def _with_fixed_questions(timeline: Timeline, machine: Timeline) -> Timeline:
    """A fixed sentence shows in its question at once, before any recoding."""
    if EXCHANGE.key not in timeline.tracks:
        return timeline
    heard, fixed = (each.tracks.get(TRANSCRIPT.key, []) for each in (machine, timeline))
    questions = requoted(timeline.tracks[EXCHANGE.key], heard, fixed)
    return replace(timeline, tracks=timeline.tracks | {EXCHANGE.key: questions})


def _within(stroke: Stroke, duration_ms: int) -> Stroke:
    if stroke.start_ms >= 0 and stroke.end_ms <= duration_ms:
        return stroke
    return stroke.over(max(0, stroke.start_ms), min(stroke.end_ms, duration_ms))


def _edited(timeline: Timeline, strokes: Iterable[Stroke]) -> Timeline:
    sentences = SentenceEditor(timeline.tracks.get(TRANSCRIPT.key, []))
    editors: dict[str, TrackEditor] = {TRANSCRIPT.key: sentences}
    for stroke in strokes:
        if stroke.track not in editors:
            editors[stroke.track] = _editor(stroke.track, timeline, sentences)
        editors[stroke.track].apply(stroke)
        if stroke.track == SPEAKER.key and stroke.label in SPEAKERS and stroke.action != "split":
            sentences.give(stroke.start_ms, stroke.end_ms, stroke.label)
    edited = {key: editor.finish() for key, editor in editors.items()}
    shown = {key: spans for key, spans in edited.items() if spans or key in timeline.tracks}
    return replace(timeline, tracks=timeline.tracks | shown)


def _editor(track: str, timeline: Timeline, sentences: SentenceEditor) -> TrackEditor:
    spans = timeline.tracks.get(track, [])
    if track == EXCHANGE.key:
        return ExchangeEditor(spans, sentences.spans)
    return EDITORS.get(track, TrackEditor)(spans)


def _is_taken_for_student(span: Span) -> bool:
    """By Lectern, and not by a person."""
    return span.label == BY_STUDENT.key and not span.corrected


def _with_video_voices(timeline: Timeline) -> Timeline:
    """A voice in a video is no student's talk."""
    videos = [span for span in timeline.tracks.get(BEHAVIOUR.key, []) if span.label == PLAYING_VIDEO.key]
    if not videos or SPEAKER.key not in timeline.tracks:
        return timeline
    speakers = list(timeline.tracks[SPEAKER.key])
    for video in videos:
        for span in clipped(speakers, video.start_ms, video.end_ms):
            if _is_taken_for_student(span):
                paint(speakers, span.start_ms, span.end_ms, None)
    sentences = [
        replace(span, label=BY_VIDEO.key) if _is_taken_for_student(span) and span_at(videos, span.start_ms) else span
        for span in timeline.tracks.get(TRANSCRIPT.key, [])
    ]
    return replace(timeline, tracks=timeline.tracks | {SPEAKER.key: speakers, TRANSCRIPT.key: sentences})
