"""Li and Chai's features of a teacher: the HOG of their skeleton map, and their optical flow."""

import math

import cv2
import numpy as np

from worker.models.pose import ELBOWS, HIPS, SHOULDERS, WRISTS, Joint
from worker.room.body import middle, torso_length

MAP_PIXELS = 48  # the skeleton map's side
TORSOS_ACROSS = 3.2  # the map's side: room for both arms held out
LINE_PIXELS = 2
ORIENTATIONS = 8  # bins of the HOG, and of the flow's direction
CELL_PIXELS, BLOCK_CELLS = 12, 2  # of the HOG
MAX_POSES = 8  # drawn on one map
LIMBS = [
    [*WRISTS[:1], *ELBOWS[:1], *SHOULDERS, *ELBOWS[1:], *WRISTS[1:]],
    [SHOULDERS[0], *HIPS, SHOULDERS[1], Joint.NOSE, SHOULDERS[0]],
]
HOG_FEATURES = (MAP_PIXELS // CELL_PIXELS - BLOCK_CELLS + 1) ** 2 * BLOCK_CELLS**2 * ORIENTATIONS
FLOW_FEATURES = ORIENTATIONS + 4  # and two for each hand
BODY_FEATURES = HOG_FEATURES + FLOW_FEATURES


def body_features(rows: np.ndarray) -> np.ndarray:
    """(BODY_FEATURES,) from some rows of the teacher's path; zeros if there are none."""
    if not len(rows):
        return np.zeros(BODY_FEATURES, np.float32)
    stride = math.ceil(len(rows) / MAX_POSES)
    gradients = hog_features(skeleton_map(rows["points"][::stride]))
    return np.r_[gradients, flow_histogram(rows)].astype(np.float32)


def skeleton_map(poses: np.ndarray) -> np.ndarray:
    """The mean drawing, 0 to 1, of poses (n, JOINTS, 2), each centred on its shoulders and scaled by its torso."""
    total = np.zeros((MAP_PIXELS, MAP_PIXELS))
    for points in poses:
        in_torsos = (points - middle(points, SHOULDERS)) / torso_length(points)
        in_pixels = in_torsos * MAP_PIXELS / TORSOS_ACROSS + MAP_PIXELS / 2
        joints = in_pixels.clip(-MAP_PIXELS, 2 * MAP_PIXELS).round().astype(np.int32)
        canvas = np.zeros((MAP_PIXELS, MAP_PIXELS), np.uint8)
        total += cv2.polylines(canvas, [joints[limb] for limb in LIMBS], False, 255, LINE_PIXELS, cv2.LINE_AA)
    return total / (255 * len(poses))


def hog_features(image: np.ndarray) -> np.ndarray:
    """(HOG_FEATURES,) the histogram of oriented gradients of a skeleton map, at unit length."""
    from skimage.feature import hog

    histogram = hog(image, ORIENTATIONS, (CELL_PIXELS, CELL_PIXELS), (BLOCK_CELLS, BLOCK_CELLS), transform_sqrt=True)
    return histogram / (np.linalg.norm(histogram) + 1e-6)


def flow_histogram(rows: np.ndarray) -> np.ndarray:
    """(FLOW_FEATURES,) the body's flow by direction, then each hand's mean and greatest flow, in torsos a step."""
    torso = torso_length(rows["points"])[:, None]
    body, hands = rows["body_flow"] / torso, rows["hand_flow"] / torso
    angles, speeds = np.arctan2(body[:, 1], body[:, 0]), np.linalg.norm(body, axis=1)
    by_direction = np.histogram(angles, ORIENTATIONS, (-np.pi, np.pi), weights=speeds)[0] / len(rows)
    return np.sqrt(np.r_[by_direction, hands.mean(0), hands.max(0)].clip(0, 1))
