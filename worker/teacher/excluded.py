"""Keeps the blanks of excluded areas from being taken for the edge of a screen or a board, or for ink on one."""

from collections.abc import Sequence

import cv2
import numpy as np
from scipy.ndimage import median_filter

from app.timeline.model import Box
from worker.media.frames import blanked
from worker.teacher.quads import straighten

RIM = 2  # pixels around a blank that shrinking the picture has mixed with it
WRITING = 15  # pixels along a blank's side: anything under half as long is writing, not a surface
MASK_SIDE = 1024
FALSE_INK = 6  # pixels around a blank that stand out from their surroundings as ink does


def filled_in(picture: np.ndarray, boxes: Sequence[Box]) -> np.ndarray:
    """The picture with whatever enters each blank continued through it. Nothing behind a blank is used."""
    picture = picture.copy()
    height, width = picture.shape[:2]
    for x0, y0, x1, y1 in [*boxes, *boxes]:  # twice, since one blank may border on another
        rows = slice(max(0, int(y0 * height) - RIM), min(height, int(y1 * height) + 1 + RIM))
        columns = slice(max(0, int(x0 * width) - RIM), min(width, int(x1 * width) + 1 + RIM))
        _fill(picture, rows, columns)
    return picture


def hidden_pixels(boxes: Sequence[Box], quad: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Where blanks lie on a surface that is straightened to `size`: a mask (height, width)."""
    blanks = blanked(np.zeros((MASK_SIDE, MASK_SIDE), np.uint8), boxes)
    margin = np.ones((2 * FALSE_INK + 1, 2 * FALSE_INK + 1), np.uint8)
    return cv2.dilate(straighten(blanks, quad, size), margin) > 0


def _fill(picture: np.ndarray, rows: slice, columns: slice) -> None:
    """Each pixel takes a middle one of the four colours that lie straight above, below, left and right of the blank.

    Two of the four show a surface in its hidden corner, and at most one does beside it. So of the two middle colours,
    the right one is the less like the wall, which is what most of the blank's corners touch.
    """
    height, width = picture.shape[:2]
    outer_rows = [row for row in (rows.start - 1, rows.stop) if 0 <= row < height]
    outer_columns = [column for column in (columns.start - 1, columns.stop) if 0 <= column < width]
    corners = [picture[row, column] for row in outer_rows for column in outer_columns]
    wall = np.median(corners if len(corners) == 4 else picture.reshape(-1, 3), 0)
    sides = [median_filter(picture[[row], columns], (1, WRITING, 1)) for row in outer_rows]
    sides += [median_filter(picture[rows, column][:, None], (WRITING, 1, 1)) for column in outer_columns]
    sides += [wall] * (4 - len(sides))  # beyond the picture's edge
    colours = np.array([np.broadcast_to(side, picture[rows, columns].shape) for side in sides], float)
    by_brightness = np.argsort(colours.sum(-1, keepdims=True), 0)
    _, darker, lighter, _ = np.take_along_axis(colours, by_brightness, 0)
    from_wall = [np.abs(middle - wall).sum(-1, keepdims=True) for middle in (darker, lighter)]
    picture[rows, columns] = np.where(from_wall[0] > from_wall[1], darker, lighter)
