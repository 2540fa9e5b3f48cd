"""Fits the posture classifier and the search for hands: python -m training.fit_postures DATA"""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
import typer
from sklearn.linear_model import LogisticRegression, Ridge

from app.settings import Settings
from training.augmentation import VARIANTS
from training.fit_hands import fit_hand_search, hand_classes, hand_examples
from training.posture_examples import EMPTY, NO_CLASS, Examples, RoomExamples, read_examples
from training.rooms import LOOKING_UP, POSTURE_OF, READING, TURNING_HEAD, WRITING, load_room
from worker.models.loading import Models
from worker.stages.students import classifier, hand_search
from worker.stages.students.classifier import AHEAD, AWAY, DOWN, HAND, HEAD_POSTURES, PostureClassifier, standardise
from worker.stages.students.features import sideways

FITTED_ROOMS = ("room-a", "room-b", "room-c")  # of DATA/classrooms; any other room there stays unseen

GEOMETRIC_CUES = 34  # these come first, and the networks' inner layers after them
# A cue's gain scales it before the fit, so a lower gain is a stronger penalty on its weight.
INNER_LAYER_GAIN = 0.3  # inner layers can learn a room by heart
SEAT_HEIGHT_CUES = [0, 12]  # these mean nothing without an anchor
# Adults hold their arms, and fill their seats, otherwise than children. Only these cues may say that a head is down.
HEAD_CUES = np.r_[1:7, 13:19, 24:27, 34:354, 530:714]
TURN_GAIN = np.array([3, 14, 10, 6])  # one over the usual spread of each of `turns`
INVERSE_PENALTY = 0.002  # scikit-learn's C
TURN_PENALTY = 1000  # scikit-learn's alpha
BALANCE = 0.8  # rare postures count for more, but not for so much more that a few pupils decide them
MIN_SPREAD = 1e-3  # keeps a constant cue from dividing by zero
MIN_ANCHOR_EXAMPLES = 3  # that look ahead, for their mean to be an anchor
MAX_ITERATIONS = 100


def fit_classifier(rooms: Sequence[RoomExamples]) -> PostureClassifier:
    """A linear model for each of the classifier's scores."""
    examples = Examples.joined([room.examples for room in rooms])
    in_room = np.repeat(np.arange(len(rooms)), [len(room.examples.labels) for room in rooms])
    labels = examples.labels
    postures = np.array([POSTURE_OF.get(label, NO_CLASS) for label in labels])
    mean, spread = examples.cues.mean(0), examples.cues.std(0) + MIN_SPREAD
    cues = standardise(examples.cues, mean, spread)
    gain = np.where(np.arange(len(mean)) < GEOMETRIC_CUES, 1, INNER_LAYER_GAIN).astype(np.float32)
    unanchored_gain = gain.copy()
    unanchored_gain[SEAT_HEIGHT_CUES] = 0

    # Each example is compared with those who look ahead in its picture, and in its seat if the camera is fixed.
    camera = in_room * VARIANTS + examples.variants
    is_fixed = np.array([room.room.is_fixed for room in rooms])[in_room]
    pictures, is_ahead = _numbered(camera, examples.stills), labels == LOOKING_UP
    seats = np.where(is_fixed, _numbered(camera, examples.seats), pictures.max() + len(labels) + pictures)

    turn = _fit_turn(cues, examples, [pictures, seats], gain)
    off_class = np.abs(_from_anchors((cues @ turn)[:, None], pictures, is_ahead))
    away = _fit(off_class, _two_classes(postures == AHEAD, postures == AWAY), in_room, TURN_GAIN[:1])

    turns = np.abs(_from_anchors(np.column_stack([cues @ turn, sideways(examples.skeletons)]), seats, is_ahead))
    changes = np.hstack([_from_anchors(cues, seats, is_ahead), turns], dtype=np.float32)
    head_postures = np.where(is_fixed & (postures != HAND), postures, NO_CLASS)
    anchored, relative_bias = _fit(changes, head_postures, in_room, np.r_[gain, TURN_GAIN])
    relative, turn_weights = np.split(anchored, [len(mean)])

    is_lowered = _two_classes(np.isin(postures, [AHEAD, AWAY]), postures == DOWN)
    columns = [
        _fit(cues, is_lowered, in_room, gain * np.isin(np.arange(len(gain)), HEAD_CUES)),
        (turn[:, None], np.zeros(1)),
        (relative, np.zeros(HEAD_POSTURES)),
        *(_fit(cues, classes, in_room, unanchored_gain) for classes in hand_classes(examples).T),
        _fit(cues, _two_classes(labels == EMPTY, labels != ""), in_room, gain),
        _fit(cues, _two_classes(labels == READING, labels == WRITING), in_room, gain),
    ]
    weights, bias = (np.hstack(parts) for parts in zip(*columns, strict=True))
    arrays = (mean, spread, weights, bias, turn_weights, relative_bias, np.r_[away[0][0], away[1]])
    return PostureClassifier(*(array.astype(np.float32) for array in arrays))


