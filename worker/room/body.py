"""The teacher's body, from skeletons (..., JOINTS, 2)."""

import cv2
import numpy as np

from worker.models.pose import ANKLES, ELBOWS, HEAD, HIPS, SHOULDERS, WRISTS, Joint
from worker.room.quads import transform

FINGERS = [Joint.LEFT_INDEX, Joint.RIGHT_INDEX]


def middle(points: np.ndarray, joints: list[Joint]) -> np.ndarray:
    return points[..., joints, :].mean(-2)


def torso_length(points: np.ndarray) -> np.ndarray:
    return np.linalg.norm(middle(points, SHOULDERS) - middle(points, HIPS), axis=-1) + 1e-6


def upper_body(points: np.ndarray) -> np.ndarray:
    """The box from above the head to the hips, hands included."""
    part, margin = points[..., [*HEAD, *SHOULDERS, *ELBOWS, *FINGERS, *HIPS], :], torso_length(points)[..., None]
    return np.concatenate([part.min(-2) - margin * [0.2, 0.35], part.max(-2) + margin * [0.2, 0.1]], -1)


def whole_body(points: np.ndarray) -> np.ndarray:
    box = upper_body(points)
    box[..., 3] = np.maximum(box[..., 3], points[..., ANKLES, 1].max(-1))
    return box


def silhouette(points: np.ndarray | None, homography: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """A generous mask of what the teacher hides, drawn through a homography from the picture's pixels."""
    mask = np.zeros(shape, np.uint8)
    if points is not None and np.abs(drawn := transform(points, homography)).max() < 50 * max(shape):
        torso = float(torso_length(drawn))
        strokes = [([Joint.NOSE, *SHOULDERS, *HIPS[::-1], Joint.NOSE], 0.8), ([HIPS[0], *ANKLES, HIPS[1]], 0.6)]
        strokes += [(list(arm), 0.5) for arm in zip(SHOULDERS, ELBOWS, WRISTS, FINGERS, strict=True)]
        for joints, width in strokes:
            cv2.polylines(mask, [drawn[joints].round().astype(np.int32)], False, 1, int(width * torso) + 1)
        cv2.fillConvexPoly(mask, drawn[[*SHOULDERS, *HIPS[::-1]]].round().astype(np.int32), 1)
    return mask.astype(bool)
