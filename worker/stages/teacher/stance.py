"""Traces where the teacher stands and which way they face, so that figures and shots can follow corrections."""

import numpy as np

from app.timeline.model import Box, Stance, TeacherTrace
from app.timeline.stance import PLACES, stance_of
from worker.models.pose import EARS, HIPS
from worker.pipeline.survey import Survey
from worker.room.body import middle, upper_body
from worker.room.hands import Hands
from worker.room.teacher_path import CAMERA_MOVING, STEP_MS, TeacherPath

FACING_CLASS = 0.45  # of the shoulders: about 60 degrees either way
FACE_ON = 0.16  # torsos between the ears, of a head that is turned to the camera
NO_PLACE = -1


def measure_stance(hands: Hands, survey: Survey) -> Stance:
    """The teacher's box, place and direction at each step. Only the teacher view gives a direction."""
    facing = _is_facing_camera(hands).tolist() if survey.view == "teacher" else None
    return stance_of(TeacherTrace(STEP_MS, _boxes(hands.path, survey.aspect), _places(hands.path).tolist(), facing))


def _places(path: TeacherPath) -> np.ndarray:
    """(steps,) the column of PLACES, in the framing that shows the teacher most. A camera that follows gives none."""
    framings = path.rows["framing"]
    seen_framings, counts = np.unique(framings[path.is_seen], return_counts=True)
    main = seen_framings[counts.argmax()]
    if main == CAMERA_MOVING:
        return np.full(len(framings), NO_PLACE)
    across = middle(path.points, HIPS)[:, 0]
    columns = np.clip(across * PLACES, 0, PLACES - 1).astype(int)
    return np.where(framings == main, columns, NO_PLACE)


def _is_facing_camera(hands: Hands) -> np.ndarray:
    """(steps,) with the body, or with the head alone."""
    left_ear, right_ear = hands.path.points[:, EARS, 0].T
    is_face_on = (left_ear - right_ear) / hands.path.torso > FACE_ON
    return (hands.facing > FACING_CLASS) | is_face_on


def _boxes(path: TeacherPath, aspect: float) -> list[Box | None]:
    """The upper body at each step, as fractions of the picture, or None where the teacher is not seen."""
    in_widths = np.array([upper_body(points) for points in path.points], float)
    fractions = np.clip(in_widths * [1, aspect, 1, aspect], 0, 1).round(2).tolist()
    return [tuple(box) if is_seen else None for box, is_seen in zip(fractions, path.is_seen, strict=True)]
