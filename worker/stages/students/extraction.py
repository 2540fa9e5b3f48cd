"""Reads every seat every two seconds, and gathers the readings of a whole recording."""

from dataclasses import dataclass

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
from worker.stages.students.features import POINTS, look_at_seats

GLANCE = (20, 20)  # pixels: a cell is about a quarter of a face wide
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


def gather_poses(rows: np.ndarray, survey: Survey) -> list[SeatPoses]:
    return [
        SeatPoses.from_rows(
            rows[rows["framing"] == framing], np.array(survey.scenery[framing].class_seats), survey.aspect
        )
        for framing in np.unique(rows["framing"])
    ]


class SeatExtractor:
    """An empty or hidden seat leaves no row."""

    def __init__(self, survey: Survey, models: Models) -> None:
        self._seats = [np.reshape(scenery.class_seats, (-1, 4)) for scenery in survey.scenery]
        self._models, self._readout = models, PostureClassifier.load()
        self._rows: list[tuple] = []
        self._glances: dict[tuple[int, int], np.ndarray] = {}  # at each framing's seat when it was last read
        self._readings: dict[tuple[int, int], tuple] = {}

    def add(self, frame: Frame) -> None:
        picture, framing = frame.picture, frame.framing
        if framing is None:
            return
        boxes = self._seats[framing] * np.tile(picture.shape[1::-1], 2)
        if changed := [seat for seat, box in enumerate(boxes) if self._has_changed(picture, box, (framing, seat))]:
            sight = look_at_seats(picture, boxes[changed], self._models)
            readings = zip(sight.skeletons, self._readout.scores(sight.cues), sight.shows_hands, strict=True)
            self._readings.update(zip(((framing, seat) for seat in changed), readings, strict=True))
        for seat in range(len(boxes)):
            skeleton, scores, shows_hands = self._readings[framing, seat]
            if scores[OCCUPIED] > 0:
                self._rows.append((frame.time_ms // SAMPLE_MS, framing, seat, skeleton, scores, shows_hands))

    def finish(self) -> SeatMeasurements:
        return SeatMeasurements(np.array(self._rows, ROW))

    def _has_changed(self, picture: np.ndarray, box: np.ndarray, key: tuple[int, int]) -> bool:
        x0, y0, x1, y1 = np.maximum(kept_area(box), 0).astype(int)
        glance = shrink(cv2.cvtColor(picture[y0 : y1 + 1, x0 : x1 + 1], cv2.COLOR_RGB2GRAY), *GLANCE)
        if key in self._glances and cv2.absdiff(glance, self._glances[key]).max() <= STILL_CHANGE * glance.std():
            return False
        self._glances[key] = glance
        return True
