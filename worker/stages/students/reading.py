"""Reads the seats of one picture after another: the pose of each, and a closer look where a hand stays up."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from worker.models.loading import Models
from worker.models.pose import body_unit
from worker.stages.students.classifier import HANDS, PostureClassifier
from worker.stages.students.features import extract_seat_features, head_middles
from worker.stages.students.hand_search import HandSearch, around_head

SeatKey = tuple[int, int]  # a framing, and a seat's number in it
UNKNOWN = np.full(2, np.inf)  # in place of the log odds of a seat that was not read: it rules out no hand


@dataclass
class Reading:
    """One seat, for as long as it looks the same."""

    skeleton: np.ndarray
    scores: np.ndarray  # from the pose alone
    shows_hands: bool
    patches: np.ndarray | None = None  # of the closer look, once it has been taken


@dataclass(frozen=True)
class Moment:
    """The occupied seats of one sample."""

    sample: int
    picture: np.ndarray
    readings: Mapping[SeatKey, Reading]
    boxes: np.ndarray  # (seats, 4) in pixels, in the readings' order


class SeatReader:
    """A hand counts only when two samples in a row show it, so the closer look is spared where one alone may."""

    def __init__(self, models: Models) -> None:
        self._models, self._classifier, self._search = models, PostureClassifier.load(), HandSearch.load()

    def read(self, picture: np.ndarray, boxes: np.ndarray) -> list[Reading]:
        """The seats whose pixel boxes (seats, 4) are given, in an RGB picture."""
        features = extract_seat_features(picture, boxes, self._models)
        scores = self._classifier.scores(features.cues)
        return [Reading(*fields) for fields in zip(features.skeletons, scores, features.shows_hands, strict=True)]

    def scores(self, moment: Moment, *neighbours: Mapping[SeatKey, np.ndarray]) -> dict[SeatKey, np.ndarray]:
        """Each seat's, with hands by the closer look. The `neighbours` are the scores of the samples beside it."""
        readings = moment.readings.values()
        scores = np.array([reading.scores for reading in readings])
        heads = head_middles(np.array([reading.skeleton for reading in readings]), moment.boxes)
        beside = [[each[key][HANDS] if key in each else UNKNOWN for key in moment.readings] for each in neighbours]
        look = partial(self._look, moment, heads)
        units = body_unit(moment.boxes)
        scores[:, HANDS] = self._search.log_odds(scores[:, HANDS], heads, units, look, np.max(beside, 0))
        return dict(zip(moment.readings, scores, strict=True))

    def _look(self, moment: Moment, heads: np.ndarray, seats: np.ndarray) -> np.ndarray:
        readings, units = list(moment.readings.values()), body_unit(moment.boxes)
        if new := [seat for seat in seats if readings[seat].patches is None]:
            crops = [around_head(moment.picture, heads[seat], units[seat]) for seat in new]
            for seat, patches in zip(new, self._models.patches.read(crops), strict=True):
                readings[seat].patches = patches
        return np.array([readings[seat].patches for seat in seats])


class ScoreKeeper:
    """Takes moments in order. Each one's scores are final when the next has shown which of its hands stayed up."""

    def __init__(self, reader: SeatReader) -> None:
        self._reader = reader
        self._waiting: Moment | None = None
        self._before_waiting: Mapping[SeatKey, np.ndarray] = {}

    def advance(self, moment: Moment | None) -> list[tuple[int, SeatKey, Reading, np.ndarray]]:
        """The sample, key, reading and final scores of each seat of the moment before. None ends the series."""
        last, before_last = self._waiting, self._before_waiting
        self._waiting, self._before_waiting, after_last = moment, {}, {}
        if last is None:
            return []
        if moment and moment.sample == last.sample + 1:
            self._before_waiting = {key: reading.scores for key, reading in last.readings.items()}
            after_last = self._reader.scores(moment, self._before_waiting)
        final = self._reader.scores(last, before_last, after_last)
        return [(last.sample, key, reading, final[key]) for key, reading in last.readings.items()]
