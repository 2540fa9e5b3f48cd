"""Fits the shipped posture weights: python -m training.fit_postures DATA"""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
import typer
from sklearn.linear_model import LogisticRegression

from benchmarks.pipeline import load_models
from training.examples import EMPTY, Examples, read_examples
from training.rooms import POSTURE_OF, load_rooms
from worker.stages.students.classifier import WEIGHTS, PostureClassifier, standardise
from worker.stages.students.features import sideways

GEOMETRIC_CUES = 30
# The networks' inner layers can learn a room by heart, so their weights are held back harder than geometry's.
INNER_LAYER_GAIN = 0.3
UNANCHORED_GAIN = 0.04  # harder still where no anchor takes the room and the person out of them
SEAT_HEIGHT_CUES = [0, 10]  # these mean nothing without an anchor
REGULARISATION = 0.002
TURN_GAIN = np.array([14, 10, 6])  # one over the usual spread of each sideways measure
BALANCE = 0.8  # rare postures count for more, but not for so much more that a few pupils decide them


def fit_readout(rooms: Sequence[Examples]) -> PostureClassifier:
    raw = np.concatenate([room.cues.reshape(-1, room.cues.shape[-1]) for room in rooms])
    labels = np.concatenate([np.broadcast_to(room.labels, room.cues.shape[:3]).ravel() for room in rooms])
    mean, spread = raw.mean(0), raw.std(0) + 1e-3
    cues = standardise(raw, mean, spread)
    gain = np.where(np.arange(len(mean)) < GEOMETRIC_CUES, 1, INNER_LAYER_GAIN).astype(np.float32)
    postures = np.array([POSTURE_OF.get(label, -1) for label in labels])

    from_anchors = np.concatenate([_from_anchors(room, standardise(room.cues, mean, spread)) for room in rooms])
    has_anchor = np.isfinite(from_anchors[:, 0])
    relative, relative_bias = _fit(from_anchors, np.where(has_anchor, postures, -1), np.r_[gain, TURN_GAIN])
    unanchored_gain = np.where(gain == 1, 1, UNANCHORED_GAIN).astype(np.float32)
    unanchored_gain[SEAT_HEIGHT_CUES] = 0
    absolute, absolute_bias = _fit(cues, postures, unanchored_gain)
    occupied, occupied_bias = _fit(cues, np.select([labels == EMPTY, labels != ""], [0, 1], -1), gain)
    writing, writing_bias = _fit(cues, np.select([labels == "read", labels == "write"], [0, 1], -1), gain)
    weights = np.hstack([absolute, relative[: len(mean)], occupied, writing])
    bias = np.r_[absolute_bias, np.zeros(4), occupied_bias, writing_bias]
    arrays = (mean, spread, weights, bias, relative[len(mean) :], relative_bias)
    return PostureClassifier(*(array.astype(np.float32) for array in arrays))


def _from_anchors(room: Examples, cues: np.ndarray) -> np.ndarray:
    """Cues and turns measured from each seat's labelled looking-ahead stills; NaN for a seat with too few."""
    is_ahead = room.labels == "lookup"
    weights = (is_ahead / np.where(is_ahead.sum(0) >= 3, is_ahead.sum(0), np.nan))[..., None].astype(np.float32)
    moved, turned = (values - (values * weights).sum(1, keepdims=True) for values in (cues, sideways(room.skeletons)))
    return np.concatenate([moved, np.abs(turned)], -1, dtype=np.float32).reshape(-1, cues.shape[-1] + 3)


def _fit(cues: np.ndarray, classes: np.ndarray, gain: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Weights and biases of log likelihoods: how common a class was in these rooms is taken out. -1 is no class."""
    cues, classes = cues[classes >= 0], classes[classes >= 0]
    counts = np.bincount(classes)
    weights = (1 / counts**BALANCE)[classes]
    model = LogisticRegression(C=REGULARISATION, max_iter=300).fit(cues * gain, classes, weights / weights.mean())
    prior = (1 - BALANCE) * np.log(counts)
    return (model.coef_ * gain).T, model.intercept_ - (np.diff(prior) if len(counts) == 2 else prior)


def read_rooms(data: Path) -> list[Examples]:
    models = load_models()
    return [read_examples(room, models) for room in load_rooms(data)]


def main(data: Path) -> None:
    np.savez_compressed(WEIGHTS, **asdict(fit_readout(read_rooms(data))))


if __name__ == "__main__":
    typer.run(main)
