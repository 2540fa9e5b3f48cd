"""What the teacher hides of a board or a screen."""

import cv2
import numpy as np

from worker.models.pose import ANKLES, ELBOWS, HIPS, SHOULDERS, WRISTS, Joint
from worker.room.body import FINGERS, torso_length
from worker.room.quads import transform
from worker.room.teacher_path import TeacherPose


def silhouette(pose: TeacherPose | None, homography: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """A generous mask of what the teacher hides, drawn through a homography from the picture's pixels."""
    mask = np.zeros(shape, np.uint8)
    if pose is not None and np.abs(drawn := transform(pose.points, homography)).max() < 50 * max(shape):
        torso = float(torso_length(drawn))
        strokes = [([Joint.NOSE, *SHOULDERS, *HIPS[::-1], Joint.NOSE], 0.8), ([HIPS[0], *ANKLES, HIPS[1]], 0.6)]
        strokes += [(list(arm), 0.5) for arm in zip(SHOULDERS, ELBOWS, WRISTS, FINGERS, strict=True)]
        for joints, width in strokes:
            cv2.polylines(mask, [drawn[joints].round().astype(np.int32)], False, 1, int(width * torso) + 1)
        cv2.fillConvexPoly(mask, drawn[[*SHOULDERS, *HIPS[::-1]]].round().astype(np.int32), 1)
    return mask.astype(bool)
