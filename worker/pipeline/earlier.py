"""When a stage fails in a new analysis, what it gave in the one before stands."""

from app.timeline.clocks import LectureMs
from app.timeline.contents import only, pictures_of
from app.timeline.delaying import delayed
from app.timeline.labels import SITUATION
from app.timeline.messages import Message
from app.timeline.model import Result
from worker.pipeline.labelling import GAP, Outcome
from worker.pipeline.stage import Output, Stage


def read_from(result: Result, index: int) -> Result:
    """The part of a lecture's result that came from one of its recordings, on that recording's clock."""
    placed = result.timeline.recordings[index]
    timeline = only(result.timeline, placed.tracks, placed.fields)
    delay_ms = placed.clock.from_lecture(LectureMs(0))
    return delayed(Result(timeline, result.groupings, result.pictures), delay_ms, placed.duration_ms)


def or_earlier(stage: Stage, outcome: Outcome, earlier: Result | None) -> Outcome:
    """The outcome, unless the stage has failed and had done better before. `earlier` is on the same clock."""
    if not outcome.has_failed or earlier is None:
        return outcome
    before = only(earlier.timeline, stage.tracks, stage.fields)
    fields = {name: getattr(before, name) for name in stage.fields}
    if not (before.tracks if stage.tracks else any(fields.values())):
        return outcome
    gaps = [warning for warning in before.warnings if warning.key == GAP and warning.is_about(stage.name)]
    if gaps and stage.name not in outcome.output.not_assessed:
        return outcome  # both have gaps
    causes = [warning for warning in outcome.output.warnings if warning.key != GAP]
    kept = Output(
        tracks=before.tracks,
        fields=fields,
        results=outcome.output.results,
        pictures={name: earlier.pictures[name] for name in pictures_of(before) if name in earlier.pictures},
        groupings=earlier.groupings if SITUATION.key in stage.tracks else (),
        not_assessed={part: why for part, why in earlier.timeline.not_assessed.items() if part in stage.parts},
        warnings=[*gaps, *causes, Message("kept_from_earlier", what=Message(stage.name))],
    )
    return Outcome(kept, has_failed=True)
