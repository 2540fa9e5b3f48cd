"""Keeps the blanks of excluded areas from being taken for the edge of a screen or a board, or for ink on one."""

from collections.abc import Sequence

import cv2
import numpy as np

from app.timeline.model import Box
from worker.media.frames import BLANK, blanked
from worker.room.quads import straighten

RIM_PIXELS = 2  # around a blank that shrinking the picture has mixed with it
MASK_SIDE = 1024  # pixels, at which the blanks are drawn before they are straightened
FALSE_INK_PIXELS = 6  # around a blank that stand out from their surroundings as ink does


def blank_mask(boxes: Sequence[Box], shape: tuple[int, ...]) -> np.ndarray:
    """Where the blanks lie in a shrunken picture of this shape."""
    return _grown(blanked(np.zeros(shape[:2], np.uint8), boxes), RIM_PIXELS) > 0


def filled_in(picture: np.ndarray, boxes: Sequence[Box]) -> np.ndarray:
    """The picture with whatever enters each blank continued through it. Nothing behind a blank is used."""
    if not boxes:
        return picture
    count, regions = cv2.connectedComponents(blank_mask(boxes, picture.shape).astype(np.uint8))
    filled = picture.copy()
    for region in range(1, count):
        is_blank = regions == region
        filled[is_blank] = _guess_colours(picture, is_blank)
    return filled


def hidden_pixels(boxes: Sequence[Box], quad: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Where blanks lie on a surface that is straightened to `size`: a mask (height, width)."""
    blanks = blanked(np.zeros((MASK_SIDE, MASK_SIDE), np.uint8), boxes)
    return _grown(straighten(blanks, quad, size), FALSE_INK_PIXELS) > 0


def _grown(mask: np.ndarray, pixels: int) -> np.ndarray:
    return cv2.dilate(mask, np.ones((2 * pixels + 1, 2 * pixels + 1), np.uint8))


def _guess_colours(picture: np.ndarray, is_blank: np.ndarray) -> np.ndarray:
    """For each blank pixel, a middle one of the four colours that lie straight above, below, left and right: (n, 3).

    Two of the four show a surface in its hidden corner, and at most one does beside it. So of the two middle colours,
    the right one is the less like the wall.
    """
    wall = _wall_around(picture, is_blank)
    sides = []
    for turns in range(4):
        from_above = _continued_down(np.rot90(picture, turns), np.rot90(is_blank, turns), wall)
        sides.append(np.rot90(from_above, -turns)[is_blank])
    colours = np.array(sides, float)
    by_brightness = np.argsort(colours.sum(-1, keepdims=True), 0)
    ordered = np.take_along_axis(colours, by_brightness, 0)
    darker, lighter = ordered[1], ordered[2]
    from_wall = [np.abs(middle - wall).sum(-1, keepdims=True) for middle in (darker, lighter)]
    return np.where(from_wall[0] > from_wall[1], darker, lighter)


def _continued_down(picture: np.ndarray, is_blank: np.ndarray, wall: np.ndarray) -> np.ndarray:
    """Each blank pixel takes the colour of the nearest shown one above it, or the wall's if there is none."""
    rows, columns = np.indices(is_blank.shape)
    nearest = np.maximum.accumulate(np.where(is_blank, -1, rows))
    return np.where(nearest[..., None] < 0, wall, picture[nearest, columns])


def _wall_around(picture: np.ndarray, is_blank: np.ndarray) -> np.ndarray:
    """The colour at most of a blank's corners, or the picture's usual one if the blank reaches its edge."""
    left, top, width, height = cv2.boundingRect(is_blank.astype(np.uint8))
    if 0 < left < picture.shape[1] - width and 0 < top < picture.shape[0] - height:
        return np.median(picture[np.ix_([top - 1, top + height], [left - 1, left + width])], (0, 1))
    return np.full(3, BLANK) if is_blank.all() else np.median(picture[~is_blank], 0)
