"""People's corrections. Each paints over a stretch of one track, so they outlive any analysis and never conflict."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from app.timeline.labels import (
    BEHAVIOUR,
    BY_STUDENT,
    BY_TEACHER,
    BY_VIDEO,
    CAMERA,
    LINK,
    PLAYING_VIDEO,
    SITUATION,
    SPEAKER,
    TRANSCRIPT,
)
from app.timeline.links import with_links
from app.timeline.model import Situation, Span, Timeline
from app.timeline.spans import clipped, paint, span_at, touching

# Extending paints only what a span gains, so that it undoes nobody's work on the rest. A split has no length.
Action = Literal["paint", "extend", "split"]
WHOLE_PICTURE = (0.0, 0.0, 1.0, 1.0)


@dataclass(frozen=True)
class Correction:
    """On the clock of the lecture's first recording, which stays as it is when others are added or moved."""

    track: str
    start_ms: int
    end_ms: int
    label: str | None  # None clears the stretch, unless there is a text
    text: str | None = None  # of a sentence
    action: Action = "paint"


def corrected(timeline: Timeline, corrections: Sequence[Correction]) -> Timeline:
    """The timeline that every page, figure and export shows."""
    timeline = with_corrections(timeline, [each for each in corrections if each.track != LINK.key])
    return _with_video_voices(
        with_corrections(with_links(timeline), [each for each in corrections if each.track == LINK.key])
    )


def with_corrections(timeline: Timeline, corrections: Iterable[Correction]) -> Timeline:
    tracks = {key: list(spans) for key, spans in timeline.tracks.items()}
    for correction in corrections:
        start_ms = max(0, correction.start_ms + timeline.first_ms)
        end_ms = min(correction.end_ms + timeline.first_ms, timeline.duration_ms)
        spans = tracks.setdefault(correction.track, [])
        if correction.action == "split":
            _split(spans, start_ms)
        elif start_ms < end_ms:
            _apply(replace(correction, start_ms=start_ms, end_ms=end_ms), spans)
            if correction.track == SPEAKER.key and correction.label in (BY_TEACHER.key, BY_STUDENT.key):
                _give_sentences(tracks.get(TRANSCRIPT.key, []), start_ms, end_ms, correction.label)
    tracks = {key: spans for key, spans in tracks.items() if spans or key in timeline.tracks}
    return _with_situations(replace(timeline, tracks=tracks))


def _apply(correction: Correction, spans: list[Span]) -> None:
    start_ms, end_ms = correction.start_ms, correction.end_ms
    if correction.action == "extend":
        alike = [s for s in spans[touching(spans, start_ms - 1, end_ms + 1)] if s.label == correction.label]
        start_ms, end_ms = min([start_ms, *(s.start_ms for s in alike)]), max([end_ms, *(s.end_ms for s in alike)])
    span = None
    if correction.label or correction.text:
        under = _model_for(correction, spans, start_ms, end_ms)
        text = correction.text or under.text
        span = replace(under, start_ms=start_ms, end_ms=end_ms, text=text, confidence=None, why=None, corrected=True)
    if correction.track == TRANSCRIPT.key:  # another analysis may time a sentence a little differently
        where = touching(spans, start_ms, end_ms)
        spans[where] = [s for s in spans[where] if 2 * clipped([s], start_ms, end_ms)[0].length_ms <= s.length_ms]
    paint(spans, start_ms, end_ms, span)


def _model_for(correction: Correction, spans: list[Span], start_ms: int, end_ms: int) -> Span:
    """A span keeps what the one under it had: a sentence's speaker, a cluster, a slide's picture, a shot's frame."""
    under = sorted(clipped(spans, start_ms, end_ms), key=lambda span: -span.length_ms)
    if correction.track == TRANSCRIPT.key:
        sentence = next(iter(under), Span(0, 0, BY_TEACHER.key, text=""))
        return replace(sentence, label=correction.label or sentence.label)
    blank = Span(0, 0, correction.label or "")
    if correction.track == CAMERA.key:
        under, blank = sorted(spans, key=lambda span: abs(span.start_ms - start_ms)), replace(blank, box=WHOLE_PICTURE)
    return next((span for span in under if span.label == correction.label), blank)


def _split(spans: list[Span], time_ms: int) -> None:
    if (span := span_at(spans, time_ms)) and span.start_ms < time_ms:
        halves = [replace(span, end_ms=time_ms, corrected=True), replace(span, start_ms=time_ms, corrected=True)]
        spans[touching(spans, time_ms, time_ms + 1)] = halves


def _give_sentences(sentences: list[Span], start_ms: int, end_ms: int, speaker: str) -> None:
    where = touching(sentences, start_ms, end_ms)
    sentences[where] = [
        replace(s, label=speaker, corrected=True)
        if s.label != speaker and start_ms <= (s.start_ms + s.end_ms) // 2 < end_ms
        else s
        for s in sentences[where]
    ]


def _with_situations(timeline: Timeline) -> Timeline:
    """A corrected scene joins a situation of its label, or starts one. A situation with no scene left goes."""
    if SITUATION.key not in timeline.tracks:
        return timeline
    situations, spans = list(timeline.situations), []
    for span in timeline.tracks[SITUATION.key]:
        if span.cluster is None:
            if all(situation.label != span.label for situation in situations):
                situations.append(Situation(1 + max((s.cluster for s in situations), default=-1), span.label, {}, []))
            span = replace(span, cluster=next(s.cluster for s in situations if s.label == span.label))
        spans.append(span)
    clusters = {span.cluster for span in spans}
    kept = [situation for situation in situations if situation.cluster in clusters]
    return replace(timeline, tracks=timeline.tracks | {SITUATION.key: spans}, situations=kept)


def _with_video_voices(timeline: Timeline) -> Timeline:
    """A voice in a video is no student's talk."""
    videos = [span for span in timeline.tracks.get(BEHAVIOUR.key, []) if span.label == PLAYING_VIDEO.key]
    if not videos or SPEAKER.key not in timeline.tracks:
        return timeline
    speakers = list(timeline.tracks[SPEAKER.key])
    for video in videos:
        for span in clipped(speakers, video.start_ms, video.end_ms):
            if span.label == BY_STUDENT.key and not span.corrected:
                paint(speakers, span.start_ms, span.end_ms, None)
    sentences = [
        replace(span, label=BY_VIDEO.key)
        if span.label == BY_STUDENT.key and not span.corrected and span_at(videos, span.start_ms)
        else span
        for span in timeline.tracks.get(TRANSCRIPT.key, [])
    ]
    return replace(timeline, tracks=timeline.tracks | {SPEAKER.key: speakers, TRANSCRIPT.key: sentences})
