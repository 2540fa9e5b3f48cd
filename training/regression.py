"""The logistic regression that the coder and the links share."""

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

BALANCE = 0.25  # an example weighs its class's count to the minus this, so rare classes count for somewhat more
MAX_ITERATIONS = 500


def fit_softmax(
    features: np.ndarray | csr_matrix,
    truth: np.ndarray,
    keys: list[str],
    inverse_penalty: float,
    weights: np.ndarray | float = 1.0,
) -> np.ndarray:
    """Weights (features + 1, keys) with the biases in the last row.

    For each example, `truth` holds one of `keys`, and `weights` how much it counts.
    """
    classes = np.array([keys.index(key) for key in truth])
    importance = weights * (np.bincount(classes) ** -BALANCE)[classes]
    model = LogisticRegression(C=inverse_penalty, max_iter=MAX_ITERATIONS)
    model.fit(features, classes, importance / importance.mean())
    return np.vstack([model.coef_.T, model.intercept_]).astype(np.float32)