def _fit_turn(cues: np.ndarray, examples: Examples, groupings: list[np.ndarray], gain: np.ndarray) -> np.ndarray:
    """Weights (cues,) that give 1 for a head turned right, and -1 for one turned left, from those that look ahead.

    The labels say only that a head is turned. Its side is taken from the skeleton.
    """
    is_ahead, is_turned = examples.labels == LOOKING_UP, examples.labels == TURNING_HEAD
    rows, targets = [], []
    for groups in groupings:
        side = np.sign(_from_anchors(sideways(examples.skeletons)[:, :1], groups, is_ahead))[:, 0]
        is_used = (is_ahead | is_turned) & np.isfinite(side)
        rows.append(_from_anchors(cues, groups, is_ahead)[is_used] * gain)
        targets.append((side * is_turned)[is_used])
    target = np.concatenate(targets)
    importance = np.where(target == 0, np.mean(target != 0), np.mean(target == 0))
    return Ridge(TURN_PENALTY, fit_intercept=False).fit(np.vstack(rows), target, importance).coef_ * gain


def _numbered(*keys: np.ndarray) -> np.ndarray:
    """One number for each combination of the keys."""
    return np.unique(np.column_stack(keys), axis=0, return_inverse=True)[1]


def _from_anchors(values: np.ndarray, groups: np.ndarray, is_ahead: np.ndarray) -> np.ndarray:
    """(examples, columns) less the mean of those in their group who look ahead; NaN in a group with too few."""
    _, groups = np.unique(groups, return_inverse=True)
    counts = np.bincount(groups, is_ahead)
    totals = np.zeros((len(counts), values.shape[1]), np.float32)
    np.add.at(totals, groups[is_ahead], values[is_ahead])
    anchors = totals / np.where(counts >= MIN_ANCHOR_EXAMPLES, counts, np.nan)[:, None].astype(np.float32)
    return values - anchors[groups]


def _two_classes(is_first: np.ndarray, is_second: np.ndarray) -> np.ndarray:
    return np.select([is_first, is_second], [0, 1], NO_CLASS)


def _fit(cues: np.ndarray, classes: np.ndarray, in_room: np.ndarray, gain: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Weights (cues, classes) and biases of log likelihoods. Two classes give one column, the log odds of the second.

    Classes are balanced within each room, so that the look of a room says nothing of the posture.
    """
    is_used = (classes != NO_CLASS) & np.isfinite(cues[:, 0])
    cues, classes = cues[is_used], classes[is_used]
    kinds = _numbered(in_room[is_used], classes)
    importance = (1 / np.bincount(kinds) ** BALANCE)[kinds]
    model = LogisticRegression(C=INVERSE_PENALTY, max_iter=MAX_ITERATIONS)
    model.fit((cues * gain).astype(np.float32), classes, importance / importance.mean())
    log_prior = np.log(np.bincount(classes, importance))
    log_prior = np.diff(log_prior) if len(log_prior) == 2 else log_prior - log_prior.mean()
    return (model.coef_ * gain).T, model.intercept_ - log_prior


def main(data: Path) -> None:
    models = Models(Settings()).fetch()
    rooms = [read_examples(load_room(data, name), models) for name in FITTED_ROOMS]
    origin = "training.fit_postures", [f"classrooms/{name}" for name in FITTED_ROOMS]
    classifier.WEIGHTS.save(asdict(fit_classifier(rooms)), *origin)
    hands = [hand_examples(room.examples, models) for room in rooms]
    hand_search.WEIGHTS.save(asdict(fit_hand_search(hands)), *origin)


if __name__ == "__main__":
    typer.run(main)
