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
from worker.models.pose import body_unit
from worker.room.seats import head_places
from worker.stages.students.classifier import ABSOLUTE, AHEAD, AWAY, DOWN, HAND, RELATIVE, WRITING, PostureClassifier
from worker.stages.students.extraction import SeatPoses
from worker.stages.students.features import NOSE, SHOULDER_PAIR, sideways

OWN_UPRIGHT, CLASS_UPRIGHT = 0.5, 2.0  # how sharply the first anchors prefer upright moments
ANCHOR_ROUNDS = 2
ANCHOR_WINDOW = 20 * 60_000 // SAMPLE_MS  # people settle in their seats over a lecture
ABSOLUTE_WEIGHT = 0.3  # a student who never looks up has no true anchor, so the picture alone keeps a say
TRUSTED_AFTER_MS = (20_000, 120_000)  # a shorter shot may hold no looking ahead at all
TRUSTED_HEADS_UP = (0.3, 0.55)  # share of the class, by the picture alone, at the anchors' moments
USUAL_ODDS = np.array([0, -0.3, -0.6, -0.9], np.float32)  # without anchors, a near tie goes to the commoner posture
SHARE_PRIOR = 0.03  # of the class, for each posture: keeps a few doubtful readings from deciding a moment

SHOULDERS_TURNED = 0.6  # of the anchor's shoulder width
SHOULDERS_MOVED, HEAD_MOVED = 0.18, 0.3  # body widths
CLEAR_TURN = 0.06  # body widths that the nose has moved between the ears
REGROUPED = (0.22, 0.42)  # share of the class out of their usual places: from fidgeting to sitting in groups
BACKS_TURNED = (0.08, 0.22)
TURNED_AS_ONE, TURNED_TO_EACH_OTHER = (0.5, 0.8), (-0.1, -0.5)  # agreement of neighbours' turns
MIN_GROUP = 4  # students


@dataclass(frozen=True)
class Behaviour:
    postures: np.ndarray  # (moments, seats, postures) probabilities, zero for a student who is not seen
    in_groups: np.ndarray  # (moments,) 0 to 1
    writing: np.ndarray  # (moments,) share of the heads-down students; NaN where too few of their hands show
    anchors: np.ndarray  # (moments, seats, POINTS, 2)


def read_behaviour(poses: SeatPoses, readout: PostureClassifier) -> Behaviour:
    absolute = poses.scores[..., ABSOLUTE]
    weights = _upright_weights(absolute, poses.is_seen)
    trust = _trust_in_anchors(in_class_context(absolute, poses.is_seen), weights)
    absolute = absolute + (1 - trust) * USUAL_ODDS
    for _ in range(ANCHOR_ROUNDS + 1):
        anchors = _anchor(poses.skeletons, weights)
        turn = np.abs(sideways(poses.skeletons) - sideways(anchors))
        relative = poses.scores[..., RELATIVE] - _anchor(poses.scores[..., RELATIVE], weights)
        relative += turn @ readout.turn_weights + readout.relative_bias
        share = trust * (1 - ABSOLUTE_WEIGHT)
        postures = in_class_context(share * relative + (1 - share) * absolute, poses.is_seen)
        weights = (postures[..., AHEAD] ** 2 + 1e-4) * poses.is_seen
    return Behaviour(postures, _in_groups(poses, anchors, postures, trust), _writing(poses, postures), anchors)


def in_class_context(log_odds: np.ndarray, is_seen: np.ndarray) -> np.ndarray:
    """Each student's posture given the others' at that moment (expectation-maximisation of the class's shares).

    Plain averages of uncertain readings drift towards even shares, and so would call every moment mixed.
    """
    likelihood = softmax(log_odds, -1) + np.float32(1e-6)
    seen = is_seen[..., None].astype(np.float32)
    prior = SHARE_PRIOR * seen.sum(1, keepdims=True) + 0.05
    postures = likelihood * seen
    for _ in range(15):
        postures = likelihood * (postures.sum(1, keepdims=True) + prior)
        postures *= seen / postures.sum(-1, keepdims=True)
    return postures


