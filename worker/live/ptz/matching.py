"""Finds the second camera's picture in the wide one, by SIFT features and a homography."""

import cv2
import numpy as np

from worker.media.homography import CORNERS
from worker.media.pictures import fit_within
from worker.room.quads import is_upright, transform

WIDE_SIDE, CLOSE_SIDE = 1280, 640  # pixels at which the two are compared
MAX_FEATURES = 3000  # of a picture
MIN_CONTRAST = 0.02  # half of SIFT's usual, since the front of a room is plain
MAX_DISTANCE_RATIO = 0.75  # Lowe's test: a feature's best match over its second best
MAX_ERROR_PIXELS = 4  # of the wide picture, for a match to agree with the homography
MIN_AGREEING = 14  # matches


class Matcher:
    def __init__(self, wide: np.ndarray) -> None:
        self._sift = cv2.SIFT.create(MAX_FEATURES, contrastThreshold=MIN_CONTRAST)
        self._points, self._descriptors, self._size = self._features(wide, WIDE_SIDE)

    def locate(self, close: np.ndarray) -> np.ndarray | None:
        """The quad that the close picture shows, in fractions of the wide one. None if it is not found there."""
        points, descriptors, size = self._features(close, CLOSE_SIDE)
        if min(len(points), len(self._points)) < MIN_AGREEING:
            return None
        pairs = cv2.BFMatcher().knnMatch(descriptors, self._descriptors, 2)
        matches = [best for best, second in pairs if best.distance < MAX_DISTANCE_RATIO * second.distance]
        if len(matches) < MIN_AGREEING:
            return None
        here, there = np.array([(match.queryIdx, match.trainIdx) for match in matches]).T
        homography, agrees = cv2.findHomography(points[here], self._points[there], cv2.USAC_MAGSAC, MAX_ERROR_PIXELS)
        if homography is None or agrees.sum() < MIN_AGREEING:
            return None
        quad = transform(CORNERS * size, homography)
        is_plausible = is_upright(quad) and cv2.isContourConvex(quad.astype(np.float32))
        return quad / self._size if is_plausible else None

    def _features(self, picture: np.ndarray, side: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Their places (n, 2) and descriptors, and the size at which they were found."""
        grey = cv2.cvtColor(fit_within(picture, side), cv2.COLOR_RGB2GRAY)
        keypoints, descriptors = self._sift.detectAndCompute(grey, None)
        return np.array([keypoint.pt for keypoint in keypoints]), descriptors, np.array(grey.shape[::-1])


def centre_of(quad: np.ndarray) -> np.ndarray:
    """Where its diagonals cross, which is where the camera's axis meets the wall."""
    to_quad = cv2.getPerspectiveTransform(CORNERS.astype(np.float32), quad.astype(np.float32))
    return transform(np.array([0.5, 0.5]), to_quad)
