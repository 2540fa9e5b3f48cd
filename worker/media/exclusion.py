"""Keeps excluded areas over their place in the room while the camera moves.

An area is always blank where it was drawn. It is also blank wherever that place has gone in the picture, and a picture
in which the place cannot be worked out is blank all over. This is the only code that sees what is excluded, and it
stores nothing.
"""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import cv2
import numpy as np

from app.timeline.areas import DrawnAreas
from app.timeline.model import Box
from worker.media.frames import ANY_KEYFRAME_MS, BLANK, read_pictures
from worker.media.framing import Framing, outline_of
from worker.media.homography import IDENTITY, covering_boxes
from worker.media.landmarks import SMALL_SIDE, Landmarks, SmallPicture, matching_points
from worker.media.source import Source
from worker.media.vantages import JITTER, CameraFollower, Vantage, read_landmarks, recognise

WHOLE_PICTURE: Box = (0, 0, 1, 1)
SCANS = 40  # pictures over the recording, which lead from where an area was drawn to where the camera has turned
MARGIN = 0.15  # of an area's size, on each side, for errors in following it
# As a camera travels, a near student slides past the walls, so the details in and around an area are sought too.
SURROUNDINGS = 0.25  # of an area's size, on each side
SEEK_EVERY_MS = 500
MIN_AGREEING_DETAILS = 5
MAX_DETAIL_ERROR = 4  # pixels of the small picture
DETAIL_ZOOMS = (0.2, 5)  # beyond these, details have matched by chance


def with_exclusions(source: Source, areas: DrawnAreas) -> Source:
    """The source whose pictures are blank in the excluded areas. Only those with a known time can be followed."""
    drawn = zip(areas.excluded, areas.drawn_times(), strict=True)
    timed = [(box, time_ms) for box, time_ms in drawn if time_ms is not None]
    if not (timed and areas.are_in_room and source.media.has_picture):
        return replace(source, excluded=areas.excluded, follow_excluded=None)
    places = _ExcludedPlaces(replace(source, excluded=(), follow_excluded=None), timed)
    return replace(source, excluded=areas.excluded, follow_excluded=lambda: _ExclusionFollower(places).boxes_in)


def share_all_blank(source: Source) -> float:
    """Roughly, of the recording's pictures."""
    pictures = read_pictures(source, _scan_times(source), ANY_KEYFRAME_MS, 2 * SMALL_SIDE)
    are_blank = [(picture == BLANK).all() for _, picture in pictures]
    return sum(are_blank) / max(len(are_blank), 1)


@dataclass(frozen=True, eq=False)
class Area:
    box: np.ndarray  # (1, 4) in the picture on which it was drawn
    placement: np.ndarray  # of that picture
    details: Landmarks  # of that picture, in and around the box
    framing: Framing  # that picture's

    def box_in(self, placement: np.ndarray) -> np.ndarray:
        return covering_boxes(self.box, placement @ np.linalg.inv(self.placement))

    def has_moved(self, placement: np.ndarray) -> bool:
        return bool(np.abs(self.box_in(placement) - self.box).max() > JITTER)

    def box_by_details(self, seen: Landmarks, size: tuple[int, int]) -> np.ndarray | None:
        """Where it is (1, 4) in a picture with these landmarks, if they show that."""
        there, here = matching_points(self.details, seen)
        if len(here) < MIN_AGREEING_DETAILS:
            return None
        move, agrees = cv2.estimateAffinePartial2D(there * size, here * size, ransacReprojThreshold=MAX_DETAIL_ERROR)
        if move is None or agrees.sum() < MIN_AGREEING_DETAILS:
            return None
        if not DETAIL_ZOOMS[0] < np.linalg.norm(move[0, :2]) < DETAIL_ZOOMS[1]:
            return None
        to_pixels = np.diag([*size, 1.0])
        return covering_boxes(self.box, np.linalg.inv(to_pixels) @ np.vstack([move, [0, 0, 1]]) @ to_pixels)


@dataclass(frozen=True)
class Place:
    """The areas that were drawn on pictures from one vantage."""

    vantage: Vantage
    areas: list[Area] = field(default_factory=list)


def add_areas(places: list[Place], picture: np.ndarray, boxes: Sequence[Box]) -> list[Area]:
    """Ties boxes that were drawn on an RGB picture to its place, which is added if it is new."""
    small = SmallPicture(picture)
    seen, framing = small.landmarks(), Framing(outline_of(picture))
    number, placement = recognise([place.vantage for place in places], seen, small.size) or (-1, IDENTITY)
    if number < 0:
        places.append(Place(Vantage([seen])))
    areas = [Area(box, placement, _details_around(box, seen), framing) for box in np.array(boxes, float)[:, None]]
    places[number].areas.extend(areas)
    return areas


