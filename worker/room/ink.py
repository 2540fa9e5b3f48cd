"""Ink on a board or a slide: whatever thin thing stands out from its surroundings, however they are lit."""

import cv2
import numpy as np

CELL = 16  # pixels
STRONG, FAINT = 18, 8  # contrast, of 127: a mark must go from under one to over the other to have come or gone


def paper_of(picture: np.ndarray) -> np.ndarray:
    """The surface without its ink, at a quarter of the size. Pixels are picked, since averaging would smear ink in."""
    return cv2.medianBlur(np.ascontiguousarray(picture[2::4, 2::4]), 7)


def contrast_of(picture: np.ndarray, paper: np.ndarray) -> np.ndarray:
    """How much lighter (chalk) or darker (a marker) each pixel is than the paper, as signed bytes."""
    paper = cv2.resize(paper, picture.shape[1::-1])
    difference = cv2.subtract(picture, paper, dtype=cv2.CV_16S)
    return cv2.divide(difference, paper.astype(np.int16) + 30, scale=127, dtype=cv2.CV_8S)


def strength_of(contrast: np.ndarray) -> np.ndarray:
    """Of the channel that stands out most, since red ink is as bright in red as the board is."""
    size = np.abs(np.maximum(contrast, -127)).view(np.uint8)
    return np.maximum(np.maximum(size[..., 0], size[..., 1]), size[..., 2])


def new_ink(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Between two strengths, allowing a pixel's shake. With the two exchanged it is the ink that went."""
    return (after > STRONG) & (cv2.dilate(before, np.ones((3, 3), np.uint8)) < np.maximum(FAINT, after // 3))


def cells_of(image: np.ndarray) -> np.ndarray:
    """A view as (rows, columns, CELL, CELL, ...)."""
    return image.reshape(len(image) // CELL, CELL, -1, CELL, *image.shape[2:]).swapaxes(1, 2)


def count_in_cells(mask: np.ndarray) -> np.ndarray:
    shares = cv2.resize(mask.astype(np.float32), None, fx=1 / CELL, fy=1 / CELL, interpolation=cv2.INTER_AREA)
    return np.rint(shares * CELL**2).astype(int)


def pixels_of(cells: np.ndarray) -> np.ndarray:
    return cells.repeat(CELL, 0).repeat(CELL, 1)


def grown(cells: np.ndarray) -> np.ndarray:
    return cv2.dilate(cells.astype(np.uint8), np.ones((3, 3), np.uint8)).astype(bool)


def size_in_cells(width: float, height: float, max_width: int) -> tuple[int, int]:
    """Columns and rows for a surface of that many pixels."""
    scale = min(1, max_width / max(width, height))
    return max(2, round(width * scale / CELL)), max(2, round(height * scale / CELL))
