"""The method of the ACE paper (its section 3.2): five features, and a Gaussian mixture for each action."""

import numpy as np
from sklearn.mixture import GaussianMixture

from worker.models.pose import HEAD, HIPS, SHOULDERS, WRISTS
from worker.room.body import middle, torso_length

COMPONENTS = 3


def five_features(points: np.ndarray, is_sequence: bool = True) -> np.ndarray:
    """In torsos, where the paper has pixels, which spares it the cameras' different distances."""
    face, centroid = middle(points, HEAD), middle(points, [*SHOULDERS, *HIPS])
    hand = points[np.arange(len(points)), np.array(WRISTS)[points[:, WRISTS, 1].argmin(1)]]
    sway = np.abs(np.diff(face[:, 0], prepend=face[0, 0])) * is_sequence
    distances = [sway, np.abs(face - hand)[:, 1], np.linalg.norm(face - hand, axis=1), *np.abs(centroid - hand).T]
    return np.column_stack(distances) / torso_length(points)[:, None]


def cross_validated(features: np.ndarray, truth: np.ndarray, groups: np.ndarray, actions: list[str]) -> np.ndarray:
    """Each group is named by mixtures fitted on the others."""
    named = np.zeros(len(truth), truth.dtype)
    for group in set(groups):
        examples = {action: features[(groups != group) & (truth == action)] for action in actions}
        mixtures = {
            action: GaussianMixture(min(COMPONENTS, 1 + len(rows) // 30), reg_covar=1e-3, random_state=0).fit(rows)
            for action, rows in examples.items()
            if len(rows) > 1
        }
        likelihoods = [mixture.score_samples(features[groups == group]) for mixture in mixtures.values()]
        named[groups == group] = np.array(list(mixtures))[np.argmax(likelihoods, 0)]
    return named
