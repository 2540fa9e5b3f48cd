"""The teacher's actions in glances from all over a recording, for the rough timeline."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from app.timeline.model import Span
from worker.models.loading import Models
from worker.pipeline.stage import Frame
from worker.pipeline.survey import RoomLayout, Survey
from worker.room.hands import Hands
from worker.room.teacher_path import STEP_MS, TeacherPath
from worker.stages.teacher.actions import estimate_actions
from worker.stages.teacher.extraction import PathExtractor

GLANCE_STEPS = 3  # the fewest that tell walking from swaying


def sketch_actions(frames: Iterable[Frame], survey: Survey, models: Models, duration_ms: int) -> list[Span]:
    """A span for each frame. They come GLANCE_STEPS at a time, with more than a tracker's loss between glances."""
    extractor, steps = PathExtractor(survey, models), []
    for frame in frames:
        extractor.add(frame)
        steps.append(frame.time_ms // STEP_MS)
    if not len(rows := extractor.finish().path):
        return []
    hands = Hands.of(TeacherPath.from_rows(rows, duration_ms))
    actions = estimate_actions(hands, [], replace(survey, scenery=_without_boards(survey.scenery)))
    return [Span(step * STEP_MS, (step + 1) * STEP_MS, str(actions[step])) for step in steps]


def _without_boards(scenery: Sequence[RoomLayout]) -> list[RoomLayout]:
    """A glance shows no ink appear, which at a known board would mean pointing. Here the posture alone decides."""
    return [
        replace(layout, boards=[], screens=[quad for quad in layout.screens if quad not in layout.boards])
        for layout in scenery
    ]
