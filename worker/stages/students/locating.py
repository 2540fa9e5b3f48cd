"""Where the students are in each picture: in a steady shot's seats, in seats that are followed, or without seats."""

from typing import NamedTuple

import numpy as np

from worker.media.homography import IDENTITY, distance_between, is_in_picture, moved_boxes
from worker.media.landmarks import Landmarks, SmallPicture
from worker.media.vantages import CameraFollower, CornerFlow, Vantage
from worker.models.loading import Models
from worker.pipeline.stage import Frame
from worker.pipeline.survey import Survey
from worker.room import views
from worker.room.seats import seats_in_picture
from worker.room.sighting import take_snapshot

UNSEATED = -1  # in place of a framing's number
# People who were found without seats are read where they were until one of these is passed.
MAX_SIGHTING_MS = 20_000
MAX_SIGHTING_MOVE = 0.1  # of the picture: as a camera travels, the near rows slide past the far ones
SEARCH_PAUSE_MS = 8000  # after a search that found no class, since one costs as much as several readings


class Located(NamedTuple):
    framing: int  # the number of the layout that has the seats, or UNSEATED
    seats: np.ndarray  # (students,) their numbers
    boxes: np.ndarray  # (students, 4) upper bodies, as fractions of the picture

    @classmethod
    def of(cls, framing: int, boxes: np.ndarray) -> "Located":
        """Those of all the seats that lie in the picture."""
        seats = np.flatnonzero(is_in_picture(boxes))
        return cls(framing, seats, boxes[seats])


class SeatLocator:
    """Takes the frames of one piece in order."""

    def __init__(self, survey: Survey) -> None:
        self._seats = [np.reshape(layout.class_seats, (-1, 4)) for layout in survey.scenery]
        self._followed = [number for number, layout in enumerate(survey.scenery) if layout.landmarks]
        vantages = [Vantage(map(Landmarks.from_text, survey.scenery[number].landmarks)) for number in self._followed]
        self._follower = CameraFollower(vantages, survey.excluded)

    def locate(self, frame: Frame) -> Located | None:
        """None where the survey has not seen what the frame shows."""
        steady = None if frame.framing is None else Located.of(frame.framing, self._seats[frame.framing])
        if not self._followed or (steady and not len(steady.seats)):
            return steady
        if not (placed := self._follower.place(frame.time_ms, frame.picture)):
            return steady
        framing = self._followed[placed.vantage]
        return Located.of(framing, moved_boxes(self._seats[framing], placed.placement))


class Sighting(NamedTuple):
    """The students whom the detector found in one picture."""

    time_ms: int
    boxes: np.ndarray  # (students, 4) upper bodies, as fractions of that picture
    flow: CornerFlow


class UnseatedLocator:
    """Searches a picture for a class, and follows it for as long as the picture stays much the same."""

    def __init__(self, survey: Survey, models: Models) -> None:
        self.sightings: list[tuple[int, np.ndarray]] = []  # the time and the boxes of each
        self._blanks, self._models = survey.excluded, models
        self._tiles: list[np.ndarray] = []  # that have found a class
        self._last: Sighting | None = None
        self._next_search_ms = 0

    def locate(self, frame: Frame) -> Located | None:
        """None where the frame shows no class from the front."""
        small = SmallPicture(frame.picture, self._blanks)
        if self._last and frame.time_ms - self._last.time_ms < MAX_SIGHTING_MS:
            move = self._last.flow.move_to(small)
            if move is not None and distance_between(IDENTITY, move) < MAX_SIGHTING_MOVE:
                return Located.of(UNSEATED, moved_boxes(self._last.boxes, move))
        if frame.time_ms < self._next_search_ms:
            return None
        if (boxes := self._search(frame.picture)) is None:
            self._last, self._next_search_ms = None, frame.time_ms + SEARCH_PAUSE_MS
            return None
        self._last = Sighting(frame.time_ms, boxes, CornerFlow(small))
        self.sightings.append((frame.time_ms, boxes))
        return Located.of(UNSEATED, boxes)

    def _search(self, picture: np.ndarray) -> np.ndarray | None:
        tiles = self._tiles or self._models.people.plan_tiles(picture)
        snapshot = take_snapshot(picture, tiles, self._models)
        if not views.shows_class([snapshot]):
            return None
        self._tiles = tiles
        return seats_in_picture(snapshot)
