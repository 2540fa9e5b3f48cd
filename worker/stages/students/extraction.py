"""Reads every seat every two seconds, and gathers the readings of a whole recording."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from worker.media.frames import shrink
from worker.media.shots import SAMPLE_MS
from worker.models.loading import Models
from worker.models.pose import kept_area
from worker.pipeline.measurements import Measurements, array_of
from worker.pipeline.stage import Frame
from worker.pipeline.survey import Survey
from worker.stages.students.classifier import OCCUPIED, SCORES, PostureClassifier
from worker.stages.students.features import POINTS, extract_seat_features

THUMBNAIL_SIZE = (20, 20)  # pixels: a cell is about a quarter of a face wide
STILL_CHANGE = 0.16  # of the seat's contrast, in any one cell; less is noise, and the last reading still holds
ROW = np.dtype(
    [
        ("sample", np.int32),
        ("framing", np.int16),
        ("seat", np.int16),
        ("skeleton", np.float16, (POINTS, 2)),
        ("scores", np.float16, SCORES),
        ("shows_hands", np.bool_),
    ]
)


@dataclass(frozen=True)
class SeatMeasurements(Measurements):
    KEY, VERSION = "students", 1

    rows: np.ndarray = array_of(ROW)  # one for each occupied seat in each sample


@dataclass(frozen=True)
class SeatPoses:
    """The seats of one framing. Where `is_seen` is false the other arrays hold zeros, which mean nothing."""

    samples: np.ndarray  # (moments,) each one's number in the recording
    boxes: np.ndarray  # (seats, 4) in picture widths
    is_seen: np.ndarray  # (moments, seats)
    skeletons: np.ndarray  # (moments, seats, POINTS, 2)
    scores: np.ndarray  # (moments, seats, SCORES)
    shows_hands: np.ndarray  # (moments, seats)

    @classmethod
    def from_rows(cls, rows: np.ndarray, seats: np.ndarray, aspect: float) -> "SeatPoses":
        """From one framing's ROWs, and its seats (seats, 4) as fractions of the picture."""
        samples, moment = np.unique(rows["sample"], return_inverse=True)

        def table(values: np.ndarray, kind: type) -> np.ndarray:
            filled: np.ndarray = np.zeros((len(samples), len(seats), *values.shape[1:]), kind)
            filled[moment, rows["seat"]] = values
            return filled

        return cls(
            samples,
            seats / [1, aspect, 1, aspect],
            table(np.ones(len(rows)), bool),
            table(rows["skeleton"], np.float32),
            table(rows["scores"], np.float32),
            table(rows["shows_hands"], bool),
        )

    def class_mean(self, values: np.ndarray) -> np.ndarray:
        """The mean (moments, ...) of `values` (moments, seats, ...) over the students who are seen."""
        is_seen = np.expand_dims(self.is_seen, tuple(range(2, values.ndim)))
        return (values * is_seen).sum(1) / is_seen.sum(1)


def gather_poses(rows: np.ndarray, survey: Survey) -> list[SeatPoses]:
    """A recording's ROWs as one table for each framing that has any."""
    tables = []
    for framing in np.unique(rows["framing"]):
        seats = np.array(survey.scenery[framing].class_seats)
        tables.append(SeatPoses.from_rows(rows[rows["framing"] == framing], seats, survey.aspect))
    return tables


class _Reading(NamedTuple):
    """The last fields of a ROW."""

    skeleton: np.ndarray
    scores: np.ndarray
    shows_hands: bool


class SeatExtractor:
    """Takes frames, and gives a ROW for each occupied seat in each. Only seats that have changed are read again."""

    def __init__(self, survey: Survey, models: Models) -> None:
        self._seats = [np.reshape(scenery.class_seats, (-1, 4)) for scenery in survey.scenery]
        self._models, self._classifier = models, PostureClassifier.load()
        self._rows: list[tuple] = []
        # By framing and seat, from when the seat was last read.
        self._thumbnails: dict[tuple[int, int], np.ndarray] = {}
        self._readings: dict[tuple[int, int], _Reading] = {}

    def add(self, frame: Frame) -> None:
        picture, framing = frame.picture, frame.framing
        if framing is None:
            return
        boxes = self._seats[framing] * np.tile(picture.shape[1::-1], 2)
        changed = [seat for seat, box in enumerate(boxes) if self._has_changed(picture, box, (framing, seat))]
        if changed:
            for seat, reading in zip(changed, self._read(picture, boxes[changed]), strict=True):
                self._readings[framing, seat] = reading
        for seat in range(len(boxes)):
            reading = self._readings[framing, seat]
            if reading.scores[OCCUPIED] > 0:
                self._rows.append((frame.time_ms // SAMPLE_MS, framing, seat, *reading))

    def finish(self) -> SeatMeasurements:
        return SeatMeasurements(np.array(self._rows, ROW))

    def _read(self, picture: np.ndarray, boxes: np.ndarray) -> list[_Reading]:
        features = extract_seat_features(picture, boxes, self._models)
        scores = self._classifier.scores(features.cues)
        return [_Reading(*fields) for fields in zip(features.skeletons, scores, features.shows_hands, strict=True)]

    def _has_changed(self, picture: np.ndarray, box: np.ndarray, key: tuple[int, int]) -> bool:
        """Whether a seat looks different from when it was last read. If so, its new look is remembered."""
        x0, y0, x1, y1 = np.maximum(kept_area(box), 0).astype(int)
        grey = cv2.cvtColor(picture[y0 : y1 + 1, x0 : x1 + 1], cv2.COLOR_RGB2GRAY)
        thumbnail, last = shrink(grey, *THUMBNAIL_SIZE), self._thumbnails.get(key)
        if last is not None and cv2.absdiff(thumbnail, last).max() <= STILL_CHANGE * thumbnail.std():
            return False
        self._thumbnails[key] = thumbnail
        return True
