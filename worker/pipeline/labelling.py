"""The third phase: the stages turn one recording's measurements into tracks."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from app.timeline.messages import Message
from worker.pipeline.measurements import Measurements
from worker.pipeline.stage import AnalysisOptions, Inputs, Output, Stage, Watching
from worker.pipeline.stages import givers, why_not
from worker.pipeline.survey import Survey

FAILED = Message("stage_failed")
GAP = "not_measured"  # the key of the warning that some pieces have no measurements
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Outcome:
    output: Output
    has_failed: bool = False  # wholly, or in some pieces


class RecordingLabels:
    """The outcome of each stage for one recording, worked out when it is first asked for."""

    def __init__(self, folder: Path, options: AnalysisOptions) -> None:
        self.survey = Survey.load(folder)
        self._folder, self._options = folder, options
        self._outcomes: dict[Stage, Outcome] = {}

    def outcome(self, stage: Stage) -> Outcome:
        if stage not in self._outcomes:
            self._outcomes[stage] = self._label(stage)
        return self._outcomes[stage]

    def _label(self, stage: Stage) -> Outcome:
        missing = [giver for giver in givers(stage.reads, stage) if giver.name in self._output(giver).not_assessed]
        if any(self.outcome(giver).has_failed for giver in missing):
            return failure(stage)
        if missing:
            return Outcome(Output())  # the stage that it reads has said why
        if reason := why_not(stage, self.survey):
            return Outcome(Output(not_assessed={stage.name: reason}))
        values: dict[type, object] = {Survey: self.survey, AnalysisOptions: self._options}
        for giver in givers((*stage.reads, *stage.may_read), stage):
            values |= results_for(stage, self._output(giver))
        if not set(stage.reads) <= set(values):
            return Outcome(Output())
        return self._measured_and_labelled(stage, values)

    def _measured_and_labelled(self, stage: Stage, values: dict[type, object]) -> Outcome:
        measurements, gaps = self._gather(stage)
        if measurements:
            values[type(measurements)] = measurements
        elif isinstance(stage.measures, Watching):
            return failure(stage)
        outcome = run_stage(stage, Inputs(self.survey.media.duration_ms, values))
        stretches = [Message("stretch", start_ms=start_ms, end_ms=end_ms) for start_ms, end_ms in gaps]
        warnings = [Message(GAP, what=Message(stage.name), stretches=stretches)] if gaps else []
        reads_gaps = any(self.outcome(giver).has_failed for giver in givers(stage.reads, stage))
        is_unheard = stage.measures is not None and measurements is None and self.survey.media.is_listened_to
        output = replace(outcome.output, warnings=[*warnings, *outcome.output.warnings])
        return Outcome(output, outcome.has_failed or bool(gaps) or reads_gaps or is_unheard)

    def _gather(self, stage: Stage) -> tuple[Measurements | None, list[tuple[int, int]]]:
        """A stage's measurements over the whole recording, and the stretches that have none."""
        if stage.measures is None:
            return None, []
        kind = stage.measures.measurements
        stretches = self.survey.picture_pieces if isinstance(stage.measures, Watching) else self.survey.sound_pieces
        pieces = [kind.load(self._folder, number) for number in range(len(stretches))]
        gaps = [stretch for stretch, piece in zip(stretches, pieces, strict=True) if piece is None]
        measured = [piece for piece in pieces if piece is not None]
        return kind.concatenate(measured) if measured else None, gaps

    def _output(self, stage: Stage) -> Output:
        return self.outcome(stage).output


def run_stage(stage: Stage, inputs: Inputs) -> Outcome:
    """A stage that raises, or gives what it has not declared, has failed. The others go on."""
    try:
        output = stage.label(inputs)
        _check_declared(stage, output)
    except Exception:
        log.exception("Labelling failed in the %s stage", stage.name)
        return failure(stage)
    return Outcome(output, output.is_incomplete)


def failure(stage: Stage) -> Outcome:
    return Outcome(Output(not_assessed={stage.name: FAILED}), has_failed=True)


def results_for(reader: Stage, output: Output) -> Mapping[type, object]:
    return {type(result): result for result in output.results if type(result) in (*reader.reads, *reader.may_read)}


def _check_declared(stage: Stage, output: Output) -> None:
    undeclared = [
        *(set(output.tracks) - set(stage.tracks)),
        *(set(output.fields) - set(stage.fields)),
        *(set(map(type, output.results)) - set(stage.results)),
        *(set(output.not_assessed) - {stage.name, *stage.parts}),
    ]
    if undeclared:
        raise ValueError(f"it gave {undeclared}, which it does not declare")
