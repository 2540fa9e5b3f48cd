"""Puts a lecture's recordings on one clock, and takes each stage's output from the one that shows it best."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from app.timeline.clocks import FirstRecordingMs, LectureMs
from app.timeline.delaying import delayed
from app.timeline.messages import Message
from app.timeline.model import AlignedBy, Placement, Result, Timeline
from worker.media.alignment import find_offset, onsets
from worker.media.source import Source
from worker.pipeline.earlier import or_earlier
from worker.pipeline.labelling import Outcome, RecordingLabels
from worker.pipeline.stage import AnalysisOptions, Output, Stage
from worker.pipeline.stages import givers, recording_stages
from worker.pipeline.survey import Survey

ONSETS = "onsets.npy"


@dataclass(frozen=True)
class MeasuredRecording:
    name: str
    paths: Sequence[Path]
    folder: Path  # of its survey and measurements
    options: AnalysisOptions = field(default_factory=AnalysisOptions)
    offset_ms: FirstRecordingMs | None = None  # its start, as the instructor set it
    holder: int | None = None  # of a further picture track: the place in the list of the recording that holds it
    earlier: Result | None = None  # what the analysis before read from it, on its own clock
    is_uncut: bool = False  # added after a stretch was removed, which it may still hold


class Joined(NamedTuple):
    result: Result
    labels: list[RecordingLabels]
    failed: list[int]  # the recordings in which a stage failed


class _Alignment(NamedTuple):
    offset_ms: int  # after the first recording's start
    found_by: AlignedBy | None


def join_recordings(recordings: Sequence[MeasuredRecording]) -> Joined:
    """Runs the stages of each recording, and makes one timeline of what they give."""
    labels = [RecordingLabels(recording.folder, recording.options) for recording in recordings]
    placed = _place(recordings, [own.survey for own in labels])
    duration_ms = max(place.start_ms + place.duration_ms for place in placed)
    outcomes = {
        stage: [
            or_earlier(stage, own.outcome(stage), each.earlier) for own, each in zip(labels, recordings, strict=True)
        ]
        for stage in recording_stages()
    }
    warnings = _warnings(recordings, labels, placed, outcomes)
    usable = [index for index, each in enumerate(recordings) if not (each.is_uncut and _is_unaligned(index, placed))]
    result = Result(Timeline(placed[0].view, duration_ms, placed[0].aspect, warnings, recordings=placed))

    sources: dict[Stage, int] = {}
    for stage, candidates in outcomes.items():
        leaders = givers(stage.reads, stage)  # results of one recording mean nothing in another
        source = sources[stage] = sources[leaders[0]] if leaders else _best(stage, candidates, placed, usable)
        output = candidates[source].output
        placed[source].tracks.extend(output.tracks)
        placed[source].fields.extend(output.fields)
        result = with_output(result, output, placed[source].start_ms)
    failed = {index for candidates in outcomes.values() for index, each in enumerate(candidates) if each.has_failed}
    return Joined(result, labels, sorted(failed))


def with_output(result: Result, output: Output, start_ms: LectureMs) -> Result:
    """Adds what a stage found on a clock that begins at `start_ms`."""
    timeline = result.timeline
    own = Timeline(None, timeline.duration_ms, tracks=dict(output.tracks), **output.fields)
    moved = delayed(Result(own, list(output.groupings)), start_ms, timeline.duration_ms)
    timeline = replace(
        timeline,
        tracks=timeline.tracks | moved.timeline.tracks,
        not_assessed=timeline.not_assessed | dict(output.not_assessed),
        **{name: getattr(moved.timeline, name) for name in output.fields},
    )
    return Result(timeline, moved.groupings or result.groupings, result.pictures | dict(output.pictures))


def _best(stage: Stage, candidates: Sequence[Outcome], placed: Sequence[Placement], usable: Sequence[int]) -> int:
    def rank(index: int) -> tuple[bool, int, float]:
        output = candidates[index].output
        return stage.name in output.not_assessed, stage.rank_of(placed[index].view), -stage.merit(output)

    return min(usable, key=rank)


def _is_unaligned(index: int, placed: Sequence[Placement]) -> bool:
    """The first recording sets the clock."""
    return index > 0 and not placed[index].aligned_by


def _warnings(
    recordings: Sequence[MeasuredRecording],
    labels: Sequence[RecordingLabels],
    placed: Sequence[Placement],
    outcomes: dict[Stage, list[Outcome]],
) -> list[Message]:
    warnings = []
    for index, own in enumerate(labels):
        of_stages = [warning for candidates in outcomes.values() for warning in candidates[index].output.warnings]
        warnings += [*own.survey.media.warnings, *dict.fromkeys(of_stages)]
    unaligned = [each for index, each in enumerate(recordings) if _is_unaligned(index, placed)]
    return warnings + [Message("withheld" if each.is_uncut else "not_aligned", name=each.name) for each in unaligned]


def _place(recordings: Sequence[MeasuredRecording], surveys: Sequence[Survey]) -> list[Placement]:
    """The lecture's clock starts with the earliest recording."""
    alignments = [_Alignment(0, None)]
    for recording in recordings[1:]:
        if recording.offset_ms is not None:
            alignments.append(_Alignment(recording.offset_ms, "hand"))
        elif recording.holder is not None:
            holder = alignments[recording.holder]
            is_known = recording.holder == 0 or holder.found_by is not None
            alignments.append(_Alignment(holder.offset_ms, "file" if is_known else None))
        elif (offset_ms := find_offset(_onsets(recordings[0]), _onsets(recording))) is not None:
            alignments.append(_Alignment(offset_ms, "sound"))
        else:
            alignments.append(_Alignment(0, None))
    earliest_ms = min(alignment.offset_ms for alignment in alignments)
    return [
        Placement(LectureMs(offset_ms - earliest_ms), survey.media.duration_ms, survey.aspect, survey.view, found_by)
        for (offset_ms, found_by), survey in zip(alignments, surveys, strict=True)
    ]


def _onsets(recording: MeasuredRecording) -> np.ndarray:
    """Kept with the measurements, since decoding an hour's sound takes seconds."""
    if not (path := recording.folder / ONSETS).exists():
        np.save(path, onsets(Source(recording.paths, Survey.load(recording.folder).media)))
    return np.load(path)
