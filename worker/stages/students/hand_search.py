"""A closer look for a raised hand, in the space around a student's head.

The pose model sees little above the head, and takes a chin on a hand for a raised one. A vision transformer tells them
apart, at five times the cost, so it is given only the likeliest few seats.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import logsumexp

from app.weights import WeightsFile
from worker.models.crops import cut_out
from worker.models.dino import COLUMNS, DEPTHS, PATCH, ROWS

PATCH_SIDE = 0.2  # body widths: about a hand
ROWS_ABOVE_HEAD = 6  # of the patches, above the middle of the head
WEIGHTS = WeightsFile(
    Path(__file__).with_name("hand_search.npz"),
    1,
    f"DINOv2 layers {DEPTHS} of {ROWS} by {COLUMNS} patches of {PATCH_SIDE} body widths, to any and to a high hand",
)


@dataclass(frozen=True)
class HandSearch:
    """Scores each patch by its look and its place. The last axis of each array is a hand anywhere, and one held high."""

    weights: np.ndarray  # (CHANNELS, 2)
    places: np.ndarray  # (ROWS, COLUMNS, 2), the same on the left and the right

    @classmethod
    def load(cls) -> "HandSearch":
        return cls(**WEIGHTS.load())

    def by_side(self, patches: np.ndarray) -> np.ndarray:
        """Log odds (students, 2 sides, 2) from features (students, ROWS, COLUMNS, CHANNELS): of the best patches."""
        by_patch = patches @ self.weights + self.places
        return logsumexp(by_patch.reshape(len(patches), ROWS, 2, COLUMNS // 2, 2), (1, 3))


def around_head(picture: np.ndarray, head: np.ndarray, unit: float) -> np.ndarray:
    """ROWS by COLUMNS patches, as RGB bytes. The head's place and the body's width are in pixels."""
    corner = head - PATCH_SIDE * unit * np.array([COLUMNS / 2, ROWS_ABOVE_HEAD])
    size = PATCH_SIDE * unit * np.array([COLUMNS, ROWS])
    [square] = cut_out(picture, np.r_[corner, corner + size], corner, size[1], ROWS * PATCH)
    return np.rint(255 * square[:, : COLUMNS * PATCH]).astype(np.uint8)
