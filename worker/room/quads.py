"""Four-cornered surfaces. A quad is (4, 2): top left, top right, bottom right, bottom left."""

import cv2
import numpy as np

MAX_SLOPE, MAX_LEAN = 0.45, 0.3  # of the top and bottom, and of the sides: perspective tilts the former more
INTERIOR = 0.9  # a scale for `mask_of` that leaves out a surface's frame
MIN_HALVING_WIDTH = 32  # pixels: a surface straightened to no more than this is only being sampled


def fit_quad(contour: np.ndarray) -> tuple[np.ndarray, float] | None:
    """The quad around an outline, and the share of it that the outline's hull fills."""
    hull = cv2.convexHull(contour)
    if len(hull) < 4:
        return None
    corners = cv2.approxPolyN(hull, 4).reshape(-1, 2).astype(np.float32)
    if len(corners) != 4 or cv2.contourArea(corners) < 1:
        return None
    from_middle = corners - corners.mean(0)
    corners = corners[np.argsort(np.arctan2(from_middle[:, 1], from_middle[:, 0]))]
    return corners, cv2.contourArea(hull) / cv2.contourArea(corners)


def is_upright(quad: np.ndarray) -> bool:
    """Whether it could be a rectangle on a wall: sides near upright, top and bottom near level."""
    top, right, bottom, left = np.abs(np.roll(quad, -1, 0) - quad)
    is_level = all(rise < MAX_SLOPE * run for run, rise in (top, bottom))
    return is_level and all(run < MAX_LEAN * rise for run, rise in (left, right))


def sides(quad: np.ndarray) -> tuple[float, float]:
    """The mean width and height."""
    widths, heights = all_sides(quad[None])
    return widths[0], heights[0]


def all_sides(quads: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean width and height of each of (quads, 4, 2)."""
    top, right, bottom, left = np.linalg.norm(np.roll(quads, -1, 1) - quads, axis=2).T
    return (top + bottom) / 2, (left + right) / 2


def bounds(points: np.ndarray) -> np.ndarray:
    """The box (left, top, right, bottom) around points (n, 2)."""
    return np.r_[points.min(0), points.max(0)]


def mask_of(quad: np.ndarray, shape: tuple[int, ...], scale: float = 1) -> np.ndarray:
    """A mask (height, width) of a quad in pixels, scaled about its centre."""
    centre = quad.mean(0)
    corners = centre + scale * (quad - centre)
    mask = np.zeros(shape[:2], np.uint8)
    cv2.fillConvexPoly(mask, corners.round().astype(np.int32), 1)
    return mask.astype(bool)


def contains(quad: np.ndarray, points: np.ndarray) -> np.ndarray:
    """For points (..., 2), whether each is on the inner side of all four edges."""
    edges, offsets = np.roll(quad, -1, 0) - quad, points[..., None, :] - quad
    return (edges[:, 0] * offsets[..., 1] >= edges[:, 1] * offsets[..., 0]).all(-1)


def straightening(quad: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """The homography from the quad's coordinates to a picture of `size`."""
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * size
    return cv2.getPerspectiveTransform(quad.astype(np.float32), corners.astype(np.float32))


def straighten(picture: np.ndarray, quad: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """The surface seen square on, at `size` (width, height). `quad` is in fractions of the picture."""
    corners = quad * picture.shape[1::-1] - 0.5
    # Warping alone would skip pixels, and lose thin strokes.
    while size[0] > MIN_HALVING_WIDTH and sides(corners)[0] >= 2 * size[0]:
        picture, corners = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), corners / 2
    return cv2.warpPerspective(picture, straightening(corners, size), size, borderMode=cv2.BORDER_REPLICATE)


def transform(points: np.ndarray, homography: np.ndarray) -> np.ndarray:
    """Points (..., 2) through a homography."""
    return cv2.perspectiveTransform(points.reshape(-1, 1, 2).astype(np.float64), homography).reshape(points.shape)
