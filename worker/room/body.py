"""The teacher's body, from skeletons (..., JOINTS, 2)."""

import numpy as np

from worker.models.pose import ANKLES, ELBOWS, HEAD, HIPS, SHOULDERS, Joint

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
