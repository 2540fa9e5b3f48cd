"""Weighs each student's reading against those of the rest of the class."""

import numpy as np
from scipy.special import softmax

# Each posture's count starts from these, which keeps a few doubtful readings from deciding a moment.
PRIOR_SHARE, PRIOR_STUDENTS = 0.03, 0.05
EM_ITERATIONS = 15


def in_class_context(log_odds: np.ndarray, is_seen: np.ndarray) -> np.ndarray:
    """Probabilities (moments, seats, postures) of each student's posture, given the others' at that moment.

    This is expectation-maximisation of the class's shares. Plain averages of uncertain readings drift towards even
    shares, and so would call every moment mixed.
    """
    likelihood = softmax(log_odds, -1) + np.float32(1e-6)
    seen = is_seen[..., None].astype(np.float32)
    prior_counts = PRIOR_SHARE * seen.sum(1, keepdims=True) + PRIOR_STUDENTS
    postures = likelihood * seen
    for _ in range(EM_ITERATIONS):
        counts = postures.sum(1, keepdims=True) + prior_counts
        postures = likelihood * counts
        postures *= seen / postures.sum(-1, keepdims=True)
    return postures
