"""What the teacher hides of a board or a screen."""

import cv2
import numpy as np

from worker.models.pose import ANKLES, ELBOWS, HIPS, SHOULDERS, WRISTS, Joint
from worker.room.body import FINGERS, torso_length
from worker.room.quads import transform
from worker.room.teacher_path import TeacherPose

TRUNK = [*SHOULDERS, *HIPS[::-1]]
# Lines through joints, each with its thickness in torsos: generous, to take in clothes and misread joints.
STROKES = [
    ([Joint.NOSE, *TRUNK, Joint.NOSE], 0.8),
    ([HIPS[0], *ANKLES, HIPS[1]], 0.6),
    *((list(arm), 0.5) for arm in zip(SHOULDERS, ELBOWS, WRISTS, FINGERS, strict=True)),
]
MAX_DISTANCE = 50  # sides of the mask: near its horizon a homography throws points too far to draw


def silhouette(pose: TeacherPose | None, homography: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """A mask of `shape` (rows, columns) of what the teacher hides. The homography leads from the picture's pixels."""
    mask = np.zeros(shape, np.uint8)
    if pose is None:
        return mask.astype(bool)
    points = transform(pose.points, homography)
    if np.abs(points).max() < MAX_DISTANCE * max(shape):
        torso = float(torso_length(points))
        pixels = points.round().astype(np.int32)
        for joints, thickness in STROKES:
            cv2.polylines(mask, [pixels[joints]], False, 1, int(thickness * torso) + 1)
        cv2.fillConvexPoly(mask, pixels[TRUNK], 1)
    return mask.astype(bool)
