"""What each student does, and so the class: the part that has to hold in a room never seen before.

A camera's angle changes how every posture looks, so each student is compared with their own looking-ahead pose, the
anchor. That pose is taken from the moments when they, and the class around them, sit most upright.
"""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.special import expit, softmax

from app.timeline.segmentation import ramp
from worker.media.shots import SAMPLE_MS
from worker.stages.students.classifier import ABSOLUTE, AHEAD, AWAY, DOWN, HAND, RELATIVE, WRITING, PostureClassifier
from worker.stages.students.extraction import SeatPoses
from worker.stages.students.features import sideways
from worker.stages.students.group_work import group_work_score

# The first anchors weigh a moment by exp(sharpness * uprightness), of the student and of the class.
STUDENT_SHARPNESS, CLASS_SHARPNESS = 0.5, 2.0
MAX_UPRIGHTNESS = 4  # log odds: one very sure reading must not make the anchor alone
ANCHOR_REFINEMENTS = 2  # times that the anchors are taken again, from the postures that the last ones gave
MIN_ANCHOR_WEIGHT = 1e-4  # so that a student who never looks ahead still has an anchor
ANCHOR_WINDOW = 20 * 60_000 // SAMPLE_MS  # samples: people settle in their seats over a lecture
OVERALL_MEAN_WEIGHT = 0.2  # against 1 for a window with the seat's average weight
ABSOLUTE_WEIGHT = 0.3  # a student who never looks up has no true anchor, so the picture alone keeps a say
# Trust in the anchors grows from none to full between each pair.
TRUSTED_AFTER_MS = (20_000, 120_000)  # a shorter shot may hold no looking ahead at all
TRUSTED_HEADS_UP = (0.3, 0.55)  # share of the class, by the picture alone, at the anchors' moments
PRIOR_LOG_ODDS = np.array([0, -0.3, -0.6, -0.9], np.float32)  # without anchors, a near tie goes to the commoner posture
# Each posture's count starts from these, which keeps a few doubtful readings from deciding a moment.
PRIOR_SHARE, PRIOR_STUDENTS = 0.03, 0.05
EM_ITERATIONS = 15
MAX_DOWN_PER_READABLE = 3  # writing is judged only where over a third of the heads-down students show a hand


@dataclass(frozen=True)
class Behaviour:
    """What the students of one framing do."""

    postures: np.ndarray  # (moments, seats, postures) probabilities, zero for a student who is not seen
    in_groups: np.ndarray  # (moments,) 0 to 1
    writing: np.ndarray  # (moments,) share of the heads-down students; NaN where too few of their hands show
    anchors: np.ndarray  # (moments, seats, POINTS, 2) each student's looking-ahead skeleton, in body widths


def read_behaviour(poses: SeatPoses, classifier: PostureClassifier) -> Behaviour:
    """Finds anchors and postures in turn, each from the other, starting with the most upright moments."""
    absolute = poses.scores[..., ABSOLUTE]
    weights = _upright_weights(poses)
    trust = _trust_in_anchors(in_class_context(absolute, poses.is_seen), weights)
    absolute = absolute + (1 - trust) * PRIOR_LOG_ODDS
    relative_share = trust * (1 - ABSOLUTE_WEIGHT)
    for _ in range(ANCHOR_REFINEMENTS + 1):
        anchors = _local_mean(poses.skeletons, weights)
        relative = _relative_log_odds(poses, anchors, weights, classifier)
        log_odds = relative_share * relative + (1 - relative_share) * absolute
        postures = in_class_context(log_odds, poses.is_seen)
        weights = (postures[..., AHEAD] ** 2 + MIN_ANCHOR_WEIGHT) * poses.is_seen
    in_groups = group_work_score(poses, anchors, postures, trust)
    return Behaviour(postures, in_groups, _writing_share(poses, postures), anchors)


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


def _relative_log_odds(
    poses: SeatPoses, anchors: np.ndarray, weights: np.ndarray, classifier: PostureClassifier
) -> np.ndarray:
    """Log odds (moments, seats, postures) from how each student differs from their own anchor."""
    scores = poses.scores[..., RELATIVE]
    turn = np.abs(sideways(poses.skeletons) - sideways(anchors))
    log_odds = scores - _local_mean(scores, weights)
    log_odds += turn @ classifier.turn_weights + classifier.relative_bias
    return log_odds


def _upright_weights(poses: SeatPoses) -> np.ndarray:
    """How much each reading (moments, seats) counts towards the first anchors."""
    absolute = poses.scores[..., ABSOLUTE]
    best_other = absolute[..., [DOWN, AWAY, HAND]].max(-1)
    uprightness = np.clip(absolute[..., AHEAD] - best_other, -MAX_UPRIGHTNESS, MAX_UPRIGHTNESS)
    of_class = poses.class_mean(uprightness)[:, None]
    return np.exp(STUDENT_SHARPNESS * uprightness + CLASS_SHARPNESS * (of_class - of_class.max())) * poses.is_seen


def _trust_in_anchors(postures: np.ndarray, weights: np.ndarray) -> float:
    """From 0 to 1: whether the moments that `weights` prefers can be taken to show looking ahead."""
    heads_up = np.average(postures[..., AHEAD] + postures[..., AWAY], weights=weights)
    shown_ms = len(postures) * SAMPLE_MS
    return float(ramp(heads_up, TRUSTED_HEADS_UP) * ramp(shown_ms, TRUSTED_AFTER_MS))


def _local_mean(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each seat's weighted mean of `values` (moments, seats, ...) around each moment.

    It leans on the seat's overall mean where the weights (moments, seats) are thin.
    """
    weights = weights / (weights.mean(0) + 1e-30)
    weights = np.expand_dims(weights, tuple(range(2, values.ndim))).astype(np.float32)
    weighted = values * weights
    nearby = uniform_filter1d(weighted, ANCHOR_WINDOW, 0, mode="constant")
    nearby_weight = uniform_filter1d(weights, ANCHOR_WINDOW, 0, mode="constant")
    return (nearby + OVERALL_MEAN_WEIGHT * weighted.mean(0)) / (nearby_weight + OVERALL_MEAN_WEIGHT)


def _writing_share(poses: SeatPoses, postures: np.ndarray) -> np.ndarray:
    """The share (moments,) of the heads-down students who write; NaN where too few of their hands show."""
    down = postures[..., DOWN]
    readable = down * poses.shows_hands
    writing = expit(poses.scores[..., WRITING]) * readable
    share = writing.sum(1) / (readable.sum(1) + 1e-6)
    return np.where(MAX_DOWN_PER_READABLE * readable.sum(1) > down.sum(1), share, np.nan)
