"""Puts a lecture's recordings on one clock, and takes each part of the timeline from the one that shows it best."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np

from app.timeline.labels import CAMERA, SITUATION, SLIDES, TEACHER, VIEWS
from app.timeline.model import ClassBand, Placed, Result, Span, Timeline
from worker.media.probe import Source
from worker.media.sound import find_offset, onsets
from worker.pipeline import label_recording
from worker.stage import Stage
from worker.students.stage import STUDENTS
from worker.survey import Survey
from worker.teacher.slides import SLIDE_SHOW
from worker.teacher.stage import TEACHING

# What each stage puts in a timeline: its tracks, and its other fields.
PARTS: dict[Stage, tuple[list[str], list[str]]] = {
    STUDENTS: ([SITUATION.key], ["seats", "situations", "band"]),
    TEACHING: ([TEACHER.key, CAMERA.key], ["boards", "board_states", "stance"]),
    SLIDE_SHOW: ([SLIDES.key], ["screens"]),
}


@dataclass(frozen=True)
class Measured:
    name: str
    paths: Sequence[Path]
    folder: Path
    offset_ms: int | None = None  # after the first recording's start, as the instructor set it


def label_lecture(recordings: Sequence[Measured]) -> Result:
    offsets = [(0, None), *(_offset(recordings[0], recording) for recording in recordings[1:])]
    starts = [offset - min(offset for offset, _ in offsets) for offset, _ in offsets]
    own = [label_recording(recording.folder) for recording in recordings]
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
    for stage, (tracks, fields) in PARTS.items():
        best = min(range(len(results)), key=lambda index: _rank(stage, results[index].timeline))
        source = results[best].timeline
        found = {track: source.tracks[track] for track in tracks if track in source.tracks}
        placed[best].tracks.extend(found)
        timeline = replace(timeline, tracks=timeline.tracks | found, **{name: getattr(source, name) for name in fields})
        if stage.name in source.not_assessed:
            timeline = timeline.without(stage.name, source.not_assessed[stage.name])
        groupings = results[best].groupings if stage is STUDENTS else joined.groupings
        joined = Result(timeline, groupings, joined.pictures | results[best].pictures)
    return joined


def _rank(stage: Stage, timeline: Timeline) -> tuple[bool, int]:
    views = [*stage.views, *VIEWS, None]
    return stage.name in timeline.not_assessed, views.index(timeline.view)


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
    def later(spans: list[Span]) -> list[Span]:
        return [replace(span, start_ms=span.start_ms + by_ms, end_ms=span.end_ms + by_ms) for span in spans]

    timeline = result.timeline
    states = [
        replace(
            state,
            time_ms=state.time_ms + by_ms,
            writings=[replace(w, time_ms=w.time_ms + by_ms) for w in state.writings],
        )
        for state in timeline.board_states
    ]
    tracks = {track: later(spans) for track, spans in timeline.tracks.items()}
    band = timeline.band and _padded(timeline.band, by_ms, duration_ms)
    groupings = [replace(grouping, spans=later(grouping.spans)) for grouping in result.groupings]
    return Result(replace(timeline, tracks=tracks, board_states=states, band=band), groupings, result.pictures)


def _padded(band: ClassBand, by_ms: int, duration_ms: int) -> ClassBand:
    def pad(counts: list[int]) -> list[int]:
        steps = -(-duration_ms // band.step_ms)
        return ([0] * round(by_ms / band.step_ms) + counts + [0] * steps)[:steps]

    return ClassBand(band.step_ms, pad(band.seats), {posture: pad(counts) for posture, counts in band.counts.items()})
