"""The teacher's body, from skeletons (..., JOINTS, 2). Results are in the skeleton's own unit."""

import numpy as np

from worker.models.pose import ANKLES, ELBOWS, HEAD, HIPS, SHOULDERS, Joint

FINGERS = [Joint.LEFT_INDEX, Joint.RIGHT_INDEX]
# Joints lie inside the body. Its outline is so many torsos beyond them: to the left and above, to the right and below.
MARGIN_BEFORE, MARGIN_AFTER = (0.2, 0.35), (0.2, 0.1)


def middle(points: np.ndarray, joints: list[Joint]) -> np.ndarray:
    """(..., 2) the mean of these joints."""
    return points[..., joints, :].mean(-2)


def torso_length(points: np.ndarray) -> np.ndarray:
    """(...) from the shoulders to the hips. Never 0, so that it can divide."""
    return np.linalg.norm(middle(points, SHOULDERS) - middle(points, HIPS), axis=-1) + 1e-6


def upper_body(points: np.ndarray) -> np.ndarray:
    """(..., 4) the box from above the head to the hips, hands included."""
    joints = points[..., [*HEAD, *SHOULDERS, *ELBOWS, *FINGERS, *HIPS], :]
    torso = torso_length(points)[..., None]
    return np.concatenate([joints.min(-2) - torso * MARGIN_BEFORE, joints.max(-2) + torso * MARGIN_AFTER], -1)


def whole_body(points: np.ndarray) -> np.ndarray:
    """(..., 4) the upper body's box, continued down to the ankles."""
    box = upper_body(points)
    box[..., 3] = np.maximum(box[..., 3], points[..., ANKLES, 1].max(-1))
    return box
