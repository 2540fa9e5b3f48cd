"""The last phase: the stages that read the joined timeline. They run again whenever people correct it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from app.timeline.clocks import LectureMs
from app.timeline.contents import without
from app.timeline.corrections.applying import Correction, with_corrections
from app.timeline.model import Result, Timeline
from worker.pipeline.earlier import or_earlier
from worker.pipeline.joining import with_output
from worker.pipeline.labelling import RecordingLabels, results_for, run_stage
from worker.pipeline.stage import Inputs, Stage
from worker.pipeline.stages import givers, lecture_stages, recording_stages
from worker.pipeline.survey import Survey


class LectureLabels(NamedTuple):
    result: Result
    by_products: list[object]  # the stages' results, some of which the caller may keep
    has_failed: bool


def label_lecture(
    joined: Result,
    labels: Sequence[RecordingLabels | None],
    given: Sequence[object],
    earlier: Result | None = None,
    corrections: Sequence[Correction] = (),
) -> LectureLabels:
    """Replaces whatever these stages have put in the timeline before.

    `labels` are those of the timeline's recordings, or None where one's measurements are gone. `given` are further
    inputs, such as the models. `earlier` is the analysis before, on this one's clock.
    """
    result = replace(joined, timeline=_without_lecture_stages(joined.timeline))
    by_products: list[object] = []
    has_failed = False
    for stage in lecture_stages():
        inputs = _inputs(stage, _as_read_by(stage, result.timeline, corrections), labels, [*given, *by_products])
        outcome = or_earlier(stage, run_stage(stage, inputs), earlier)
        result = with_output(result, outcome.output, LectureMs(0))
        warnings = [*result.timeline.warnings, *outcome.output.warnings]
        result = replace(result, timeline=replace(result.timeline, warnings=warnings))
        by_products += outcome.output.results
        has_failed |= outcome.has_failed
    return LectureLabels(result, by_products, has_failed)


def _as_read_by(stage: Stage, timeline: Timeline, corrections: Sequence[Correction]) -> Timeline:
    of_others = [correction for correction in corrections if correction.track not in stage.tracks]
    return with_corrections(timeline, of_others) if stage.follows_corrections and of_others else timeline


def _without_lecture_stages(timeline: Timeline) -> Timeline:
    for stage in lecture_stages():
        subjects = (stage.name, *stage.parts)
        limits = {what: why for what, why in timeline.not_assessed.items() if what not in subjects}
        warnings = [warning for warning in timeline.warnings if not warning.is_about(stage.name)]
        timeline = replace(without(timeline, stage.tracks, stage.fields), not_assessed=limits, warnings=warnings)
    return timeline


def _inputs(
    stage: Stage, timeline: Timeline, labels: Sequence[RecordingLabels | None], given: Sequence[object]
) -> Inputs:
    values = {type(value): value for value in [*given, timeline]}
    origins: dict[type, tuple[Survey, int]] = {}
    for giver in (giver for giver in givers((*stage.reads, *stage.may_read), stage) if not giver.is_of_lecture):
        shown = _tracks_resting_on(giver)
        for placed, own in zip(timeline.recordings, labels, strict=True):
            if own is not None and shown & set(placed.tracks):
                results = results_for(stage, own.outcome(giver).output)
                values |= results
                origins |= dict.fromkeys(results, (own.survey, placed.start_ms))
    return Inputs(timeline.duration_ms, values, origins)


def _tracks_resting_on(giver: Stage) -> set[str]:
    """The recording that gave these tracks is the one whose results count."""
    readers = [stage for stage in recording_stages() if giver in givers(stage.reads, stage)]
    return {track for stage in (giver, *readers) for track in stage.tracks}
