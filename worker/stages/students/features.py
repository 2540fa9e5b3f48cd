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
NOSE = 0
FACE, EAR_PAIR = slice(0, 5), slice(3, 5)
ARMS, SHOULDER_PAIR = slice(5, 11), slice(5, 7)
POINTS = len(FACE_POINTS) + len(ARM_POINTS)

# The classifier's weights were fitted to cues made with these values: changing one means fitting it again.
NO_HAND = -12.0  # log odds, for a part of the region that lies outside the heat maps
FACE_SIDE = 0.7  # body widths
HEAD_SIZE_FLOOR = 0.05  # body widths, added because a head's points may all fall together
# In sides of the pose model's region.
ABOVE_HEAD, HEAD_TO_CHEST, BESIDE_HEAD = 0.06, 0.17, 0.1
FINE_HEAD_SIGMA, COARSE_HEAD_SIGMA, CHEST_SIGMA, BESIDE_SIGMA = 0.044, 0.088, 0.07, 0.05
UPPER_BODY_CELLS = np.s_[..., 1:7, 4:12]  # rows and columns of the fine layer


class SeatFeatures(NamedTuple):
    skeletons: np.ndarray  # (seats, POINTS, 2) in body widths from each seat's usual head place
    cues: np.ndarray  # (seats, cues)
    shows_hands: np.ndarray  # (seats,)


def extract_seat_features(picture: np.ndarray, seats: np.ndarray, models: Models) -> SeatFeatures:
    """The features of the seats whose pixel boxes (seats, 4) are given, in an RGB picture."""
    poses = models.seated.read(picture, seats)
    corners, sides = regions(seats)
    origins = (head_places(seats) - corners) / sides[:, None]
    # From fractions of the region to body widths from the usual head place.
    points = (poses.points - origins[:, None]) * REGION_SIDE
    heat_points = (poses.heat_points - origins[:, None]) * REGION_SIDE
    heads = poses.heat_points[:, HEAD].mean(1)
    head_sizes = (_head_sizes(heat_points) + _head_sizes(points)) / 2 + HEAD_SIZE_FLOOR
    skeletons = np.hstack([heat_points[:, FACE_POINTS], points[:, ARM_POINTS]])
    cues = [
        _geometry(heat_points, head_sizes),
        _geometry(points, head_sizes),
        _certainties(poses, heads),
        _inner_layers(poses, heads),
        models.face.read(picture, head_middles(skeletons, seats), FACE_SIDE * body_unit(seats)),
    ]
    shows_hands = poses.visibility[:, WRISTS].max(1) > 0
    return SeatFeatures(skeletons, np.hstack(cues, dtype=np.float32), shows_hands)


def head_middles(skeletons: np.ndarray, seats: np.ndarray) -> np.ndarray:
    """x and y (seats, 2) in the unit of the seats' boxes."""
    return head_places(seats) + body_unit(seats)[:, None] * skeletons[:, np.r_[NOSE, EAR_PAIR]].mean(1)


def sideways(skeletons: np.ndarray) -> np.ndarray:
    """How far the head is turned, leant and moved to the picture's right: (..., 3) body widths."""
    nose = skeletons[..., NOSE, 0]
    turn = nose - skeletons[..., EAR_PAIR, 0].mean(-1)
    lean = nose - skeletons[..., SHOULDER_PAIR, 0].mean(-1)
    return np.stack([turn, lean, nose], -1)


def shoulder_width(skeletons: np.ndarray) -> np.ndarray:
    """In body widths, and negative for a student whose back is to the camera."""
    shoulders_x = skeletons[..., SHOULDER_PAIR, 0]
    return shoulders_x[..., 0] - shoulders_x[..., 1]


def _geometry(points: np.ndarray, head_sizes: np.ndarray) -> np.ndarray:
    """The nose's height in the seat, then lengths in head sizes, so that adults compare with children."""
    x, y = points.T
    nose, eyes, ears, mouth, shoulders = (y[joints].mean(0) for joints in ([Joint.NOSE], EYES, EARS, MOUTH, SHOULDERS))
    heights = [nose - ears, eyes - ears, mouth - eyes, shoulders - nose]
    widths = [x[left] - x[right] for left, right in (EYES, EARS, SHOULDERS)]
    arms = [shoulders - y[joints].min(0) for joints in (HANDS, ELBOWS)]
    turns = [x[joints].mean(0) - x[EARS].mean(0) for joints in ([Joint.NOSE], EYES)]
    return np.column_stack([nose, *(length / head_sizes for length in heights + widths + arms + turns)])


def _head_sizes(points: np.ndarray) -> np.ndarray:
    """The diagonal (seats,) of each head, which changes little as it turns or nods."""
    x, y = points.T
    width = x[Joint.LEFT_EAR] - x[Joint.RIGHT_EAR]
    height = 2 * (y[MOUTH].mean(0) - y[EYES].mean(0))
    return np.hypot(width, height)


def _certainties(poses: SeatedPoses, heads: np.ndarray) -> np.ndarray:
    """How clearly each part shows, and the best sign of a hand above each of four heights.

    The skeleton usually leaves a raised hand on the desk, while the heat maps have a second peak for it.
    """
    peaks = poses.heat_by_row.max(2)
    hand_by_row = poses.heat_by_row[:, Joint.LEFT_WRIST :].max(1)
    head, shoulders = heads[:, 1], poses.points[:, SHOULDERS, 1].mean(1)
    heights = (head - ABOVE_HEAD, head, (head + shoulders) / 2, shoulders)
    clarity = [peaks[:, joints].mean(1) for joints in ([Joint.NOSE, *EYES], MOUTH, EARS, SHOULDERS)]
    hands = [hand_by_row.max(1, where=height[:, None] > HEAT_CELLS, initial=NO_HAND) for height in heights]
    return np.column_stack([*clarity, *hands, poses.visibility[:, WRISTS].max(1), poses.presence])


def _inner_layers(poses: SeatedPoses, heads: np.ndarray) -> np.ndarray:
    """The pose model's own view of the head, the chest, and the space beside the head."""
    fine, coarse = poses.layers
    across, down = np.eye(2)
    head_fine = _gaussian_pool(fine, heads, FINE_HEAD_SIGMA)
    head_coarse = _gaussian_pool(coarse, heads, COARSE_HEAD_SIGMA)
    chest = _gaussian_pool(fine, heads + HEAD_TO_CHEST * down, CHEST_SIGMA)
    left = _gaussian_pool(fine, heads - BESIDE_HEAD * across, BESIDE_SIGMA)
    right = _gaussian_pool(fine, heads + BESIDE_HEAD * across, BESIDE_SIGMA)
    return np.hstack([head_fine, head_coarse, chest, left + right, fine[UPPER_BODY_CELLS].max((2, 3))])


def _gaussian_pool(layer: np.ndarray, places: np.ndarray, sigma: float) -> np.ndarray:
    """The Gaussian mean of each seat's layer about its x and y: (seats, channels)."""
    cells = (np.arange(layer.shape[-1]) + 0.5) / layer.shape[-1]
    kernels = np.exp(-(((cells - places[..., None]) / sigma) ** 2) / 2).astype(np.float32) + 1e-9
    kernels /= kernels.sum(2, keepdims=True)
    weights = kernels[:, 1, :, None] * kernels[:, 0, None]
    by_cell = layer.reshape(*layer.shape[:2], -1)
    return (by_cell @ weights.reshape(len(layer), -1, 1))[..., 0]
