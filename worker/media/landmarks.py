"""The details by which a room is recognised after a pan or a zoom: SIFT features (Lowe, 2004)."""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from app.timeline.model import Box
from worker.media.frames import blanked, shrink

SMALL_SIDE = 560  # pixels of the longer side of the picture that is searched
MAX_LANDMARKS = 1000
MIN_CONTRAST = 0.02  # half of SIFT's usual: walls are what stays put, and they are plain
OCTAVE_LAYERS, EDGE_THRESHOLD, SIGMA = 3, 10, 1.6  # SIFT's usual
MAX_DISTANCE_RATIO = 0.8  # of the best match to the second best, as in Lowe's paper
BLANK_RIM = 9  # pixels: the side of the square by which a blank grows, since its corners look like landmarks
LANDMARK = np.dtype([("point", "<f4", 2), ("descriptor", np.uint8, 128)])


@dataclass(frozen=True)
class Landmarks:
    points: np.ndarray  # (n, 2) fractions of a picture
    descriptors: np.ndarray  # (n, 128) bytes

    def to_text(self) -> str:
        packed = np.empty(len(self.points), LANDMARK)
        packed["point"], packed["descriptor"] = self.points, self.descriptors
        return b64encode(packed.tobytes()).decode()

    @classmethod
    def from_text(cls, text: str) -> "Landmarks":
        packed = np.frombuffer(b64decode(text), LANDMARK)
        return cls(packed["point"], packed["descriptor"])


class SmallPicture:
    """A grey copy of an RGB picture, in which landmarks and corners are sought outside the `blanks`."""

    def __init__(self, picture: np.ndarray, blanks: Sequence[Box] = ()) -> None:
        height, width = picture.shape[:2]
        scale = SMALL_SIDE / max(width, height)
        self.size = (max(1, round(width * scale)), max(1, round(height * scale)))
        self.grey = cv2.cvtColor(shrink(picture, *self.size), cv2.COLOR_RGB2GRAY)
        self._blanks = blanks

    def mask(self) -> np.ndarray:
        """255 where the picture may be searched, and 0 elsewhere."""
        blanks = cv2.dilate(blanked(np.zeros_like(self.grey), self._blanks), np.ones((BLANK_RIM, BLANK_RIM), np.uint8))
        return np.where(blanks, 0, 255).astype(np.uint8)

    def landmarks(self) -> Landmarks:
        sift = cv2.SIFT.create(MAX_LANDMARKS, OCTAVE_LAYERS, MIN_CONTRAST, EDGE_THRESHOLD, SIGMA, cv2.CV_8U)
        keypoints, descriptors = sift.detectAndCompute(self.grey, self.mask())
        points = np.reshape([keypoint.pt for keypoint in keypoints], (-1, 2)) / self.size
        return Landmarks(points, descriptors if keypoints else np.zeros((0, 128), np.uint8))


def matching_points(known: Landmarks, seen: Landmarks) -> tuple[np.ndarray, np.ndarray]:
    """The points (matches, 2) in each, of the landmarks that look clearly more like one another than like any other."""
    if len(known.points) < 2 or not len(seen.points):
        return np.zeros((0, 2)), np.zeros((0, 2))
    # One product of matrices, which takes a quarter of the time of OpenCV's matcher.
    likeness = _unit_vectors(seen.descriptors) @ _unit_vectors(known.descriptors).T
    rows, nearest = np.arange(len(likeness)), likeness.argmax(1)
    best = likeness[rows, nearest]
    likeness[rows, nearest] = -1
    is_clear = 1 - best < MAX_DISTANCE_RATIO**2 * (1 - likeness.max(1))
    return known.points[nearest[is_clear]], seen.points[is_clear]


def _unit_vectors(descriptors: np.ndarray) -> np.ndarray:
    """RootSIFT (Arandjelović and Zisserman, 2012), which matches better than the descriptors as they are."""
    values = descriptors.astype(np.float32)
    return np.sqrt(values / (values.sum(1, keepdims=True) + 1e-6))
