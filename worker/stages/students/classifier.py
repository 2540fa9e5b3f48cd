"""The fitted weights that turn a seat's cues into a few scores. Only the scores are stored, never the cues."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from app.weights import WeightsFile

AHEAD, DOWN, AWAY, HAND = range(4)  # the order of POSTURES
HEAD_POSTURES = 3  # the first three, of which a head is in exactly one
# Columns of the scores. All but TURN are log odds.
LOWERED = 0  # that the head is down, from this picture alone
TURN = 1  # how far it is turned to the picture's right: about 1 between looking ahead and looking away
RELATIVE = slice(2, 5)  # each head posture, once the student's own looking-ahead scores are subtracted
ANY_HAND, HIGH_HAND = 5, 6  # that a hand is up, if only beside the face; and that one is above the head
HANDS = slice(ANY_HAND, HIGH_HAND + 1)
OCCUPIED, WRITING = 7, 8
SCORES = 9
CUE_LIMIT = 3  # spreads from the mean: one wild cue must not outvote the rest
WEIGHTS = WeightsFile(
    Path(__file__).with_name("classifier.npz"),
    2,
    f"a seat's pose geometry and inner layers, standardised within {CUE_LIMIT}, to {SCORES} scores",
)


@dataclass(frozen=True)
class PostureClassifier:
    """A linear model over standardised cues."""

    mean: np.ndarray  # (cues,)
    spread: np.ndarray  # (cues,)
    weights: np.ndarray  # (cues, SCORES)
    bias: np.ndarray  # (SCORES,)
    turn_weights: np.ndarray  # (4, HEAD_POSTURES), for the distances of `turns` from the student's looking-ahead pose
    relative_bias: np.ndarray  # (HEAD_POSTURES,)
    away: np.ndarray  # (2,) the slope and bias of looking away's log odds, by TURN's distance from the class's

    @classmethod
    def load(cls) -> "PostureClassifier":
        return cls(**WEIGHTS.load())

    def scores(self, cues: np.ndarray) -> np.ndarray:
        """(seats, SCORES) from cues (seats, cues)."""
        return standardise(cues, self.mean, self.spread) @ self.weights + self.bias


def standardise(cues: np.ndarray, mean: np.ndarray, spread: np.ndarray) -> np.ndarray:
    return np.clip((cues - mean) / spread, -CUE_LIMIT, CUE_LIMIT)
