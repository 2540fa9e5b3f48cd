"""The paper's steps before situations: observed, representative (section 2.1) and combined postures (2.2).

The weights of the keypoints and the tolerance of asynchrony are what its section 4 leaves to future work.
"""

from dataclasses import dataclass
from math import ceil

import numpy as np
from scipy.cluster.vq import vq
from scipy.ndimage import uniform_filter1d

from worker.media.shots import SAMPLE_MS
from worker.stages.students.anchoring import Behaviour
from worker.stages.students.clustering import k_means, simplified_silhouette
from worker.stages.students.extraction import SeatPoses
from worker.stages.students.features import EAR_PAIR, FACE, SHOULDER_PAIR

POSTURE_COUNTS = range(2, 9)  # K(i): the numbers of clusters that the paper found meaningful
DISTINCT_DECIMALS = 2  # postures that agree to a hundredth of a body width are one
NO_POSTURE = -1
FIT_MOMENTS = 400  # enough to place eight centres; the other moments join the nearest
# Hands wander within one behaviour and the head does not. In a skeleton's order: face, shoulders, elbows, wrists.
POINT_WEIGHTS = np.array([1] * 5 + [0.6] * 2 + [0.25] * 2 + [0.2] * 2, np.float32)[:, None]
NECK_WEIGHT = POINT_WEIGHTS[SHOULDER_PAIR.start]
HEAD_TURN_WEIGHT = 3  # the face's points move little against the ears, yet say the most
BEHAVIOUR_WEIGHT = 0.6  # so that postures that are named differently lie apart
ASYNCHRONY_MS = 10_000  # students who begin one thing within this time begin it together


@dataclass(frozen=True)
class RepresentativePostures:
    """Of one student."""

    centres: np.ndarray  # (postures, features) the centroids, X_i in the paper
    held: np.ndarray  # (moments,) the number of the one nearest to each observed posture, or NO_POSTURE

    @property
    def is_seen(self) -> np.ndarray:
        return self.held != NO_POSTURE

    def substituted(self) -> np.ndarray:
        """y_i(t) in the paper: each moment's representative posture (moments, features), zero where there is none."""
        return np.where(self.is_seen[:, None], self.centres[self.held], 0)


def observed_postures(poses: SeatPoses, behaviour: Behaviour) -> np.ndarray:
    """x_i(t) in the paper: (moments, seats, features).

    They are comparable between students, because each is measured from their own anchor and in their own size.
    """
    moved = poses.skeletons - behaviour.anchors
    neck = moved[..., SHOULDER_PAIR, :].mean(-2, keepdims=True)
    head_turn = moved[..., FACE, :] - moved[..., EAR_PAIR, :].mean(-2, keepdims=True)
    points = np.concatenate([moved * POINT_WEIGHTS, neck * NECK_WEIGHT, head_turn * HEAD_TURN_WEIGHT], -2)
    coordinates = points.reshape(*points.shape[:2], -1)
    return np.concatenate([coordinates, BEHAVIOUR_WEIGHT * behaviour.postures], -1)


def representative_postures(observed: np.ndarray, is_seen: np.ndarray) -> RepresentativePostures:
    """Equations 1 and 2: clusters one student's postures (moments, features), and finds each one's nearest centroid."""
    seen = observed[is_seen]
    held = np.full(len(observed), NO_POSTURE)
    if not len(seen):
        return RepresentativePostures(np.zeros((1, observed.shape[1]), np.float32), held)
    stride = ceil(len(seen) / FIT_MOMENTS)
    centres = _best_centroids(seen[::stride])
    held[is_seen], _ = vq(seen, centres)
    return RepresentativePostures(centres, held)


def _best_centroids(postures: np.ndarray) -> np.ndarray:
    """Of the number of clusters that parts the postures best. The paper chooses that number by eye."""
    distinct = len(np.unique(postures.round(DISTINCT_DECIMALS), axis=0))
    fits = [k_means(postures, count) for count in POSTURE_COUNTS if count < distinct]
    if not fits:
        return postures.mean(0, keepdims=True)
    return max(fits, key=lambda centroids: simplified_silhouette(postures, centroids))


def combined_postures(students: list[RepresentativePostures]) -> np.ndarray:
    """y(t) in the paper's equation 3: the class's combined representative posture (moments, features).

    The paper joins the students' postures end to end. Their mean needs no value for a missing student, and can be
    compared across camera positions.
    """
    total = sum(student.substituted() for student in students)
    students_seen = np.sum([student.is_seen for student in students], 0)
    return total / students_seen[:, None]


def tolerate_asynchrony(combined: np.ndarray) -> np.ndarray:
    """A moving average of the combined postures (moments, features), since students do not all change at once."""
    return uniform_filter1d(combined, ASYNCHRONY_MS // SAMPLE_MS, 0, mode="nearest")
