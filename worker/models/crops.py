"""Prepares part of a picture for a network."""

import cv2
import numpy as np

from worker.media.frames import shrink

GREY = 0.5


def cut_out(picture: np.ndarray, kept: np.ndarray, corner: np.ndarray, side: float, pixels: int) -> np.ndarray:
    """A square of the picture as (1, pixels, pixels, 3) from 0 to 1, grey outside the `kept` box."""
    canvas = np.full((1, pixels, pixels, 3), GREY, np.float32)
    zoom, source, target = pixels / float(side), [], []
    # In plain floats: this runs twice for every seat, and NumPy is slow on pairs.
    for start, first, last, length in zip(
        corner.tolist(), kept[:2].tolist(), kept[2:].tolist(), picture.shape[1::-1], strict=True
    ):
        low, high = (min(max(edge, 0), length) for edge in (start, start + side))
        edges = [round(min(max(edge, low), high)) for edge in (first, last)]
        source.append(edges)
        target.append([round(min(max((edge - start) * zoom, 0), pixels)) for edge in edges])
    ((x0, x1), (y0, y1)), ((left, right), (top, bottom)) = source, target
    if min(x1 - x0, y1 - y0, right - left, bottom - top) > 0:
        part, size = picture[y0:y1, x0:x1], (right - left, bottom - top)
        scaled = shrink(part, *size) if side > 1.5 * pixels else cv2.resize(part, size)
        np.multiply(scaled, np.float32(1 / 255), out=canvas[0, top:bottom, left:right])
    return canvas
