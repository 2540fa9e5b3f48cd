"""Puts a lecture's recordings on one clock, and takes each part of the timeline from the one that shows it best."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from worker.speech import stage as speech

from app.captions import Cue
from app.timeline.contents import pictures_of, with_tracks_of
from app.timeline.labels import CAMERA, SITUATION, SLIDES, SPEAKER, TEACHER, TRANSCRIPT, VIEWS
from app.timeline.model import ClassBand, Placement, Result, Timeline
from app.timeline.spans import shifted
from worker.media.alignment import find_offset, onsets
from worker.media.source import Source
from worker.pipeline.measuring import KEPT_FROM_EARLIER, UNMEASURED, Labelled, has_failed, label_recording
from worker.pipeline.stage import Stage
from worker.pipeline.survey import Survey
from worker.stages.slides import SLIDE_SHOW
from worker.stages.students import STUDENTS
from worker.stages.teacher import TEACHING


class Part(NamedTuple):
    """What one stage puts in a timeline."""

    limits: list[str]  # that it may name as not assessed, the whole stage first
    tracks: list[str]
    rank: Callable[[Timeline], float]  # of a recording as its source; the lowest wins


def _by_view(stage: Stage) -> Callable[[Timeline], float]:
    return lambda timeline: [*stage.views, *VIEWS, None].index(timeline.view)


def _by_words(timeline: Timeline) -> float:
    """Captions, which state no confidence, come first; then the microphone that made out the most."""
    sentences = timeline.tracks.get(TRANSCRIPT.key, [])
    return -sum(span.length_ms * (2 if span.confidence is None else span.confidence) for span in sentences)


PARTS = (
    Part([STUDENTS.name], [SITUATION.key], _by_view(STUDENTS)),
    Part([TEACHING.name], [TEACHER.key, CAMERA.key], _by_view(TEACHING)),
    Part([SLIDE_SHOW.name], [SLIDES.key], _by_view(SLIDE_SHOW)),
    Part([speech.NAME, speech.WHO], [SPEAKER.key, TRANSCRIPT.key], _by_words),
)


@dataclass(frozen=True)
class MeasuredRecording:
    name: str
    paths: Sequence[Path]
    folder: Path
    offset_ms: int | None = None  # after the first recording's start, as the instructor set it
    captions: Sequence[Cue] = ()
    language: str | None = None
    holder: int | None = None  # of a further picture track: the place in the list of the recording that holds it
    earlier: Result | None = None  # what the analysis before read from it, on its own clock


class Joined(NamedTuple):
    result: Result
    failed: list[int]  # the recordings in which a stage failed


def label_lecture(recordings: Sequence[MeasuredRecording]) -> Joined:
    offsets = _offsets(recordings)
    starts = [offset - min(offset for offset, _ in offsets) for offset, _ in offsets]
    labelled = [label_recording(recording.folder, recording.captions, recording.language) for recording in recordings]
    own = [_mended(*pair) for pair in zip(labelled, recordings, strict=True)]
    placed = [
        Placement(start, result.timeline.duration_ms, result.timeline.aspect, result.timeline.view, how)
        for result, start, (_, how) in zip(own, starts, offsets, strict=True)
    ]
    duration_ms = max(place.start_ms + place.duration_ms for place in placed)
    results = [delayed(result, start, duration_ms) for result, start in zip(own, starts, strict=True)]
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
        placed[best].tracks.extend(track for track in part.tracks if track in source.tracks)
        limits = timeline.not_assessed | {what: why for what, why in source.not_assessed.items() if what in part.limits}
        timeline = replace(with_tracks_of(timeline, source, part.tracks), not_assessed=limits)
        groupings = results[best].groupings if SITUATION.key in part.tracks else joined.groupings
        joined = Result(timeline, groupings, joined.pictures | results[best].pictures)
    # A picture of a source that was passed over would outlive that recording's removal.
    pictures = {name: picture for name, picture in joined.pictures.items() if name in pictures_of(timeline)}
    return Joined(replace(joined, pictures=pictures), [index for index, each in enumerate(labelled) if each.failed])


def read_from(result: Result, index: int) -> Result:
    """The part of a lecture's result that came from one of its recordings, on that recording's clock."""
    placed = result.timeline.recordings[index]
    blank = Timeline(placed.view, result.timeline.duration_ms, warnings=result.timeline.warnings)
    timeline = with_tracks_of(blank, result.timeline, placed.tracks)
    groupings = result.groupings if SITUATION.key in placed.tracks else []
    return delayed(Result(timeline, groupings, result.pictures), -placed.start_ms, placed.duration_ms)


def _mended(labelled: Labelled, recording: MeasuredRecording) -> Result:
    """Where a stage has failed, what it gave in the analysis before stands, unless it failed no less then."""
    result, earlier = labelled.result, recording.earlier
    for part in PARTS:
        name, timeline = part.limits[0], result.timeline
        if earlier is None or name not in labelled.failed or part.tracks[0] not in earlier.timeline.tracks:
            continue
        if has_failed(earlier.timeline, name) and name not in timeline.not_assessed:
            continue
        limits = {what: why for what, why in timeline.not_assessed.items() if what not in part.limits}
        warnings = [warning for warning in timeline.warnings if not warning.startswith(f"{name} {UNMEASURED}")]
        warnings += [warning for warning in earlier.timeline.warnings if warning.startswith(f"{name} {UNMEASURED}")]
        timeline = replace(timeline, not_assessed=limits, warnings=[*warnings, KEPT_FROM_EARLIER.format(name)])
        groupings = earlier.groupings if SITUATION.key in part.tracks else result.groupings
        result = Result(
            with_tracks_of(timeline, earlier.timeline, part.tracks), groupings, earlier.pictures | result.pictures
        )
    return result


def _offsets(recordings: Sequence[MeasuredRecording]) -> list[tuple[int, Literal["sound", "hand"] | None]]:
    """After the first recording's start, with how each was found."""
    offsets: list[tuple[int, Literal["sound", "hand"] | None]] = [(0, None)]
    for recording in recordings[1:]:
        if recording.holder is not None and recording.offset_ms is None:
            offsets.append((offsets[recording.holder][0], "sound"))  # which the tracks of a file share
        else:
            offsets.append(_offset(recordings[0], recording))
    return offsets


def _offset(first: MeasuredRecording, other: MeasuredRecording) -> tuple[int, Literal["sound", "hand"] | None]:
    if other.offset_ms is not None:
        return other.offset_ms, "hand"
    found = find_offset(_onsets(first), _onsets(other))
    return (0, None) if found is None else (found, "sound")


def _onsets(recording: MeasuredRecording) -> np.ndarray:
    """Kept with the measurements, since decoding an hour's sound takes seconds."""
    if not (path := recording.folder / "onsets.npy").exists():
        np.save(path, onsets(Source(recording.paths, Survey.load(recording.folder).media)))
    return np.load(path)


def delayed(result: Result, by_ms: int, duration_ms: int) -> Result:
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
        delay = round(by_ms / band.step_ms)
        return ([0] * delay + counts[max(0, -delay) :] + [0] * steps)[:steps]

    return ClassBand(band.step_ms, pad(band.seats), {posture: pad(counts) for posture, counts in band.counts.items()})
