"""Four-cornered surfaces. A quad is (4, 2): top left, top right, bottom right, bottom left."""

import cv2
import numpy as np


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
    return all(y < 0.45 * x for x, y in (top, bottom)) and all(x < 0.3 * y for x, y in (left, right))


def sides(quad: np.ndarray) -> tuple[float, float]:
    top, right, bottom, left = np.linalg.norm(np.roll(quad, -1, 0) - quad, axis=1)
    return (top + bottom) / 2, (left + right) / 2


def bounds(points: np.ndarray) -> np.ndarray:
    return np.r_[points.min(0), points.max(0)]


def mask_of(quad: np.ndarray, shape: tuple[int, ...], grown: float = 1) -> np.ndarray:
    mask = np.zeros(shape[:2], np.uint8)
    cv2.fillConvexPoly(mask, (quad.mean(0) + grown * (quad - quad.mean(0))).round().astype(np.int32), 1)
    return mask.astype(bool)


def contains(quad: np.ndarray, points: np.ndarray) -> np.ndarray:
    edges, offsets = np.roll(quad, -1, 0) - quad, points[..., None, :] - quad
    return (edges[:, 0] * offsets[..., 1] >= edges[:, 1] * offsets[..., 0]).all(-1)


def straightening(quad: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """The homography from the quad's coordinates to a picture of `size`."""
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * size
    return cv2.getPerspectiveTransform(quad.astype(np.float32), corners.astype(np.float32))


def straighten(picture: np.ndarray, quad: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """`quad` is in fractions of the picture."""
    corners = quad * picture.shape[1::-1] - 0.5
    while sides(corners)[0] >= 2 * size[0] > 64:  # warping alone would skip pixels, and lose thin strokes
        picture, corners = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), corners / 2
    return cv2.warpPerspective(picture, straightening(corners, size), size, borderMode=cv2.BORDER_REPLICATE)


def transform(points: np.ndarray, homography: np.ndarray) -> np.ndarray:
    return cv2.perspectiveTransform(points.reshape(-1, 1, 2).astype(np.float64), homography).reshape(points.shape)
