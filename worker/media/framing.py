"""Tells whether two pictures were taken from one camera position. Sizes are pixels of an outline."""

import cv2
import numpy as np

from worker.media.frames import shrink

OUTLINE_SIZE = (320, 180)
DETAIL_SIGMA, LIGHTING_WINDOW = 0.8, (15, 15)  # finer detail is noise, and coarser is lighting
CONTRAST_WINDOW = (31, 31)
CONTRAST_FLOOR = 2  # grey levels: keeps a blank wall's noise from being amplified
OUTLINE_GAIN = 40  # grey levels for detail of the local mean contrast

GRID = (8, 5)  # corners are taken from each cell, so that a busy crowd does not outvote the walls
CORNER_BLOCK = 5  # the side of the square over which a corner's strength is measured
MIN_CORNER_STRENGTH = 0.05  # of the picture's strongest: the best corner of a blank cell is noise
MIN_CORNERS = 4  # with fewer the picture is blank, and is compared as a whole
MAX_BLANK_DIFFERENCE = 2  # grey levels, on average
FLOW_WINDOW = (15, 15)
PATCH = 13  # the side of a corner's surroundings

MAX_SHIFT = 3.5  # a quarter of a distant student's width
MIN_LIKENESS = 0.75  # correlation of a corner's surroundings with the place it was followed to
MIN_STILL_SHARE = 0.12  # of the corners: the rest may be people who moved
LINE_LENGTH = 31  # over which edges are smoothed, so that only long ones remain
MIN_LINE_LIKENESS, MIN_MEAN_LINE_LIKENESS = 0.08, 0.4  # correlation of upright and of level lines: each, and their mean
CHANCE_CORNERS = 3  # so few may move alike by chance
PERSON_WIDTH = 0.35  # of the picture, at most


class Framing:
    """What the camera sees from one position: corners that stay put while the camera does."""

    def __init__(self, outline: np.ndarray) -> None:
        self.outline = outline
        self.corners = _corners(outline)
        self.patches, self.lines = _patches(outline, self.corners), _lines(outline)

    def holds(self, outline: np.ndarray) -> bool:
        """Whether another picture was taken from this position."""
        if len(self.corners) < MIN_CORNERS:
            return bool(cv2.absdiff(self.outline, outline).mean() < MAX_BLANK_DIFFERENCE)
        moved, _, _ = cv2.calcOpticalFlowPyrLK(self.outline, outline, self.corners, None, winSize=FLOW_WINDOW)
        is_found = (self.patches * _patches(outline, moved)).sum(1) > MIN_LIKENESS
        distance = np.linalg.norm(moved - self.corners, axis=1)
        still, shifted = is_found & (distance <= MAX_SHIFT), is_found & (distance > MAX_SHIFT)
        if self._is_bumped(moved, shifted, int(still.sum())):
            return False
        if still.mean() >= MIN_STILL_SHARE:
            return True
        # In a bare room nearly all corners are on the teacher and their writing, but the room's long lines remain.
        alike = (self.lines * _lines(outline)).sum(1)
        return bool(alike.min() > MIN_LINE_LIKENESS and alike.mean() > MIN_MEAN_LINE_LIKENESS)

    def _is_bumped(self, moved: np.ndarray, shifted: np.ndarray, still_count: int) -> bool:
        """A logo or an inset stays put through a bump. The room moves as one, and is wider than a person."""
        if shifted.sum() <= max(still_count, CHANCE_CORNERS):
            return False
        _, inliers = cv2.estimateAffinePartial2D(self.corners[shifted], moved[shifted], ransacReprojThreshold=1)
        together = self.corners[shifted][inliers.ravel() > 0]
        if len(together) <= max(still_count, CHANCE_CORNERS):
            return False
        return bool(np.ptp(together[:, 0]) > PERSON_WIDTH * OUTLINE_SIZE[0])


def outline_of(picture: np.ndarray) -> np.ndarray:
    """A small grey picture with its lighting evened out, so that dimming the room changes nothing."""
    grey = cv2.cvtColor(shrink(picture, *OUTLINE_SIZE), cv2.COLOR_RGB2GRAY).astype(np.float32)
    detail = cv2.GaussianBlur(grey, (0, 0), DETAIL_SIGMA) - cv2.blur(grey, LIGHTING_WINDOW)
    contrast = cv2.blur(np.abs(detail), CONTRAST_WINDOW) + CONTRAST_FLOOR
    return np.clip(128 + OUTLINE_GAIN * detail / contrast, 0, 255).astype(np.uint8)


def _corners(outline: np.ndarray) -> np.ndarray:
    """The x and y (corners, 2) of a few strong corners in each cell of the GRID."""
    width, height = OUTLINE_SIZE[0] // GRID[0], OUTLINE_SIZE[1] // GRID[1]
    corners: list[np.ndarray] = []
    for y in range(0, OUTLINE_SIZE[1], height):
        for x in range(0, OUTLINE_SIZE[0], width):
            cell = outline[y : y + height, x : x + width]
            found = cv2.goodFeaturesToTrack(cell, maxCorners=4, qualityLevel=0.3, minDistance=8, blockSize=CORNER_BLOCK)
            if found is not None:
                corners.extend(found.reshape(-1, 2) + np.array([x, y]))
    points = np.array(corners, np.float32).reshape(-1, 2)
    columns, rows = points.astype(int).T
    strength = cv2.cornerMinEigenVal(outline, CORNER_BLOCK)
    return points[strength[rows, columns] > MIN_CORNER_STRENGTH * strength.max()]


def _lines(outline: np.ndarray) -> np.ndarray:
    """The upright and the level edges, smoothed along their length, as two unit vectors."""
    grey = outline.astype(np.float32)
    upright = cv2.blur(cv2.Sobel(grey, -1, 1, 0), (2, LINE_LENGTH))
    level = cv2.blur(cv2.Sobel(grey, -1, 0, 1), (LINE_LENGTH, 2))
    edges = np.array([upright.ravel(), level.ravel()])
    return edges / (np.linalg.norm(edges, axis=1, keepdims=True) + 1e-6)


def _patches(outline: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Each point's surroundings as a unit vector without its mean: (points, PATCH * PATCH)."""
    patches = np.array([cv2.getRectSubPix(outline, (PATCH, PATCH), point) for point in points.tolist()], np.float32)
    patches = patches.reshape(-1, PATCH * PATCH)
    patches -= patches.mean(1, keepdims=True)
    return patches / (np.linalg.norm(patches, axis=1, keepdims=True) + 1e-6)
