"""Blurs the parts of a picture that a mask names."""

import cv2
import numpy as np

from worker.media.frames import shrink

CELLS_ACROSS = 48  # the picture: all that is left of a head in the front row is a few patches of colour
SMOOTHING_CELLS = 1.0  # standard deviation
FEATHER = 5  # pixels of the mask, over which the blur fades out beyond it


def blurred(picture: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """An RGB picture, and a mask of any size. Detail is discarded, not spread, so no filter can bring it back."""
    if not mask.any():
        return picture
    height, width = picture.shape[:2]
    cells = shrink(picture, CELLS_ACROSS, max(1, round(CELLS_ACROSS * height / width)))
    smooth = cv2.resize(cv2.GaussianBlur(cells, (0, 0), SMOOTHING_CELLS), (width, height))
    widened = cv2.dilate(mask.astype(np.float32), np.ones((FEATHER + 2, FEATHER + 2)))
    weights = cv2.resize(cv2.blur(widened, (FEATHER, FEATHER)), (width, height))
    return cv2.blendLinear(smooth, picture, weights, 1 - weights)
