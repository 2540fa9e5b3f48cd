"""The fitted weights that turn a seat's cues into a few scores. Only the scores are stored, never the cues."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from app.weights import WeightsFile

AHEAD, DOWN, AWAY, HAND = range(4)  # the order of POSTURES
# Columns of the scores, all log odds.
ABSOLUTE = slice(0, 4)  # each posture, from this picture alone
RELATIVE = slice(4, 8)  # each posture, once the student's own looking-ahead scores are subtracted
OCCUPIED, WRITING = 8, 9
SCORES = 10
CUE_LIMIT = 3  # spreads from the mean: one wild cue must not outvote the rest
WEIGHTS = WeightsFile(
    Path(__file__).with_name("classifier.npz"),
    1,
    f"a seat's pose geometry and inner layers, standardised within {CUE_LIMIT}, to {SCORES} scores",
)


@dataclass(frozen=True)
class PostureClassifier:
    """A linear model over standardised cues."""

    mean: np.ndarray  # (cues,)
    spread: np.ndarray  # (cues,)
    weights: np.ndarray  # (cues, SCORES)
    bias: np.ndarray  # (SCORES,)
    turn_weights: np.ndarray  # (3, postures), for the sideways distance from the student's own looking-ahead pose
    relative_bias: np.ndarray  # (postures,)

    @classmethod
    def load(cls) -> "PostureClassifier":
        return cls(**WEIGHTS.load())

    def scores(self, cues: np.ndarray) -> np.ndarray:
        """Log odds (seats, SCORES) from cues (seats, cues)."""
        return standardise(cues, self.mean, self.spread) @ self.weights + self.bias


def standardise(cues: np.ndarray, mean: np.ndarray, spread: np.ndarray) -> np.ndarray:
    return np.clip((cues - mean) / spread, -CUE_LIMIT, CUE_LIMIT)
