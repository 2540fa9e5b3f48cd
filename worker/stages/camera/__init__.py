"""The auto camera of the ACE paper: shots that hold the teacher and what is being explained."""

from app.timeline.labels import CAMERA
from worker.pipeline.stage import Inputs, Output, Stage
from worker.pipeline.survey import Survey
from worker.room.boards import WrittenBoards
from worker.room.body import torso_length
from worker.room.hands import Hands
from worker.room.teacher_path import TeacherActions, TeacherPath
from worker.stages.camera.targets import find_targets, plan_shots


def label_shots(inputs: Inputs) -> Output:
    """The camera track: one span a shot, with its box."""
    hands = inputs[Hands]
    targets = find_targets(hands, inputs[TeacherActions].labels, inputs[WrittenBoards].boards, inputs[Survey])
    return Output({CAMERA.key: plan_shots(targets, picture_width(hands.path), inputs.duration_ms)})


def picture_width(path: TeacherPath) -> float:
    """In pixels. The path gives each torso both in pixels and in picture widths."""
    row = path.rows[0]
    return float(row["torso_pixels"] / torso_length(row["points"]))


AUTO_CAMERA = Stage("auto_camera", label_shots, reads=(Hands, WrittenBoards, TeacherActions), tracks=(CAMERA.key,))
