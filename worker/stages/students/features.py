"""What one picture shows of each seat: a skeleton, and the cues from which its posture is read."""

from typing import NamedTuple

import numpy as np

from worker.models.loading import Models
from worker.models.pose import EARS, ELBOWS, EYES, HANDS, HEAD, MOUTH, SHOULDERS, WRISTS, Joint, body_unit
from worker.models.seated import HEAT_CELLS, REGION_SIDE, SeatedPoses, regions
from worker.room.seats import head_places

FACE_POINTS = [Joint.NOSE, *EYES, *EARS]
ARM_POINTS = [*SHOULDERS, *ELBOWS, *WRISTS]
# Places in a skeleton, which holds the paper's keypoints; its neck is the middle of the shoulders.
NOSE, EAR_PAIR, FACE, SHOULDER_PAIR, ARMS = 0, slice(3, 5), slice(0, 5), slice(5, 7), slice(5, 11)
POINTS = len(FACE_POINTS) + len(ARM_POINTS)
NO_HAND = -12.0  # log odds, for a part of the region that lies outside the heat maps
FACE_SIDE = 0.7  # body widths


class Sight(NamedTuple):
    skeletons: np.ndarray  # (seats, POINTS, 2) in body widths from each seat's usual head place
    cues: np.ndarray  # (seats, cues)
    shows_hands: np.ndarray  # (seats,)


def look_at_seats(picture: np.ndarray, seats: np.ndarray, models: Models) -> Sight:
    """`seats` are boxes in pixels."""
    poses = models.seated.read(picture, seats)
    (corners, sides), units = regions(seats), body_unit(seats)
    origins = (head_places(seats) - corners) / sides[:, None]
    points, heat_points = ((found - origins[:, None]) * REGION_SIDE for found in (poses.points, poses.heat_points))
    heads = poses.heat_points[:, HEAD].mean(1)
    head_sizes = (_head_sizes(heat_points) + _head_sizes(points)) / 2 + 0.05
    cues = [
        _geometry(heat_points, head_sizes),
        _geometry(points, head_sizes),
        _certainties(poses, heads),
        _inner_layers(poses, heads),
        models.face.read(picture, corners + heads * sides[:, None], FACE_SIDE * units),
    ]
    skeletons = np.hstack([heat_points[:, FACE_POINTS], points[:, ARM_POINTS]])
    return Sight(skeletons, np.hstack(cues, dtype=np.float32), poses.visibility[:, WRISTS].max(1) > 0)


def sideways(skeletons: np.ndarray) -> np.ndarray:
    """How far the head is turned, leant and moved to the picture's right: (..., 3) body widths."""
    nose = skeletons[..., NOSE, 0]
    return np.stack(
        [nose - skeletons[..., EAR_PAIR, 0].mean(-1), nose - skeletons[..., SHOULDER_PAIR, 0].mean(-1), nose], -1
    )


def _geometry(points: np.ndarray, head_sizes: np.ndarray) -> np.ndarray:
    """The nose's height in the seat, then heights and widths in head sizes, so that adults compare with children."""
    x, y = points.T
    nose, eyes, ears, mouth, shoulders = (y[joints].mean(0) for joints in ([Joint.NOSE], EYES, EARS, MOUTH, SHOULDERS))
    heights = [nose - ears, eyes - ears, mouth - eyes, shoulders - nose]
    widths = [x[left] - x[right] for left, right in (EYES, EARS, SHOULDERS)]
    arms = [shoulders - y[joints].min(0) for joints in (HANDS, ELBOWS)]
    return np.column_stack([nose, *(length / head_sizes for length in heights + widths + arms)])


def _head_sizes(points: np.ndarray) -> np.ndarray:
    x, y = points.T
    return np.hypot(x[Joint.LEFT_EAR] - x[Joint.RIGHT_EAR], 2 * (y[MOUTH].mean(0) - y[EYES].mean(0)))


def _certainties(poses: SeatedPoses, heads: np.ndarray) -> np.ndarray:
    """How clearly each part shows, and the best sign of a hand above each of four heights.

    The skeleton usually leaves a raised hand on the desk, while the heat maps have a second peak for it.
    """
    peaks, hand_by_row = poses.heat_by_row.max(2), poses.heat_by_row[:, Joint.LEFT_WRIST :].max(1)
    head, shoulders = heads[:, 1], poses.points[:, SHOULDERS, 1].mean(1)
    heights = (head - 0.06, head, (head + shoulders) / 2, shoulders)
    clarity = [peaks[:, joints].mean(1) for joints in ([Joint.NOSE, *EYES], MOUTH, EARS, SHOULDERS)]
    hands = [hand_by_row.max(1, where=height[:, None] > HEAT_CELLS, initial=NO_HAND) for height in heights]
    return np.column_stack([*clarity, *hands, poses.visibility[:, WRISTS].max(1), poses.presence])


def _inner_layers(poses: SeatedPoses, heads: np.ndarray) -> np.ndarray:
    """The pose model's own view of the head, the chest, and the space beside the head."""
    fine, coarse = poses.layers
    across, down = np.eye(2)
    at_head, chest = _around(fine, heads, 0.044), _around(fine, heads + 0.17 * down, 0.07)
    beside = _around(fine, heads - 0.1 * across, 0.05) + _around(fine, heads + 0.1 * across, 0.05)
    return np.hstack([at_head, _around(coarse, heads, 0.088), chest, beside, fine[..., 1:7, 4:12].max((2, 3))])


def _around(layer: np.ndarray, places: np.ndarray, spread: float) -> np.ndarray:
    """The Gaussian mean of each seat's layer about its x and y: (seats, channels)."""
    cells = (np.arange(layer.shape[-1]) + 0.5) / layer.shape[-1]
    bells = np.exp(-(((cells - places[..., None]) / spread) ** 2) / 2).astype(np.float32) + 1e-9
    bells /= bells.sum(2, keepdims=True)
    weights = bells[:, 1, :, None] * bells[:, 0, None]
    return (layer.reshape(*layer.shape[:2], -1) @ weights.reshape(len(layer), -1, 1))[..., 0]
