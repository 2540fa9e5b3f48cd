"""Fits the posture classifier: python -m training.fit_postures DATA"""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
import typer
from sklearn.linear_model import LogisticRegression

from app.settings import Settings
from app.timeline.labels import POSTURES
from training.posture_examples import EMPTY, RoomExamples, read_examples
from training.rooms import LOOKING_UP, POSTURE_OF, READING, WRITING, load_room
from worker.models.loading import Models
from worker.stages.students.classifier import WEIGHTS, PostureClassifier, standardise
from worker.stages.students.features import sideways

FITTED_ROOMS = ("room-a", "room-b")  # of DATA/classrooms; any other room there stays unseen

GEOMETRIC_CUES = 30  # these come first, and the networks' inner layers after them
# A cue's gain scales it before the fit, so a lower gain is a stronger penalty on its weight.
INNER_LAYER_GAIN = 0.3  # inner layers can learn a room by heart
UNANCHORED_GAIN = 0.04  # all the more where no anchor takes the room and the person out of them
SEAT_HEIGHT_CUES = [0, 10]  # these mean nothing without an anchor
TURN_GAIN = np.array([14, 10, 6])  # one over the usual spread of each sideways measure
INVERSE_PENALTY = 0.002  # scikit-learn's C, chosen on the fitted rooms
BALANCE = 0.8  # rare postures count for more, but not for so much more that a few pupils decide them
MIN_SPREAD = 1e-3  # keeps a constant cue from dividing by zero
MIN_ANCHOR_STILLS = 3  # in which a pupil looks ahead, for their mean to be the seat's anchor
MAX_ITERATIONS = 300
NO_CLASS = -1  # of an example that a fit leaves out


def fit_classifier(rooms: Sequence[RoomExamples]) -> PostureClassifier:
    """Four logistic regressions: posture from one picture, posture from the seat's anchor, occupancy and writing."""
    raw = np.concatenate([room.cues.reshape(-1, room.cues.shape[-1]) for room in rooms])
    labels = np.concatenate([np.broadcast_to(room.labels, room.cues.shape[:3]).ravel() for room in rooms])
    postures = np.array([POSTURE_OF.get(label, NO_CLASS) for label in labels])
    mean, spread = raw.mean(0), raw.std(0) + MIN_SPREAD
    cues = standardise(raw, mean, spread)

    is_geometric = np.arange(len(mean)) < GEOMETRIC_CUES
    gain = np.where(is_geometric, 1, INNER_LAYER_GAIN).astype(np.float32)
    unanchored_gain = np.where(is_geometric, 1, UNANCHORED_GAIN).astype(np.float32)
    unanchored_gain[SEAT_HEIGHT_CUES] = 0
    absolute, absolute_bias = _fit(cues, postures, unanchored_gain)

    from_anchors = np.concatenate([_from_anchors(room, standardise(room.cues, mean, spread)) for room in rooms])
    anchored_postures = np.where(np.isfinite(from_anchors[:, 0]), postures, NO_CLASS)
    anchored, relative_bias = _fit(from_anchors, anchored_postures, np.r_[gain, TURN_GAIN])
    relative, turn_weights = np.split(anchored, [len(mean)])

    occupied, occupied_bias = _fit(cues, np.select([labels == EMPTY, labels != ""], [0, 1], NO_CLASS), gain)
    writing, writing_bias = _fit(cues, np.select([labels == READING, labels == WRITING], [0, 1], NO_CLASS), gain)

    weights = np.hstack([absolute, relative, occupied, writing])
    bias = np.r_[absolute_bias, np.zeros(len(POSTURES)), occupied_bias, writing_bias]
    arrays = (mean, spread, weights, bias, turn_weights, relative_bias)
    return PostureClassifier(*(array.astype(np.float32) for array in arrays))


def _from_anchors(room: RoomExamples, cues: np.ndarray) -> np.ndarray:
    """(examples, cues + turns), measured from each seat's mean while looking ahead; NaN for a seat without one."""
    is_ahead = room.labels == LOOKING_UP
    stills_ahead = is_ahead.sum(0)
    divisors = np.where(stills_ahead >= MIN_ANCHOR_STILLS, stills_ahead, np.nan)
    shares = (is_ahead / divisors)[..., None].astype(np.float32)

    def from_anchor(values: np.ndarray) -> np.ndarray:
        return values - (values * shares).sum(1, keepdims=True)

    turns = np.abs(from_anchor(sideways(room.skeletons)))
    features = np.concatenate([from_anchor(cues), turns], -1, dtype=np.float32)
    return features.reshape(-1, features.shape[-1])


def _fit(cues: np.ndarray, classes: np.ndarray, gain: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Weights (cues, classes) and biases of log likelihoods: how common a class was in these rooms is taken out.

    Two classes give one column, the log odds of the second.
    """
    has_class = classes != NO_CLASS
    cues, classes = cues[has_class], classes[has_class]
    counts = np.bincount(classes)
    importance = (1 / counts**BALANCE)[classes]
    model = LogisticRegression(C=INVERSE_PENALTY, max_iter=MAX_ITERATIONS)
    model.fit(cues * gain, classes, importance / importance.mean())
    log_prior = (1 - BALANCE) * np.log(counts)
    if len(counts) == 2:
        log_prior = np.diff(log_prior)
    return (model.coef_ * gain).T, model.intercept_ - log_prior


def main(data: Path) -> None:
    rooms = [load_room(data, name) for name in FITTED_ROOMS]
    models = Models(Settings()).fetch()
    classifier = fit_classifier([read_examples(room, models) for room in rooms])
    WEIGHTS.save(asdict(classifier), "training.fit_postures", [f"classrooms/{name}" for name in FITTED_ROOMS])


if __name__ == "__main__":
    typer.run(main)
