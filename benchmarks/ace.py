"""The method of the ACE paper (its section 3.2): five features, and a Gaussian mixture for each action."""

import numpy as np
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import LeaveOneGroupOut

from worker.models.pose import HEAD, HIPS, SHOULDERS, WRISTS
from worker.room.body import middle, torso_length

MAX_COMPONENTS = 3
EXAMPLES_PER_COMPONENT = 30  # for each after the first, so that a rare action's mixture can still be fitted
ADDED_VARIANCE = 1e-3  # keeps a component from collapsing on identical poses


def five_features(points: np.ndarray, is_sequence: bool = True) -> np.ndarray:
    """(poses, 5) from (poses, joints, 2). The face's sideways move is 0 unless the poses follow one another.

    They are in torsos, where the paper has pixels, which spares it the cameras' different distances.
    """
    face, centroid = middle(points, HEAD), middle(points, [*SHOULDERS, *HIPS])
    higher_wrist = np.array(WRISTS)[points[:, WRISTS, 1].argmin(1)]
    hand = points[np.arange(len(points)), higher_wrist]
    face_x = face[:, 0]
    face_move = np.abs(np.diff(face_x, prepend=face_x[0])) if is_sequence else np.zeros_like(face_x)
    face_to_hand = face - hand
    distances = [face_move, np.abs(face_to_hand[:, 1]), np.linalg.norm(face_to_hand, axis=1), np.abs(centroid - hand)]
    return np.column_stack(distances) / torso_length(points)[:, None]


def cross_validated(features: np.ndarray, truth: np.ndarray, groups: np.ndarray, actions: list[str]) -> np.ndarray:
    """The likeliest of `actions` for each row, under mixtures fitted on the other groups' rows."""
    found = np.zeros(len(truth), truth.dtype)
    for fitted, tested in LeaveOneGroupOut().split(features, groups=groups):
        examples = {action: features[fitted][truth[fitted] == action] for action in actions}
        mixtures = {action: _fit_mixture(rows) for action, rows in examples.items() if len(rows) > 1}
        likelihoods = [mixture.score_samples(features[tested]) for mixture in mixtures.values()]
        found[tested] = np.array(list(mixtures))[np.argmax(likelihoods, 0)]
    return found


def _fit_mixture(rows: np.ndarray) -> GaussianMixture:
    components = min(MAX_COMPONENTS, 1 + len(rows) // EXAMPLES_PER_COMPONENT)
    return GaussianMixture(components, reg_covar=ADDED_VARIANCE, random_state=0).fit(rows)
