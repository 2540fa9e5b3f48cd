"""Runs the students' stage on a room's stills, with any weights."""

from functools import partial
from typing import NamedTuple

import numpy as np

from training.augmentation import AS_FILMED
from training.posture_examples import NO_SEAT, RoomExamples
from training.rooms import HOLD_SECONDS, read_picture
from worker.media.shots import SAMPLE_MS
from worker.media.source import Media, MediaFile
from worker.models.loading import Models
from worker.models.pose import body_unit
from worker.pipeline.stage import Inputs, Output
from worker.pipeline.survey import RoomLayout, Survey
from worker.stages.students import label_students
from worker.stages.students.classifier import HANDS, OCCUPIED, PostureClassifier
from worker.stages.students.extraction import NOBODY, ROW, SeatMeasurements
from worker.stages.students.features import head_middles
from worker.stages.students.hand_search import NO_HAND, HandSearch

MOVING_HOLD_SECONDS = 12  # each still of a moving camera is a shot of its own, and so has to make a scene


class Weights(NamedTuple):
    classifier: PostureClassifier
    search: HandSearch


class RoomReadings:
    """What measuring would store for each seat of each still, empty ones included."""

    def __init__(self, examples: RoomExamples, weights: Weights, models: Models) -> None:
        self.room, self.seats = examples.room, examples.seats
        self._examples, self._weights, self._models = examples.examples, weights, models
        height, width = read_picture(self.room.stills[0].path).shape[:2]
        self._aspect = width / height
        self.rows = models.map(self._read, range(len(self.seats)))

    def label(self, stills: np.ndarray) -> tuple[Output, np.ndarray]:
        """The stage's output for a film of some stills, and the time of the middle of each."""
        hold = 1000 * (HOLD_SECONDS if self.room.is_fixed else MOVING_HOLD_SECONDS) // SAMPLE_MS
        samples = []
        for sample in range(hold * len(stills)):
            still = stills[sample // hold]
            rows = self.rows[still][self.rows[still]["scores"][:, OCCUPIED] > 0]
            rows["sample"], rows["framing"] = sample, 0 if self.room.is_fixed else still
            samples.append(rows)
        duration_ms = len(samples) * SAMPLE_MS
        scenery = [RoomLayout([tuple(box) for box in seats]) for seats in self.seats]
        survey = Survey(Media((MediaFile(0, 0, duration_ms, 0, None),), ()), "students", self._aspect, scenery=scenery)
        values = {Survey: survey, SeatMeasurements: SeatMeasurements(np.concatenate(samples), NOBODY)}
        middles_ms = (hold * np.arange(len(stills)) + hold // 2) * SAMPLE_MS
        return label_students(Inputs(duration_ms, values), self._weights.classifier), middles_ms

    def _read(self, still: int) -> np.ndarray:
        examples = self._examples
        own = np.flatnonzero(
            (examples.stills == still) & (examples.variants == AS_FILMED) & (examples.seats != NO_SEAT)
        )
        boxes = self.seats[still] * [self._aspect, 1, self._aspect, 1]
        skeletons, units = examples.skeletons[own], body_unit(boxes)
        heads = head_middles(skeletons, boxes)
        scores = self._weights.classifier.scores(examples.cues[own])
        by_pose = np.where(scores[:, [OCCUPIED]] > 0, scores[:, HANDS], NO_HAND)
        scores[:, HANDS] = self._weights.search.log_odds(by_pose, heads, units, partial(self._look, own))

        rows = np.zeros(len(own), ROW)
        rows["seat"], rows["skeleton"], rows["scores"] = examples.seats[own], skeletons, scores
        rows["shows_hands"] = examples.shows_hands[own]
        return rows

    def _look(self, own: np.ndarray, seats: np.ndarray) -> np.ndarray:
        return self._examples.patches(own[seats], self._models)
