"""Carries out the director's shots on the pictures. static/js/camera.js does the same in the player."""

from bisect import bisect_right
from collections.abc import Sequence

import cv2
import numpy as np

from app.timeline.labels import CAMERA_MOVE_MS
from app.timeline.model import Span


def box_at(shots: Sequence[Span], time_ms: float) -> np.ndarray:
    """Each move eases in and out from wherever the camera was when it began."""
    current = max(0, bisect_right(shots, time_ms, key=lambda shot: shot.start_ms) - 1)
    settled = current  # the last shot whose move had ended in time, so that none before it matters
    while settled > 0 and _end_ms(shots, settled, current, time_ms) - shots[settled].start_ms < CAMERA_MOVE_MS:
        settled -= 1
    box = np.array(shots[settled].box)
    for index in range(settled + 1, current + 1):
        done = (_end_ms(shots, index, current, time_ms) - shots[index].start_ms) / CAMERA_MOVE_MS
        box = box + (np.array(shots[index].box) - box) * done * done * (3 - 2 * done)
    return box


def _end_ms(shots: Sequence[Span], index: int, current: int, time_ms: float) -> float:
    return time_ms if index == current else shots[index + 1].start_ms


def reframe(shots: Sequence[Span], time_ms: float, picture: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """A warp and not a crop, because a move in whole pixels judders."""
    corner, opposite = box_at(shots, time_ms).reshape(2, 2) * picture.shape[1::-1]
    scale = (opposite - corner) / size
    placing = np.c_[np.diag(scale), corner + (scale - 1) / 2]
    return cv2.warpAffine(
        picture, placing, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, borderMode=cv2.BORDER_REPLICATE
    )
