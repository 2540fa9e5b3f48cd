"""Where sentences end in text without punctuation, from the words on either side."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix

from app.timeline.sentences import tokens
from app.weights import WeightsFile

HASHED = 2**17
REACH = 3
# Runs of tokens, by their places around the gap: -1 is the last before it.
SPANS = ((-3, -2), (-2, -1), (-1, 0), (0, 1), (1, 2), (2, 3), (-2, 0), (-1, 1), (0, 2), (-3, 0), (0, 3), (0, 0))
WEIGHTS = WeightsFile(Path(__file__).with_name("boundaries.npz"), 1, f"runs of tokens at {SPANS}, hashed into {HASHED}")


def gap_features(words: Sequence[str]) -> csr_matrix:
    """A row for the gap after each word."""
    from sklearn.feature_extraction import FeatureHasher

    split = list(map(tokens, words))
    flat = [*[""] * REACH, *(token for own in split for token in own), *[""] * REACH]
    gaps = REACH + np.cumsum([len(own) for own in split], dtype=int)
    bags = ([f"{first} {' '.join(flat[gap + first : gap + last])}" for first, last in SPANS] for gap in gaps.tolist())
    return FeatureHasher(HASHED, input_type="string").transform(bags)


def ending_odds(words: Sequence[str]) -> np.ndarray:
    """The log odds that a sentence ends after each word."""
    return gap_features(words) @ _weights()


@cache
def _weights() -> np.ndarray:
    return WEIGHTS.load()["weights"].astype(np.float32)