class _ExcludedPlaces:
    """Read when they are first needed, and shared by all who read the source."""

    def __init__(self, unblanked: Source, drawn: list[tuple[Box, int]]) -> None:
        self._source = unblanked
        self._drawn = [(box, min(time_ms, unblanked.media.duration_ms - 1)) for box, time_ms in drawn]
        self._exploring, self._is_explored = threading.Lock(), False

    @cached_property
    def places(self) -> list[Place]:
        times = sorted({time_ms for _, time_ms in self._drawn})
        places: list[Place] = []
        for time_ms, picture in read_pictures(self._source, times, 1, 2 * SMALL_SIDE):
            add_areas(places, picture, [box for box, drawn_ms in self._drawn if drawn_ms == time_ms])
        return places

    def explore(self) -> bool:
        """Teaches the vantages what else the camera shows from them. False if they know it already."""
        with self._exploring:
            if self._is_explored:
                return False
            pictures, size = read_landmarks(self._source, _scan_times(self._source), ANY_KEYFRAME_MS)
            for place in self.places:
                place.vantage.gather(pictures, size)
            self._is_explored = True
            return True


class _ExclusionFollower:
    """Takes the unblanked pictures of one reading, in order."""

    def __init__(self, excluded: _ExcludedPlaces) -> None:
        self._excluded = excluded
        self._followers = [PlaceFollower(place) for place in excluded.places]

    def boxes_in(self, time_ms: int, picture: np.ndarray) -> Sequence[Box]:
        """What must be blank in an RGB picture, besides the areas as they were drawn."""
        found = [follower.boxes_in(time_ms, picture) for follower in self._followers]
        if None in found and self._excluded.explore():
            self._followers = [PlaceFollower(place) for place in self._excluded.places]
            return self.boxes_in(time_ms, picture)
        if not any(found):
            return [WHOLE_PICTURE]
        return [box for areas in filter(None, found) for boxes in areas.values() for box in boxes]


class PlaceFollower:
    def __init__(self, place: Place) -> None:
        self._areas, self._camera = place.areas, CameraFollower([place.vantage])
        self._by_details: dict[int, np.ndarray] = {}  # where each area's details last were, in the vantage's plane
        self._next_seek_ms = 0

    def boxes_in(self, time_ms: int, picture: np.ndarray) -> dict[Area, list[Box]] | None:
        """Each area's, of which it has none until it moves. None if the picture was not taken from this vantage."""
        if placed := self._camera.place(time_ms, picture):
            placement = placed.placement
        else:  # a bare or a dark room has few landmarks, and its lines still tell that the camera has not moved
            outline = outline_of(picture)
            if not (unmoved := next((area for area in self._areas if area.framing.holds(outline)), None)):
                return None
            placement = unmoved.placement
        moved = {n: area for n, area in enumerate(self._areas) if area.has_moved(placement)}
        if moved and time_ms >= self._next_seek_ms:
            self._seek_details(moved, SmallPicture(picture), placement)
            self._next_seek_ms = time_ms + SEEK_EVERY_MS
        found: dict[Area, list[Box]] = {area: [] for area in self._areas}
        for number, area in moved.items():
            boxes = [area.box_in(placement)]
            if number in self._by_details:
                boxes.append(covering_boxes(self._by_details[number], placement))
            found[area] = [tuple(np.clip(_grown(box, MARGIN), 0, 1).ravel().tolist()) for box in boxes]
        return found

    def _seek_details(self, areas: dict[int, Area], picture: SmallPicture, placement: np.ndarray) -> None:
        seen = picture.landmarks()
        for number, area in areas.items():
            if (box := area.box_by_details(seen, picture.size)) is not None:
                self._by_details[number] = covering_boxes(box, np.linalg.inv(placement))


def _details_around(box: np.ndarray, seen: Landmarks) -> Landmarks:
    around = _grown(box, SURROUNDINGS)
    is_near = ((seen.points > around[:, :2]) & (seen.points < around[:, 2:])).all(1)
    return Landmarks(seen.points[is_near], seen.descriptors[is_near])


def _grown(boxes: np.ndarray, share: float) -> np.ndarray:
    margins = share * (boxes[:, 2:] - boxes[:, :2])
    return boxes + np.hstack([-margins, margins])


def _scan_times(source: Source) -> list[int]:
    return np.linspace(0, source.media.duration_ms, SCANS, endpoint=False, dtype=int).tolist()
