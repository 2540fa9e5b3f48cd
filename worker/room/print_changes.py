"""Where pictures of a room show print, light or dark, and where it comes and goes from one to the next."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

STROKE_PIXELS = 11  # what runs straight for longer is an edge, such as that of a sliding board
NOISE_QUANTILE = 0.75  # of the differences between pictures: black bars and glare have no noise, and print is sparse
NOISE_MULTIPLE = 3.5  # of that: four standard deviations
MIN_LEVELS = 1.5  # of grey, where compression has left no noise to measure
SWAY = np.ones((5, 5), np.uint8)  # pixels within which a stroke is still the same one
WORD = np.ones((15, 15), np.uint8)  # pixels around a stroke that count as printed


@dataclass(frozen=True)
class PrintChanges:
    shown: np.ndarray  # (pictures, height, width) masks
    come: np.ndarray  # (pictures - 1, height, width) masks; one, and empty, for a single picture
    gone: np.ndarray


def find_print(pictures: Sequence[np.ndarray], hidden: Sequence[np.ndarray]) -> PrintChanges:
    """`hidden` masks what each RGB picture does not show."""
    strokes = [_strokes(picture) for picture in pictures]
    is_clear = [~_around(mask) for mask in hidden]
    pairs = list(pairwise(range(len(pictures)))) or [(0, 0)]
    noise = np.median([np.quantile(cv2.absdiff(strokes[one], strokes[other]), NOISE_QUANTILE) for one, other in pairs])
    faintest = max(MIN_LEVELS, NOISE_MULTIPLE * float(noise))

    def only_in(one: int, other: int) -> np.ndarray:
        """Strokes that are over twice as strong in one picture, which a change of light does not do."""
        is_lighter = strokes[one] > 2 * cv2.dilate(strokes[other], SWAY).clip(min=0) + faintest
        is_darker = strokes[one] < 2 * cv2.erode(strokes[other], SWAY).clip(max=0) - faintest
        return _around((is_lighter | is_darker) & is_clear[one] & is_clear[other])

    return PrintChanges(
        shown=np.array(
            [_around((np.abs(each) > faintest) & clear) for each, clear in zip(strokes, is_clear, strict=True)]
        ),
        come=np.array([only_in(second, first) for first, second in pairs]),
        gone=np.array([only_in(first, second) for first, second in pairs]),
    )


def _strokes(picture: np.ndarray) -> np.ndarray:
    """The grey levels by which each pixel stands out from both its row and its column."""
    grey = cv2.GaussianBlur(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY).astype(np.float32), (0, 0), 1)
    from_row = grey - cv2.blur(grey, (STROKE_PIXELS, 1))
    return from_row - cv2.blur(from_row, (1, STROKE_PIXELS))


def _around(mask: np.ndarray) -> np.ndarray:
    return cv2.dilate(mask.astype(np.uint8), WORD) > 0
