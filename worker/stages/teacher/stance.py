"""Traces where the teacher stands and which way they face, so that figures and shots can follow corrections."""

import numpy as np

from app.timeline.model import Stance, TeacherTrace
from app.timeline.stance import PLACES, stance_of
from worker.models.pose import EARS, HIPS
from worker.pipeline.survey import Survey
from worker.room.body import middle, upper_body
from worker.room.hands import Hands
from worker.room.teacher_path import STEP_MS

FACING_CLASS = 0.45  # of the shoulders: about 60 degrees either way
FACE_ON = 0.16  # torsos between the ears, of a head that is turned to the camera


def measure_stance(hands: Hands, survey: Survey) -> Stance:
    """Places are those of the framing that shows the teacher most; a camera that follows them gives none."""
    path = hands.path
    framings = path.rows["framing"]
    main = np.bincount(framings[path.is_seen] + 1).argmax() - 1
    across = middle(path.points, HIPS)[:, 0]
    columns = np.clip(across * PLACES, 0, PLACES - 1).astype(int)
    columns[(framings != main) | (main < 0)] = -1

    is_face_on = -np.diff(path.points[:, EARS, 0])[:, 0] / path.torso > FACE_ON
    is_facing = (hands.facing > FACING_CLASS) | is_face_on
    facing = is_facing.tolist() if survey.view == "teacher" else None

    bodies = np.array([upper_body(points) for points in path.points], float) * ([1, survey.aspect] * 2)
    corners = np.clip(bodies, 0, 1).round(2).tolist()
    boxes = [tuple(box) if is_seen else None for box, is_seen in zip(corners, path.is_seen, strict=True)]
    return stance_of(TeacherTrace(STEP_MS, boxes, columns.tolist(), facing))
