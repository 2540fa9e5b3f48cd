"""Fits the search for hands. The labels do not say where a hand is, so each picture's best patch learns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logsumexp, softmax
from sklearn.linear_model import LogisticRegression

from training.posture_examples import NO_CLASS, Examples
from training.rooms import POSTURE_OF, RAISING_HAND
from worker.models.dino import CHANNELS, COLUMNS, ROWS
from worker.models.loading import Models
from worker.stages.students.hand_search import ROWS_ABOVE_HEAD, HandSearch

# Of each room, since the features are slow to work out and large.
MAX_HANDS, LOOK_ALIKES, OTHERS = 1200, 900, 400
LOOK_ALIKE_PENALTY = 0.0002  # scikit-learn's C, of the rough model that picks the look-alikes
READ_AT_ONCE = 64

STEPS, BATCH = 400, 64
HAND_SHARE = 0.3  # of a batch
ROOM_BALANCE = 0.6  # an example is drawn by the count of its kind in its room, to the minus this
WEIGHT_PENALTY, PLACE_PENALTY = 0.1, 0.002
WEIGHT_RATE, PLACE_RATE, BIAS_RATE = 0.007, 0.03, 0.05  # Adam's, which fall to zero over the steps
MOMENTUM, VARIANCE_DECAY = 0.9, 0.99
SIDE_REACH = 3  # patches from the head's middle, at which a hand is e times less likely to be this student's
CHIN_ROW = ROWS_ABOVE_HEAD + 1


@dataclass(frozen=True)
class HandExamples:
    patches: np.ndarray  # (examples, ROWS, COLUMNS, CHANNELS)
    classes: np.ndarray  # (examples, 2) as from `hand_classes`


def hand_classes(examples: Examples) -> np.ndarray:
    """(examples, 2) 1, 0 or NO_CLASS, for a hand anywhere and for one held high, of which a low one says nothing."""
    is_raised, is_known = examples.labels == RAISING_HAND, np.isin(examples.labels, list(POSTURE_OF))
    anywhere = np.where(is_known, is_raised, NO_CLASS)
    return np.column_stack([anywhere, np.where(is_raised & ~examples.is_high, NO_CLASS, anywhere)])


def hand_examples(examples: Examples, models: Models) -> HandExamples:
    """Of one room: raised hands, the poses that look most like them, such as a chin on a hand, and some others."""
    classes, random = hand_classes(examples), np.random.default_rng(0)
    hands, others = (random.permutation(np.flatnonzero(classes[:, 0] == kind)) for kind in (1, 0))
    hands = hands[np.argsort(~examples.is_high[hands], kind="stable")][:MAX_HANDS]
    cues = (examples.cues - examples.cues.mean(0)) / (examples.cues.std(0) + 1e-3)
    known = np.r_[hands, others]
    rough = LogisticRegression(C=LOOK_ALIKE_PENALTY, class_weight="balanced").fit(cues[known], classes[known, 0])
    look_alikes = others[OTHERS:][np.argsort(-rough.decision_function(cues[others[OTHERS:]]))[:LOOK_ALIKES]]
    rows = np.r_[hands, look_alikes, others[:OTHERS]]
    parts = np.array_split(rows, len(rows) // READ_AT_ONCE + 1)
    patches = models.map(lambda part: examples.patches(part, models).astype(np.float16), parts)
    return HandExamples(np.concatenate(patches), classes[rows])


def fit_hand_search(rooms: Sequence[HandExamples]) -> HandSearch:
    patches = np.concatenate([room.patches for room in rooms])
    weights, places = zip(*(_fit_kind(patches, _chances(rooms, kind)) for kind in range(2)), strict=True)
    return HandSearch(np.stack(weights, -1).astype(np.float32), np.stack(places, -1).astype(np.float32))


def _chances(rooms: Sequence[HandExamples], kind: int) -> np.ndarray:
    """(2, examples) of each being drawn as an example without a hand, and as one with."""
    by_room = [room.classes[:, kind] == np.arange(2)[:, None] for room in rooms]
    chances = np.hstack([is_of / np.maximum(is_of.sum(1, keepdims=True), 1) ** ROOM_BALANCE for is_of in by_room])
    return chances / chances.sum(1, keepdims=True)


def _fit_kind(patches: np.ndarray, chances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Weights (CHANNELS,) and places (ROWS, COLUMNS), by Adam on the soft maximum over each picture's patches."""
    random = np.random.default_rng(0)
    some = patches[random.choice(len(patches), 4 * BATCH)].reshape(-1, CHANNELS).astype(np.float32)
    mean, spread = some.mean(0), some.std(0) + 1e-3
    rows, columns = np.indices((ROWS, COLUMNS))
    usual_places = -(((columns - (COLUMNS - 1) / 2) / SIDE_REACH) ** 2) - np.maximum(rows - CHIN_ROW, 0)
    truth = np.arange(BATCH) < HAND_SHARE * BATCH

    weights, places, bias = _Adam(CHANNELS, WEIGHT_RATE), _Adam((ROWS, COLUMNS), PLACE_RATE), _Adam(1, BIAS_RATE)
    bias.values -= logsumexp(usual_places)
    for step in range(STEPS):
        drawn = [random.choice(len(patches), np.sum(truth == kind), p=chances[kind]) for kind in (1, 0)]
        batch = patches[np.concatenate(drawn)].astype(np.float32)
        on_features = weights.values / spread
        by_patch = batch @ on_features - mean @ on_features + usual_places + places.values + bias.values
        errors = (expit(logsumexp(by_patch, (1, 2))) - truth) / BATCH
        blame = (errors[:, None, None] * softmax(by_patch, (1, 2))).astype(np.float32)
        by_place = blame.sum(0)
        weights.descend((np.tensordot(blame, batch, 3) - blame.sum() * mean) / spread, WEIGHT_PENALTY, step)
        places.descend((by_place + by_place[:, ::-1]) / 2, PLACE_PENALTY, step)
        bias.descend(blame.sum(), 0, step)
    on_features = weights.values / spread
    log_prior = np.log(HAND_SHARE / (1 - HAND_SHARE))
    return on_features, usual_places + places.values + bias.values - mean @ on_features - log_prior


class _Adam:
    """Values that start at zero, and the state of their descent."""

    def __init__(self, shape: int | tuple[int, int], rate: float) -> None:
        self.values, self._velocity, self._variance = (np.zeros(shape, np.float32) for _ in range(3))
        self._rate = rate

    def descend(self, gradient: np.ndarray, penalty: float, step: int) -> None:
        gradient = gradient + 2 * penalty * self.values
        self._velocity += (1 - MOMENTUM) * (gradient - self._velocity)
        self._variance += (1 - VARIANCE_DECAY) * (gradient**2 - self._variance)
        velocity = self._velocity / (1 - MOMENTUM ** (step + 1))
        variance = self._variance / (1 - VARIANCE_DECAY ** (step + 1))
        self.values -= self._rate * (1 - step / STEPS) * velocity / (np.sqrt(variance) + 1e-8)
