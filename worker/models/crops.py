"""Prepares part of a picture for a network."""

import cv2
import numpy as np

from worker.media.frames import shrink

GREY = 0.5
MAX_LINEAR_SHRINK = 1.5  # beyond this factor, linear interpolation skips pixels and area averaging takes over


def cut_out(picture: np.ndarray, kept: np.ndarray, corner: np.ndarray, side: float, pixels: int) -> np.ndarray:
    """A square of the picture as (1, pixels, pixels, 3) from 0 to 1, grey outside the `kept` box."""
    canvas = np.full((1, pixels, pixels, 3), GREY, np.float32)
    height, width = picture.shape[:2]
    # In plain floats: this runs twice for every seat, and NumPy is slow on pairs.
    (square_x, square_y), (kept_x0, kept_y0, kept_x1, kept_y1) = corner.tolist(), kept.tolist()
    x0, x1, left, right = _edges(square_x, side, (kept_x0, kept_x1), width, pixels)
    y0, y1, top, bottom = _edges(square_y, side, (kept_y0, kept_y1), height, pixels)
    if min(x1 - x0, y1 - y0, right - left, bottom - top) > 0:
        part, size = picture[y0:y1, x0:x1], (right - left, bottom - top)
        scaled = shrink(part, *size) if side > MAX_LINEAR_SHRINK * pixels else cv2.resize(part, size)
        np.multiply(scaled, np.float32(1 / 255), out=canvas[0, top:bottom, left:right])
    return canvas


def _edges(start: float, side: float, kept: tuple[float, float], length: int, pixels: int) -> list[int]:
    """Along one axis: where the kept part of the square begins and ends in the picture, and then on the canvas."""
    low, high = _clamp(start, 0, length), _clamp(start + side, 0, length)
    in_picture = [round(_clamp(edge, low, high)) for edge in kept]
    zoom = pixels / float(side)
    on_canvas = [round(_clamp((edge - start) * zoom, 0, pixels)) for edge in in_picture]
    return in_picture + on_canvas


def _clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)