def _upright_weights(absolute: np.ndarray, is_seen: np.ndarray) -> np.ndarray:
    upright = np.clip(absolute[..., AHEAD] - absolute[..., [DOWN, AWAY, HAND]].max(-1), -4, 4)
    whole_class = _class_mean(upright, is_seen)[:, None]
    return np.exp(OWN_UPRIGHT * upright + CLASS_UPRIGHT * (whole_class - whole_class.max())) * is_seen


def _trust_in_anchors(postures: np.ndarray, weights: np.ndarray) -> float:
    heads_up = np.average(postures[..., AHEAD] + postures[..., AWAY], weights=weights)
    return float(ramp(heads_up, TRUSTED_HEADS_UP) * ramp(len(postures) * SAMPLE_MS, TRUSTED_AFTER_MS))


def _anchor(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each seat's weighted mean around each moment, leaning on its overall mean where the weights are thin."""
    weights = (weights / (weights.mean(0) + 1e-30)).reshape(weights.shape + (1,) * (values.ndim - 2)).astype(np.float32)
    weighted = values * weights
    nearby, nearby_weight = (uniform_filter1d(x, ANCHOR_WINDOW, 0, mode="constant") for x in (weighted, weights))
    return (nearby + 0.2 * weighted.mean(0)) / (nearby_weight + 0.2)


def _in_groups(poses: SeatPoses, anchors: np.ndarray, postures: np.ndarray, trust: float) -> np.ndarray:
    """Groups show as students who have left their usual places, or as neighbours who turn opposite ways."""
    moved = poses.skeletons - anchors
    width, usual_width = (-np.diff(x[..., SHOULDER_PAIR, 0])[..., 0] for x in (poses.skeletons, anchors))
    # What all do alike, such as leaning to see past the teacher, is no sign of groups.
    shift = moved - _class_mean(moved, poses.is_seen[..., None, None])[:, None]
    signs = [
        width * np.sign(usual_width) < SHOULDERS_TURNED * np.abs(usual_width),
        np.abs(shift[..., SHOULDER_PAIR, 0].mean(-1)) > SHOULDERS_MOVED,
        np.linalg.norm(shift[..., NOSE, :], axis=-1) > HEAD_MOVED,
    ]
    agreement = _neighbours_agreement(poses, np.tanh(sideways(moved)[..., 0] / CLEAR_TURN) * poses.is_seen)
    regrouped = ramp(_class_mean(np.mean(signs, 0), poses.is_seen), REGROUPED) * (1 - ramp(agreement, TURNED_AS_ONE))
    turned = ramp(_class_mean(postures[..., AWAY], poses.is_seen), (0.3, 0.6))
    in_pairs = turned * ramp(agreement, TURNED_TO_EACH_OTHER)
    without_anchors = turned * ramp(_class_mean(width < 0, poses.is_seen), BACKS_TURNED)
    in_groups = trust * np.maximum(regrouped, in_pairs) + (1 - trust) * without_anchors
    return in_groups * (poses.is_seen.sum(1) >= MIN_GROUP)


def _neighbours_agreement(poses: SeatPoses, turns: np.ndarray) -> np.ndarray:
    """1 when each student turns the way their nearest neighbour does, -1 when they turn opposite ways."""
    heads = head_places(poses.boxes) * [1, 2]  # the next seat in the row, sooner than the one behind
    distance = np.linalg.norm(heads[:, None] - heads, axis=-1) / body_unit(poses.boxes)[:, None]
    np.fill_diagonal(distance, np.inf)
    products = turns * turns[:, distance.argmin(1)]
    return products.sum(1) / (np.abs(products).sum(1) + 1)


def _writing(poses: SeatPoses, postures: np.ndarray) -> np.ndarray:
    down = postures[..., DOWN]
    readable = down * poses.shows_hands
    share = (expit(poses.scores[..., WRITING]) * readable).sum(1) / (readable.sum(1) + 1e-6)
    return np.where(3 * readable.sum(1) > down.sum(1), share, np.nan)


def _class_mean(values: np.ndarray, is_seen: np.ndarray) -> np.ndarray:
    return (values * is_seen).sum(1) / is_seen.sum(1)
