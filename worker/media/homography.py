"""Homographies between two pictures of one room. Points and boxes are in fractions of each picture."""

import cv2
import numpy as np

IDENTITY = np.eye(3)
CORNERS = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], float)
MAX_ERROR = 3  # pixels of the small picture, for a point to agree with a homography
GRID = (16, 9)  # agreement is counted in cells, so that a logo or a clock in the picture counts little
MIN_CELLS = 9  # pictures of different rooms agree in up to five by chance
MAX_ZOOM = 6  # between two pictures, at any corner
MAX_STRETCH = 1.8  # of one direction against the other, at the picture's middle
MIN_SHARE_IN_PICTURE = 0.65  # of an upper body's box, for its head to show
NUDGE = 1e-3  # of the picture: the step over which a local scale is measured


def fit_homography(origins: np.ndarray, targets: np.ndarray, size: tuple[int, int]) -> tuple[np.ndarray, int] | None:
    """The camera move that takes most `origins` (n, 2) to their `targets`, and in how many cells they agree.

    The targets lie in a picture of this size. None if too few agree, or if no camera could move so.
    """
    if len(origins) < MIN_CELLS:
        return None
    to_pixels, agrees = cv2.findHomography(origins * size, targets * size, cv2.USAC_DEFAULT, MAX_ERROR)
    if to_pixels is None:
        return None
    cells = count_cells(targets[agrees.ravel() > 0])
    if cells < MIN_CELLS or not _is_camera_move(to_pixels, size):
        return None
    scale = np.diag([*size, 1.0])
    homography = np.linalg.inv(scale) @ to_pixels @ scale
    # Scaled so that what lies before the camera has a positive depth.
    return homography * (np.linalg.inv(homography) @ [0.5, 0.5, 1])[2], cells


def count_cells(points: np.ndarray) -> int:
    """Of the GRID, that hold any of the points (n, 2)."""
    return len(np.unique((points * GRID).astype(int), axis=0))


def moved_points(points: np.ndarray, homography: np.ndarray) -> np.ndarray:
    """Points (..., 2) in the other picture. One that lies behind its camera comes out far beyond its edge."""
    projected = points @ homography[:, :2].T + homography[:, 2]
    return projected[..., :2] / np.maximum(projected[..., 2:], 1e-6)


def moved_boxes(boxes: np.ndarray, homography: np.ndarray) -> np.ndarray:
    """Boxes (n, 4) in the other picture. They keep their shape, as a person does at whom the camera turns."""
    middles, halves = (boxes[:, :2] + boxes[:, 2:]) / 2, (boxes[:, 2:] - boxes[:, :2]) / 2
    zooms = np.sqrt(np.abs(np.linalg.det(_jacobians(middles, homography))))
    middles, halves = moved_points(middles, homography), halves * zooms[:, None]
    return np.hstack([middles - halves, middles + halves])


def covering_boxes(boxes: np.ndarray, homography: np.ndarray) -> np.ndarray:
    """The smallest boxes (n, 4) in the other picture that hold all that these hold."""
    corners = moved_points(boxes[:, [[0, 1], [2, 1], [2, 3], [0, 3]]], homography)
    return np.hstack([corners.min(1), corners.max(1)])


def distance_between(first: np.ndarray, second: np.ndarray) -> float:
    """How far the picture's corners move, at most, when one homography into it takes the other's place."""
    return float(np.abs(moved_points(CORNERS, second @ np.linalg.inv(first)) - CORNERS).max())


def is_in_picture(boxes: np.ndarray) -> np.ndarray:
    """Whether most of each box (n, 4) is."""
    inside = np.clip(boxes, 0, 1)
    return (inside[:, 2:] - inside[:, :2]).prod(1) > MIN_SHARE_IN_PICTURE * (boxes[:, 2:] - boxes[:, :2]).prod(1)


def _is_camera_move(to_pixels: np.ndarray, size: tuple[int, int]) -> bool:
    """Chance matches give a homography that mirrors, folds or squashes the picture."""
    if abs(np.linalg.det(to_pixels)) < 1e-9:
        return False
    back = np.linalg.inv(to_pixels)
    middle = np.array(size) / 2
    jacobians = _jacobians(np.vstack([middle, CORNERS * size]), back / (back @ [*middle, 1])[2])
    areas = np.linalg.det(jacobians)
    longest, shortest = np.linalg.svd(jacobians[0], compute_uv=False)
    return bool(areas.min() > MAX_ZOOM**-2 and areas.max() < MAX_ZOOM**2 and longest < MAX_STRETCH * shortest)


def _jacobians(points: np.ndarray, homography: np.ndarray) -> np.ndarray:
    """How a small step from each point comes out: (n, 2, 2)."""
    nudged = moved_points(points[:, None] + NUDGE * np.eye(2), homography)
    return (nudged - moved_points(points, homography)[:, None]) / NUDGE
