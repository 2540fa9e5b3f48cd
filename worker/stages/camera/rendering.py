"""Carries out the director's shots on the pictures. static/js/camera.js does the same in the player."""

from bisect import bisect_right
from collections.abc import Sequence

import cv2
import numpy as np

from app.timeline.labels import CAMERA_MOVE_MS
from app.timeline.model import Span


def box_at(shots: Sequence[Span], time_ms: float) -> np.ndarray:
    """The camera's box, as fractions of the picture. Each move eases in and out from where it began."""
    current = max(0, bisect_right(shots, time_ms, key=lambda shot: shot.start_ms) - 1)

    def elapsed_ms(index: int) -> float:
        """For how long the camera has headed for a shot."""
        until_ms = time_ms if index == current else shots[index + 1].start_ms
        return until_ms - shots[index].start_ms

    settled = current  # the last shot whose move had ended in time, so that none before it matters
    while settled > 0 and elapsed_ms(settled) < CAMERA_MOVE_MS:
        settled -= 1
    box = np.array(shots[settled].box)
    for index in range(settled + 1, current + 1):
        progress = elapsed_ms(index) / CAMERA_MOVE_MS
        box = box + (np.array(shots[index].box) - box) * progress * progress * (3 - 2 * progress)  # smoothstep
    return box


def reframe(shots: Sequence[Span], time_ms: float, picture: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """What the camera shows, at `size` (width, height). A warp and not a crop: a move in whole pixels judders."""
    corner, opposite = box_at(shots, time_ms).reshape(2, 2) * picture.shape[1::-1]
    scale = (opposite - corner) / size
    to_source = np.c_[np.diag(scale), corner + (scale - 1) / 2]
    return cv2.warpAffine(
        picture, to_source, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, borderMode=cv2.BORDER_REPLICATE
    )
