"""Boxes are rows of x0, y0, x1, y1."""

import numpy as np


def sizes(boxes: np.ndarray) -> np.ndarray:
    """Widths and heights (..., 2)."""
    return boxes[..., 2:4] - boxes[..., :2]


def centres(boxes: np.ndarray) -> np.ndarray:
    return (boxes[..., :2] + boxes[..., 2:4]) / 2


def intersection_areas(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The area that each box of `a` shares with its counterpart in `b`."""
    top_left = np.maximum(a[..., :2], b[..., :2])
    bottom_right = np.minimum(a[..., 2:4], b[..., 2:4])
    return np.clip(bottom_right - top_left, 0, None).prod(-1)


def overlaps(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Intersection over union of every box of `a` with every box of `b`."""
    a, b = a[:, None], b[None]
    shared = intersection_areas(a, b)
    return shared / (sizes(a).prod(-1) + sizes(b).prod(-1) - shared + 1e-9)
