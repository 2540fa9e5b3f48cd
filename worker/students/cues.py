"""What one picture shows of one seat: a skeleton, and the cues from which its posture is read."""

import math
from typing import NamedTuple

import numpy as np

from worker.inference.models import Models
from worker.inference.pose import (
    EARS,
    ELBOWS,
    EYES,
    HANDS,
    HEAD,
    HEAT_SIDE,
    MOUTH,
    SHOULDERS,
    WRISTS,
    Joint,
    Pose,
    body_unit,
)
from worker.students.seats import head_places

FACE_POINTS = [Joint.NOSE, *EYES, *EARS]
ARM_POINTS = [*SHOULDERS, *ELBOWS, *WRISTS]
# Places in a skeleton, which holds the paper's keypoints; its neck is the middle of the shoulders.
NOSE, EAR_PAIR, FACE, SHOULDER_PAIR, ARMS = 0, slice(3, 5), slice(0, 5), slice(5, 7), slice(5, 11)
POINTS = len(FACE_POINTS) + len(ARM_POINTS)
NO_HAND = -12.0  # log odds, for a part of the region that lies outside the heat maps


class Sight(NamedTuple):
    skeleton: np.ndarray  # (POINTS, 2) in body widths from the seat's usual head place
    cues: np.ndarray
    shows_hands: bool


def look_at_seat(picture: np.ndarray, seat: np.ndarray, models: Models) -> Sight:
    """`seat` is a box in pixels."""
    pose = models.pose.read(picture, seat)
    unit, origin = float(body_unit(seat)), head_places(seat[None])[0]
    points, heat_points = (pose.points - origin) / unit, (pose.heat_points - origin) / unit
    head = pose.heat_points[HEAD].mean(0)
    head_size = (_head_size(heat_points) + _head_size(points)) / 2 + 0.05
    cues = [
        _geometry(heat_points, head_size),
        _geometry(points, head_size),
        _certainties(pose, head),
        _inner_layers(pose, head),
        models.face.read(picture, head, unit),
    ]
    skeleton = np.vstack([heat_points[FACE_POINTS], points[ARM_POINTS]])
    return Sight(skeleton, np.concatenate(cues, dtype=np.float32), bool(pose.visibility[WRISTS].max() > 0))


def sideways(skeletons: np.ndarray) -> np.ndarray:
    """How far the head is turned, leant and moved to the picture's right: (..., 3) body widths."""
    nose = skeletons[..., NOSE, 0]
    return np.stack(
        [nose - skeletons[..., EAR_PAIR, 0].mean(-1), nose - skeletons[..., SHOULDER_PAIR, 0].mean(-1), nose], -1
    )


def _geometry(points: np.ndarray, head_size: float) -> np.ndarray:
    """The nose's height in the seat, then heights and widths in head sizes, so that adults compare with children."""
    x, y = points.T.tolist()
    nose, eyes, ears, mouth, shoulders = (_mean(y, joints) for joints in ([Joint.NOSE], EYES, EARS, MOUTH, SHOULDERS))
    heights = [nose - ears, eyes - ears, mouth - eyes, shoulders - nose]
    widths = [x[left] - x[right] for left, right in (EYES, EARS, SHOULDERS)]
    arms = [shoulders - min(y[joint] for joint in joints) for joints in (HANDS, ELBOWS)]
    return np.array([nose, *(length / head_size for length in heights + widths + arms)])


def _head_size(points: np.ndarray) -> float:
    x, y = points.T.tolist()
    return math.hypot(x[Joint.LEFT_EAR] - x[Joint.RIGHT_EAR], 2 * (_mean(y, MOUTH) - _mean(y, EYES)))


def _mean(values: list[float] | np.ndarray, joints: list[Joint]) -> float:
    """NumPy's own takes ten times as long for so few."""
    return sum(values[joint] for joint in joints) / len(joints)


def _certainties(pose: Pose, head: np.ndarray) -> np.ndarray:
    """How clearly each part shows, and the best sign of a hand above each of four heights.

    The skeleton usually leaves a raised hand on the desk, while the heat maps have a second peak for it.
    """
    hand_by_row = pose.heat[Joint.LEFT_WRIST : Joint.LEFT_HIP].max(0).max(1)
    rows = pose.region[1] + (np.arange(HEAT_SIDE) + 0.5) / HEAT_SIDE * pose.region[2]
    shoulders = pose.points[SHOULDERS, 1].mean()
    heights = (head[1] - 0.06 * pose.region[2], head[1], (head[1] + shoulders) / 2, shoulders)
    clarity = [_mean(pose.peaks, joints) for joints in ([Joint.NOSE, *EYES], MOUTH, EARS, SHOULDERS)]
    hands = [hand_by_row[rows < height].max(initial=NO_HAND) for height in heights]
    return np.array([*clarity, *hands, pose.visibility[WRISTS].max(), pose.presence])


def _inner_layers(pose: Pose, head: np.ndarray) -> np.ndarray:
    """The pose model's own view of the head, the chest, and the space beside the head."""
    fine, coarse = pose.layers
    x, y = ((head - pose.region[:2]) / pose.region[2]).tolist()
    at_head, chest, left, right = _around(
        fine, [(x, y, 0.044), (x, y + 0.17, 0.07), (x - 0.1, y, 0.05), (x + 0.1, y, 0.05)]
    )
    return np.concatenate(
        [at_head, *_around(coarse, [(x, y, 0.088)]), chest, left + right, fine[:, 1:7, 4:12].max((1, 2))]
    )


def _around(layer: np.ndarray, places: list[tuple[float, float, float]]) -> np.ndarray:
    """The layer's Gaussian mean about each x and y, with its spread: (places, channels)."""
    cells, spots = (np.arange(layer.shape[-1], dtype=np.float32) + 0.5) / layer.shape[-1], np.array(places, np.float32)
    bells = np.exp(-(((cells - spots[:, :2, None]) / spots[:, 2:, None]) ** 2) / 2) + 1e-9
    bells /= bells.sum(2, keepdims=True)
    return (bells[:, 1, :, None] * bells[:, 0, None]).reshape(len(places), -1) @ layer.reshape(len(layer), -1).T
