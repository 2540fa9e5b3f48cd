"""Reads the seats of one picture: the pose of each, and a closer look where a hand may be up."""

from typing import NamedTuple

import numpy as np

from worker.models.loading import Models
from worker.models.pose import body_unit
from worker.stages.students.classifier import HANDS, OCCUPIED, PostureClassifier
from worker.stages.students.features import extract_seat_features
from worker.stages.students.hand_search import NO_HAND, HandSearch, around_head


class Reading(NamedTuple):
    """What is kept of one seat in one picture."""

    skeleton: np.ndarray
    scores: np.ndarray
    shows_hands: bool


class SeatReader:
    def __init__(self, models: Models) -> None:
        self._models, self._classifier, self._search = models, PostureClassifier.load(), HandSearch.load()

    def read(self, picture: np.ndarray, boxes: np.ndarray) -> list[Reading]:
        """The seats whose pixel boxes (seats, 4) are given, in an RGB picture."""
        features, units = extract_seat_features(picture, boxes, self._models), body_unit(boxes)

        def look(seats: np.ndarray) -> np.ndarray:
            return self._models.patches.read([around_head(picture, features.heads[i], units[i]) for i in seats])

        scores = self._classifier.scores(features.cues)
        scores[:, HANDS] = self._search.log_odds(hands_by_pose(scores), features.heads, units, look)
        return [Reading(*fields) for fields in zip(features.skeletons, scores, features.shows_hands, strict=True)]


def hands_by_pose(scores: np.ndarray) -> np.ndarray:
    """The classifier's log odds (seats, 2) of each kind of hand. An empty seat has none."""
    return np.where(scores[:, [OCCUPIED]] > 0, scores[:, HANDS], NO_HAND)
