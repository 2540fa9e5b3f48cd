"""Puts a lecture's recordings on one clock, and takes each part of the timeline from the one that shows it best."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from app.captions import Cue
from app.timeline.labels import CAMERA, SITUATION, SLIDES, SPEAKER, TEACHER, TRANSCRIPT, VIEWS
from app.timeline.model import ClassBand, Placed, Result, Timeline
from app.timeline.spans import shifted
from worker.media.alignment import find_offset, onsets
from worker.media.source import Source
from worker.pipeline import label_recording
from worker.speech import stage as speech
from worker.stage import Stage
from worker.students.stage import STUDENTS
from worker.survey import Survey
from worker.teacher.slides import SLIDE_SHOW
from worker.teacher.stage import TEACHING


class Part(NamedTuple):
    """What one stage puts in a timeline."""

    limits: list[str]  # that it may name as not assessed, the whole stage first
    tracks: list[str]
    fields: list[str]
    rank: Callable[[Timeline], float]  # of a recording as its source; the lowest wins


def _by_view(stage: Stage) -> Callable[[Timeline], float]:
    return lambda timeline: [*stage.views, *VIEWS, None].index(timeline.view)


def _by_words(timeline: Timeline) -> float:
    """Captions, which state no confidence, come first; then the microphone that made out the most."""
    sentences = timeline.tracks.get(TRANSCRIPT.key, [])
    return -sum(span.length_ms * (2 if span.confidence is None else span.confidence) for span in sentences)


PARTS = (
    Part([STUDENTS.name], [SITUATION.key], ["seats", "situations", "band"], _by_view(STUDENTS)),
    Part([TEACHING.name], [TEACHER.key, CAMERA.key], ["boards", "board_states", "stance"], _by_view(TEACHING)),
    Part([SLIDE_SHOW.name], [SLIDES.key], ["screens"], _by_view(SLIDE_SHOW)),
    Part([speech.NAME, speech.WHO], [SPEAKER.key, TRANSCRIPT.key], ["language", "has_sound"], _by_words),
)


@dataclass(frozen=True)
class Measured:
    name: str
    paths: Sequence[Path]
    folder: Path
    offset_ms: int | None = None  # after the first recording's start, as the instructor set it
    captions: Sequence[Cue] = ()
    language: str | None = None


def label_lecture(recordings: Sequence[Measured]) -> Result:
    offsets = [(0, None), *(_offset(recordings[0], recording) for recording in recordings[1:])]
    starts = [offset - min(offset for offset, _ in offsets) for offset, _ in offsets]
    own = [label_recording(recording.folder, recording.captions, recording.language) for recording in recordings]
    placed = [
        Placed(start, result.timeline.duration_ms, result.timeline.aspect, result.timeline.view, how)
        for result, start, (_, how) in zip(own, starts, offsets, strict=True)
    ]
    duration_ms = max(place.start_ms + place.duration_ms for place in placed)
    results = [_delayed(result, start, duration_ms) for result, start in zip(own, starts, strict=True)]
    warnings = [warning for result in results for warning in result.timeline.warnings] + [
        f"{recording.name} could not be aligned by its sound, and is taken to start with the first recording."
        for recording, place in zip(recordings[1:], placed[1:], strict=True)
        if place.aligned_by is None
    ]

    timeline = Timeline(placed[0].view, duration_ms, placed[0].aspect, warnings, recordings=placed)
    joined = Result(timeline)
    for part in PARTS:
        ranks = [(part.limits[0] in result.timeline.not_assessed, part.rank(result.timeline)) for result in results]
        best = ranks.index(min(ranks))
        source = results[best].timeline
        found = {track: source.tracks[track] for track in part.tracks if track in source.tracks}
        placed[best].tracks.extend(found)
        limits = timeline.not_assessed | {what: why for what, why in source.not_assessed.items() if what in part.limits}
        fields = {name: getattr(source, name) for name in part.fields}
        timeline = replace(timeline, tracks=timeline.tracks | found, not_assessed=limits, **fields)
        groupings = results[best].groupings if SITUATION.key in part.tracks else joined.groupings
        joined = Result(timeline, groupings, joined.pictures | results[best].pictures)
    return joined


def _offset(first: Measured, other: Measured) -> tuple[int, Literal["sound", "hand"] | None]:
    if other.offset_ms is not None:
        return other.offset_ms, "hand"
    found = find_offset(_onsets(first), _onsets(other))
    return (0, None) if found is None else (found, "sound")


def _onsets(recording: Measured) -> np.ndarray:
    """Kept with the measurements, since decoding an hour's sound takes seconds."""
    if not (path := recording.folder / "onsets.npy").exists():
        np.save(path, onsets(Source(recording.paths, Survey.load(recording.folder).media)))
    return np.load(path)


def _delayed(result: Result, by_ms: int, duration_ms: int) -> Result:
    timeline = result.timeline
    states = [
        replace(
            state,
            time_ms=state.time_ms + by_ms,
            writings=[replace(w, time_ms=w.time_ms + by_ms) for w in state.writings],
        )
        for state in timeline.board_states
    ]
    tracks = {track: shifted(spans, by_ms) for track, spans in timeline.tracks.items()}
    band = timeline.band and _padded(timeline.band, by_ms, duration_ms)
    groupings = [replace(grouping, spans=shifted(grouping.spans, by_ms)) for grouping in result.groupings]
    return Result(replace(timeline, tracks=tracks, board_states=states, band=band), groupings, result.pictures)


def _padded(band: ClassBand, by_ms: int, duration_ms: int) -> ClassBand:
    def pad(counts: list[int]) -> list[int]:
        steps = -(-duration_ms // band.step_ms)
        return ([0] * round(by_ms / band.step_ms) + counts + [0] * steps)[:steps]

    return ClassBand(band.step_ms, pad(band.seats), {posture: pad(counts) for posture, counts in band.counts.items()})
