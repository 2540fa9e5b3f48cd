"""Li and Chai's features of a teacher: the HOG of their skeleton map, and their optical flow."""

import cv2
import numpy as np

from worker.models.pose import ELBOWS, HIPS, SHOULDERS, WRISTS, Joint
from worker.room.body import middle, torso_length

SIDE = 48  # pixels
TORSOS_ACROSS = 3.2
ORIENTATIONS, CELL, BLOCK = 8, 12, 2
MAX_POSES = 8
LIMBS = [
    [*WRISTS[:1], *ELBOWS[:1], *SHOULDERS, *ELBOWS[1:], *WRISTS[1:]],
    [SHOULDERS[0], *HIPS, SHOULDERS[1], Joint.NOSE, SHOULDERS[0]],
]
FEATURES = (SIDE // CELL - BLOCK + 1) ** 2 * BLOCK**2 * ORIENTATIONS + ORIENTATIONS + 4


def body_features(rows: np.ndarray) -> np.ndarray:
    """Of some steps of the teacher's path; zeros if there are none."""
    if not len(rows):
        return np.zeros(FEATURES, np.float32)
    from skimage.feature import hog

    drawn = skeleton_map(rows["points"][:: -(-len(rows) // MAX_POSES)])
    shape = hog(drawn, ORIENTATIONS, (CELL, CELL), (BLOCK, BLOCK), transform_sqrt=True)
    return np.r_[shape / (np.linalg.norm(shape) + 1e-6), flow_histogram(rows)].astype(np.float32)


def skeleton_map(poses: np.ndarray) -> np.ndarray:
    """The poses drawn over one another, each centred on its shoulders and scaled by its torso."""
    drawn = np.zeros((SIDE, SIDE))
    for points in poses:
        placed = (points - middle(points, SHOULDERS)) / torso_length(points) * SIDE / TORSOS_ACROSS + SIDE / 2
        lines = [placed[limb].clip(-SIDE, 2 * SIDE).round().astype(np.int32) for limb in LIMBS]
        drawn += cv2.polylines(np.zeros((SIDE, SIDE), np.uint8), lines, False, 255, 2, cv2.LINE_AA)
    return drawn / (255 * len(poses))


def flow_histogram(rows: np.ndarray) -> np.ndarray:
    """The body's flow by direction, then each hand's usual and greatest flow, in torsos a step."""
    torso = torso_length(rows["points"])[:, None]
    body, hands = rows["body_flow"] / torso, rows["hand_flow"] / torso
    angles, speeds = np.arctan2(body[:, 1], body[:, 0]), np.linalg.norm(body, axis=1)
    by_direction = np.histogram(angles, ORIENTATIONS, (-np.pi, np.pi), weights=speeds)[0] / len(rows)
    return np.sqrt(np.r_[by_direction, hands.mean(0), hands.max(0)].clip(0, 1))
