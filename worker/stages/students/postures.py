"""The paper's steps before situations: representative postures (its section 2.1), and their combination (2.2)."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.vq import kmeans, kmeans2, vq
from scipy.ndimage import uniform_filter1d

from worker.media.shots import SAMPLE_MS
from worker.stages.students.anchoring import Behaviour
from worker.stages.students.extraction import SeatPoses
from worker.stages.students.features import EAR_PAIR, FACE, POINTS, SHOULDER_PAIR

POSTURE_COUNTS = range(2, 9)
RESTARTS = 4
FIT_MOMENTS = 400  # enough to place eight centres; the other moments join the nearest
# Hands wander within one behaviour and the head does not. In a skeleton's order: face, shoulders, elbows, wrists.
POINT_WEIGHTS = np.array([1] * 5 + [0.6] * 2 + [0.25] * 2 + [0.2] * 2, np.float32)[:, None]
HEAD_TURN_WEIGHT = 3  # the face's points move little against the ears, yet say the most
BEHAVIOUR_WEIGHT = 0.6  # so that postures that are named differently lie apart
ASYNCHRONY_MS = 10_000  # students who begin one thing within this time begin it together


@dataclass(frozen=True)
class StudentPostures:
    centres: np.ndarray  # (postures, features)
    held: np.ndarray  # (moments,) the posture nearest to each observed one, or -1 where there is none


def normalised_keypoints(poses: SeatPoses, behaviour: Behaviour) -> np.ndarray:
    """(moments, seats, features), comparable between students: each is measured from their own anchor and size."""
    moved = poses.skeletons - behaviour.anchors
    turned = moved[..., FACE, :] - moved[..., EAR_PAIR, :].mean(-2, keepdims=True)
    neck = moved[..., SHOULDER_PAIR, :].mean(-2, keepdims=True)
    points = np.concatenate([moved * POINT_WEIGHTS, neck * POINT_WEIGHTS[POINTS // 2], turned * HEAD_TURN_WEIGHT], -2)
    return np.concatenate([points.reshape(*points.shape[:2], -1), BEHAVIOUR_WEIGHT * behaviour.postures], -1)


def representative_postures(observed: np.ndarray, is_seen: np.ndarray) -> StudentPostures:
    """Cluster one student's postures (moments, features), taking the number that separates them best."""
    seen = observed[is_seen]
    held = np.full(len(observed), -1)
    if not len(seen):
        return StudentPostures(np.zeros((1, observed.shape[1]), np.float32), held)
    sample = seen[:: -(-len(seen) // FIT_MOMENTS)]
    distinct = len(np.unique(sample.round(2), axis=0))
    fits = [k_means(sample, count) for count in POSTURE_COUNTS if count < distinct]
    centres = max(fits, key=lambda fit: separation(sample, fit), default=sample.mean(0, keepdims=True))
    held[is_seen] = vq(seen, centres)[0]
    return StudentPostures(centres, held)


def k_means(points: np.ndarray, count: int) -> np.ndarray:
    """The centres. SciPy's `kmeans2` has the better start, and its `kmeans` goes on until nothing moves."""
    fits = (kmeans(points, kmeans2(points, count, 1, minit="++", rng=seed)[0]) for seed in range(RESTARTS))
    return min(fits, key=lambda fit: fit[1])[0]


def separation(points: np.ndarray, centres: np.ndarray) -> float:
    """The simplified silhouette: 0 where points lie midway between two centres, 1 where they lie on one."""
    distances = np.sort(np.linalg.norm(points[:, None] - centres, axis=-1), 1)
    return float(np.mean(1 - distances[:, 0] / (distances[:, 1] + 1e-9)))


def combine(students: list[StudentPostures]) -> np.ndarray:
    """The class's combined posture (moments, features).

    The paper joins the students' postures end to end. Their mean needs no value for a missing student, and can be
    compared across camera positions.
    """
    total = sum(student.centres[student.held] * (student.held >= 0)[:, None] for student in students)
    return total / np.sum([student.held >= 0 for student in students], 0)[:, None]


def tolerate_asynchrony(combined: np.ndarray) -> np.ndarray:
    return uniform_filter1d(combined, ASYNCHRONY_MS // SAMPLE_MS, 0, mode="nearest")
