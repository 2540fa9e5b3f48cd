"""What each student does, and so the class: the part that has to hold in a room never seen before.

A camera's angle changes how every posture looks, so each student is compared with their own looking-ahead pose, the
anchor. That pose is taken from the moments when they, and the class around them, sit most upright and face
one way. Which way that is, is found from the recording: the camera's place has no say in it.
"""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.special import expit, log_softmax, softmax

from app.timeline.segmentation import ramp
from worker.media.shots import SAMPLE_MS
from worker.stages.students.class_context import in_class_context
from worker.stages.students.classifier import AHEAD, AWAY, DOWN, LOWERED, RELATIVE, TURN, WRITING, PostureClassifier
from worker.stages.students.extraction import SeatPoses
from worker.stages.students.facing import off_class
from worker.stages.students.features import sideways
from worker.stages.students.group_work import group_work_score
from worker.stages.students.raised_hands import raised_hands

# The first anchors weigh a moment by exp(sharpness * uprightness), of the student and of the class.
STUDENT_SHARPNESS, CLASS_SHARPNESS = 0.5, 2.0
MAX_UPRIGHTNESS = 4  # log odds: one very sure reading must not make the anchor alone
ANCHOR_REFINEMENTS = 2  # times that the anchors are taken again, from the postures that the last ones gave
MIN_ANCHOR_WEIGHT = 1e-4  # so that a student who never looks ahead still has an anchor
ANCHOR_WINDOW = 20 * 60_000 // SAMPLE_MS  # samples: people settle in their seats over a lecture
OVERALL_MEAN_WEIGHT = 0.2  # against 1 for a window with the seat's average weight
UNANCHORED_WEIGHT = 0.3  # a student who never looks up has no true anchor, so the picture alone keeps a say
# Trust in the anchors grows from none to full between each pair.
TRUSTED_AFTER_MS = (20_000, 120_000)  # a shorter shot may hold no looking ahead at all
TRUSTED_HEADS_UP = (0.3, 0.55)  # share of the class, by the picture alone, at the anchors' moments
ANCHORS_TO_LEVEL = 1.2  # in LOWERED: where even the anchors look lowered, as adults do from above, the level rises
PRIOR_LOG_ODDS = np.array([0, 0, -0.15], np.float32)  # a head that is hard to read is too often taken to be turned
CLEAR_PROBABILITY = 0.5  # of a student's likeliest posture, before the class has a say
MAX_DOWN_PER_READABLE = 3  # writing is judged only where over a third of the heads-down students show a hand


@dataclass(frozen=True)
class Behaviour:
    """What the students of one framing do."""

    postures: np.ndarray  # (moments, seats, postures) probabilities, zero for a student who is not seen
    is_clear: np.ndarray  # (moments, seats) whether the student's own reading favours one posture
    in_groups: np.ndarray  # (moments,) 0 to 1
    writing: np.ndarray  # (moments,) share of the heads-down students; NaN where too few of their hands show
    anchors: np.ndarray  # (moments, seats, POINTS, 2) each student's looking-ahead skeleton, in body widths


def read_behaviour(poses: SeatPoses, classifier: PostureClassifier, level_head: float) -> Behaviour:
    """Finds anchors and postures in turn, each from the other, starting with the most upright moments.

    `level_head` is the recording's, as `facing.find_level_head` gives it.
    """
    has_hand_up = raised_hands(poses)
    lowered, turns, turned = poses.scores[..., LOWERED], poses.scores[..., TURN], off_class(poses, level_head)
    unanchored = _unanchored_log_odds(lowered - level_head, turned, classifier)
    weights = _upright_weights(poses, unanchored, has_hand_up)
    trust = _trust_in_anchors(in_class_context(unanchored, poses.is_seen), weights)

    # As far as those moments are trusted, they say better what a level head is, and where each seat faces.
    level_head += trust * max(0, np.average(lowered, weights=weights) + ANCHORS_TO_LEVEL - level_head)
    turned = (1 - trust) * turned + trust * np.abs(turns - _local_mean(turns, weights))
    unanchored = _unanchored_log_odds(lowered - level_head, turned, classifier)

    relative_share = trust * (1 - UNANCHORED_WEIGHT)
    for _ in range(ANCHOR_REFINEMENTS + 1):
        anchors = _local_mean(poses.skeletons, weights)
        relative = _relative_log_odds(poses, anchors, weights, classifier)
        log_odds = relative_share * relative + (1 - relative_share) * unanchored + PRIOR_LOG_ODDS
        heads = in_class_context(log_odds, poses.is_seen)
        postures = np.dstack([heads * ~has_hand_up[..., None], has_hand_up])
        weights = (postures[..., AHEAD] ** 2 + MIN_ANCHOR_WEIGHT) * poses.is_seen
    is_clear = (softmax(log_odds, -1).max(-1) >= CLEAR_PROBABILITY) & poses.is_seen
    in_groups = group_work_score(poses, anchors, postures, trust)
    return Behaviour(postures, is_clear | has_hand_up, in_groups, _writing_share(poses, postures), anchors)


def _unanchored_log_odds(lowered: np.ndarray, turned: np.ndarray, classifier: PostureClassifier) -> np.ndarray:
    """(moments, seats, HEAD_POSTURES), from how far each head is below level, and turned from ahead."""
    slope, bias = classifier.away
    away = slope * turned + bias
    heads_raised = log_softmax(np.stack([np.zeros_like(away), away], -1), -1) + np.log(2)
    return np.stack([heads_raised[..., 0], lowered, heads_raised[..., 1]], -1, dtype=np.float32)


def _relative_log_odds(
    poses: SeatPoses, anchors: np.ndarray, weights: np.ndarray, classifier: PostureClassifier
) -> np.ndarray:
    """(moments, seats, HEAD_POSTURES), from how each student differs from their own anchor."""
    changes = poses.scores - _local_mean(poses.scores, weights)
    turns = np.dstack([changes[..., TURN], sideways(poses.skeletons) - sideways(anchors)])
    return changes[..., RELATIVE] + np.abs(turns) @ classifier.turn_weights + classifier.relative_bias


def _upright_weights(poses: SeatPoses, unanchored: np.ndarray, has_hand_up: np.ndarray) -> np.ndarray:
    """How much each reading (moments, seats) counts towards the first anchors."""
    best_other = unanchored[..., [DOWN, AWAY]].max(-1)
    uprightness = np.clip(unanchored[..., AHEAD] - best_other, -MAX_UPRIGHTNESS, MAX_UPRIGHTNESS) * ~has_hand_up
    of_class = poses.class_mean(uprightness)[:, None]
    return np.exp(STUDENT_SHARPNESS * uprightness + CLASS_SHARPNESS * (of_class - of_class.max())) * poses.is_seen


def _trust_in_anchors(heads: np.ndarray, weights: np.ndarray) -> float:
    """From 0 to 1: whether the moments that `weights` prefers can be taken to show looking ahead."""
    heads_up = np.average(heads[..., AHEAD] + heads[..., AWAY], weights=weights)
    shown_ms = len(heads) * SAMPLE_MS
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
