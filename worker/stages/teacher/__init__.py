"""The teacher's actions, after the ACE paper. It takes two stages, since writing shows in what the boards gain."""

from app.timeline.labels import TEACHER
from app.timeline.messages import Message
from app.timeline.model import Span
from app.timeline.segmentation import runs
from worker.pipeline.stage import Inputs, Output, Stage, Watching
from worker.pipeline.survey import Survey
from worker.room.boards import WrittenBoards
from worker.room.hands import Hands
from worker.room.teacher_path import STEP_MS, TeacherActions, TeacherPath, TeacherPose
from worker.stages.teacher.actions import estimate_actions
from worker.stages.teacher.extraction import PathExtractor, PathMeasurements
from worker.stages.teacher.stance import measure_stance

NAME = "actions"


def track_teacher(inputs: Inputs) -> Output:
    """The teacher's path and hands at every step, for the stages that follow."""
    rows = inputs[PathMeasurements].path
    if not len(rows):
        return Output(not_assessed={NAME: Message("no_teacher")})
    return Output(results=[Hands.of(TeacherPath.from_rows(rows, inputs.duration_ms))])


def label_actions(inputs: Inputs) -> Output:
    """The teacher track, and where the teacher stood and faced."""
    survey, hands = inputs[Survey], inputs[Hands]
    actions = estimate_actions(hands, inputs[WrittenBoards].boards, survey)
    spans = [
        Span(start * STEP_MS, min(end * STEP_MS, inputs.duration_ms), str(actions[start]))
        for start, end in runs(actions)
    ]
    return Output({TEACHER.key: spans}, {"stance": measure_stance(hands, survey)}, [TeacherActions(actions)])


TRACKING = Stage(
    NAME,
    track_teacher,
    measures=Watching(PathMeasurements, STEP_MS, PathExtractor),
    results=(TeacherPose, Hands),
    views=("teacher", "both"),
)
ACTIONS = Stage(
    NAME,
    label_actions,
    reads=(Hands, WrittenBoards),
    tracks=(TEACHER.key,),
    fields=("stance",),
    results=(TeacherActions,),
)
