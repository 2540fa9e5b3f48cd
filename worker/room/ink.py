"""Ink on a board or a slide: whatever thin thing stands out from its surroundings, however they are lit."""

import cv2
import numpy as np

CELL = 16  # pixels
STRONG, FAINT = 18, 8  # contrast, of 127: a mark must go from under one to over the other to have come or gone
FULL_CONTRAST = 127
PAPER_STRIDE, PAPER_MEDIAN = 4, 7  # every 4th pixel, and a median over 7 of those: much wider than a stroke
DARK_OFFSET = 30  # grey levels added to the paper's, so that noise on a black board is no contrast
MIN_GROWTH = 3  # times its strength before, for a strong mark to be new
MIN_CELLS_ACROSS = 2
NEIGHBOURS = np.ones((3, 3), np.uint8)


def paper_of(picture: np.ndarray) -> np.ndarray:
    """The surface without its ink, at a quarter of the size. Pixels are picked, since averaging would smear ink in."""
    first = PAPER_STRIDE // 2
    picked = picture[first::PAPER_STRIDE, first::PAPER_STRIDE]
    return cv2.medianBlur(np.ascontiguousarray(picked), PAPER_MEDIAN)


def contrast_of(picture: np.ndarray, paper: np.ndarray) -> np.ndarray:
    """How much lighter (chalk) or darker (a marker) each pixel is than the paper, as signed bytes."""
    paper = cv2.resize(paper, picture.shape[1::-1])
    difference = cv2.subtract(picture, paper, dtype=cv2.CV_16S)
    return cv2.divide(difference, paper.astype(np.int16) + DARK_OFFSET, scale=FULL_CONTRAST, dtype=cv2.CV_8S)


def strength_of(contrast: np.ndarray) -> np.ndarray:
    """(..., 3) to (...): the channel that stands out most, since red ink is as bright in red as the board is."""
    if not contrast.size:  # which OpenCV refuses
        return np.zeros(contrast.shape[:-1], np.uint8)
    red, green, blue = cv2.split(cv2.convertScaleAbs(contrast.reshape(1, -1, 3)))
    strongest = np.maximum(np.maximum(red, green), blue)
    return np.minimum(strongest, FULL_CONTRAST).reshape(contrast.shape[:-1])


def new_ink(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """A mask of the ink that came between two strengths, allowing a pixel's shake. Exchange them for what went."""
    was_absent = cv2.dilate(before, NEIGHBOURS) < np.maximum(FAINT, after // MIN_GROWTH)
    return (after > STRONG) & was_absent


def cells_of(image: np.ndarray) -> np.ndarray:
    """A view as (rows, columns, CELL, CELL, ...)."""
    return image.reshape(len(image) // CELL, CELL, -1, CELL, *image.shape[2:]).swapaxes(1, 2)


def count_in_cells(mask: np.ndarray) -> np.ndarray:
    """(rows, columns) how many pixels of the mask each cell holds."""
    shares = cv2.resize(mask.astype(np.float32), None, fx=1 / CELL, fy=1 / CELL, interpolation=cv2.INTER_AREA)
    return np.rint(shares * CELL**2).astype(int)


def pixels_of(cells: np.ndarray) -> np.ndarray:
    """Values (rows, columns), repeated for each pixel of their cell."""
    return cells.repeat(CELL, 0).repeat(CELL, 1)


def grown(cells: np.ndarray) -> np.ndarray:
    """A mask of cells, with their eight neighbours added."""
    return cv2.dilate(cells.astype(np.uint8), NEIGHBOURS).astype(bool)


def size_in_cells(width: float, height: float, max_width: int) -> tuple[int, int]:
    """Columns and rows for a surface of that many pixels, shrunk until neither side is over `max_width`."""
    scale = min(1, max_width / max(width, height))
    columns, rows = round(width * scale / CELL), round(height * scale / CELL)
    return max(MIN_CELLS_ACROSS, columns), max(MIN_CELLS_ACROSS, rows)
