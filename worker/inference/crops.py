"""Prepares part of a picture for a network."""

import cv2
import numpy as np


def cut_out(picture: np.ndarray, kept: np.ndarray, corner: np.ndarray, side: float, pixels: int) -> np.ndarray:
    """A square of the picture as (1, pixels, pixels, 3) from 0 to 1, grey outside the `kept` box."""
    canvas = np.full((1, pixels, pixels, 3), 0.5, np.float32)
    limits = np.clip([corner, corner + side], 0, picture.shape[1::-1])
    source = np.clip(kept.reshape(2, 2), limits[0], limits[1]).round().astype(int)
    (x0, y0), (x1, y1) = source
    (left, top), (right, bottom) = np.clip((source - corner) * pixels / side, 0, pixels).round().astype(int)
    if min(x1 - x0, y1 - y0, right - left, bottom - top) > 0:
        smoothing = cv2.INTER_AREA if side > 1.5 * pixels else cv2.INTER_LINEAR
        scaled = cv2.resize(picture[y0:y1, x0:x1], (right - left, bottom - top), interpolation=smoothing)
        canvas[0, top:bottom, left:right] = scaled * np.float32(1 / 255)
    return canvas
