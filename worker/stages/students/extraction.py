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
from worker.room.seats import is_hidden
from worker.room.views import MIN_CLASS
from worker.stages.students.classifier import OCCUPIED, SCORES
from worker.stages.students.features import POINTS
from worker.stages.students.locating import UNSEATED, Located, SeatLocator, UnseatedLocator
from worker.stages.students.reading import Moment, Reading, ScoreKeeper, SeatKey, SeatReader

THUMBNAIL_SIZE = (20, 20)  # pixels: a cell is about a quarter of a face wide
STILL_CHANGE = 0.16  # of the seat's contrast, in any one cell; less is noise, and the last reading still holds
MIN_OCCUPIED_SHARE = 0.3  # of the followed seats in a picture; below it, the picture is searched for people
FAINT_SEAT = 0.5  # of the usual seat's mean log odds of being occupied
SIGHTED = np.dtype([("sample", np.int32), ("box", np.float32, 4)])  # the box in fractions of the picture
NOBODY = np.zeros(0, SIGHTED)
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
    KEY, VERSION = "students", 2

    rows: np.ndarray = array_of(ROW)  # one for each occupied seat in each sample
    # The people found without seats, in the order of their seat numbers. An UNSEATED row is of the latest found.
    sighted: np.ndarray = array_of(SIGHTED, may_lack=True)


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


def gather_poses(rows: np.ndarray, survey: Survey, sighted: np.ndarray = NOBODY) -> list[SeatPoses]:
    """A recording's ROWs as one table for each framing or vantage that has any, and one for each sighting."""
    tables = []
    for framing in np.unique(rows["framing"][rows["framing"] != UNSEATED]):
        layout, own_rows = survey.scenery[framing], rows[rows["framing"] == framing]
        own_rows = without_faint_seats(own_rows) if layout.landmarks else own_rows
        tables.append(SeatPoses.from_rows(own_rows, _fitted_into_picture(np.array(layout.class_seats)), survey.aspect))
    unseated, starts = rows[rows["framing"] == UNSEATED], np.unique(sighted["sample"])
    of_sightings = np.split(unseated, np.searchsorted(unseated["sample"], starts))[1:]
    for start, sighting_rows in zip(starts, of_sightings, strict=True):
        if len(sighting_rows):
            boxes = sighted["box"][sighted["sample"] == start].astype(float)
            tables.append(SeatPoses.from_rows(sighting_rows, boxes, survey.aspect))
    return tables


def without_faint_seats(rows: np.ndarray) -> np.ndarray:
    """One vantage's ROWs, less the seats that never clearly hold anyone. Close-ups find those in a mirror."""
    _, seat, readings = np.unique(rows["seat"], return_inverse=True, return_counts=True)
    clarity = np.bincount(seat, rows["scores"][:, OCCUPIED]) / readings
    return rows[clarity[seat] >= FAINT_SEAT * np.median(clarity[seat])]


def _fitted_into_picture(seats: np.ndarray) -> np.ndarray:
    """A vantage's seats may lie beyond its first picture, and the class is drawn whole."""
    low, high = np.minimum(seats[:, :2].min(0), 0), np.maximum(seats[:, 2:].max(0), 1)
    return (seats - np.tile((low + high) / 2, 2)) / (high - low).max() + 0.5


class SeatExtractor:
    """Takes frames, and gives a ROW for each occupied seat in each. Only seats that have changed are read again."""

    def __init__(self, survey: Survey, models: Models) -> None:
        self._seated, self._unseated = SeatLocator(survey), UnseatedLocator(survey, models)
        self._followed = {number for number, layout in enumerate(survey.scenery) if layout.landmarks}
        self._blanks = survey.excluded
        self._reader = SeatReader(models)
        self._keeper = ScoreKeeper(self._reader)
        self._rows: list[tuple] = []
        # From when each seat was last read.
        self._thumbnails: dict[SeatKey, np.ndarray] = {}
        self._readings: dict[SeatKey, Reading] = {}

    def add(self, frame: Frame) -> None:
        located = self._seated.locate(frame)
        moment = self._read(frame, located) if located else None
        is_lost = located is None or (located.framing in self._followed and _has_lost_seats(located, moment))
        if is_lost and (unseated := self._unseated.locate(frame)):
            moment = self._read(frame, unseated)
        self._advance(moment)

    def finish(self) -> SeatMeasurements:
        self._advance(None)
        sighted = [(time_ms // SAMPLE_MS, box) for time_ms, boxes in self._unseated.sightings for box in boxes]
        return SeatMeasurements(np.array(self._rows, ROW), np.array(sighted, SIGHTED))

    def _advance(self, moment: Moment | None) -> None:
        for sample, key, reading, scores in self._keeper.advance(moment):
            self._rows.append((sample, *key, reading.skeleton, scores, reading.shows_hands))

    def _read(self, frame: Frame, located: Located) -> Moment | None:
        """None where no seat is occupied."""
        is_shown = ~is_hidden(located.boxes, self._blanks)
        picture, keys = frame.picture, [(located.framing, seat) for seat in located.seats[is_shown].tolist()]
        boxes = located.boxes[is_shown] * np.tile(picture.shape[1::-1], 2)
        changed = [index for index, key in enumerate(keys) if self._has_changed(picture, boxes[index], key)]
        if changed:
            for index, reading in zip(changed, self._reader.read(picture, boxes[changed]), strict=True):
                self._readings[keys[index]] = reading
        occupied = [index for index, key in enumerate(keys) if self._readings[key].scores[OCCUPIED] > 0]
        readings = {keys[index]: self._readings[keys[index]] for index in occupied}
        return Moment(frame.time_ms // SAMPLE_MS, picture, readings, boxes[occupied]) if occupied else None

    def _has_changed(self, picture: np.ndarray, box: np.ndarray, key: SeatKey) -> bool:
        """Whether a seat looks different from when it was last read. If so, its new look is remembered."""
        x0, y0, x1, y1 = np.maximum(kept_area(box), 0).astype(int)
        grey = cv2.cvtColor(picture[y0 : y1 + 1, x0 : x1 + 1], cv2.COLOR_RGB2GRAY)
        thumbnail, last = shrink(grey, *THUMBNAIL_SIZE), self._thumbnails.get(key)
        if last is not None and cv2.absdiff(thumbnail, last).max() <= STILL_CHANGE * thumbnail.std():
            return False
        self._thumbnails[key] = thumbnail
        return True


def _has_lost_seats(located: Located, moment: Moment | None) -> bool:
    """Whether a followed camera has turned away from the known seats, or been carried to where they no longer fit."""
    return moment is None or len(moment.readings) < max(MIN_CLASS, MIN_OCCUPIED_SHARE * len(located.seats))
