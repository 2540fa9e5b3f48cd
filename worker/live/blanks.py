"""Keeps blanks over their place in the room when the wide camera moves, on the air and in what is sent.

As in a recording, a blank also stays where it was drawn, and a picture in which none can be placed is blank all over.
"""

from collections.abc import Sequence

import numpy as np

from app.timeline.model import WHOLE_PICTURE, Box
from worker.live.folder import Blank, BroadcastFolder
from worker.media.exclusion import Area, Place, PlaceFollower, add_areas
from worker.models.boxes import sizes

SLACK = 0.01  # of the picture, by which a moved blank is larger, so that it keeps still while the camera does


class BlankFollower:
    def __init__(self, folder: BroadcastFolder) -> None:
        self._folder = folder
        self._areas: dict[str, Area] = {}  # by the blanks' ids, as are the next two
        self._placed: set[str] = set()  # in the last picture
        self.moved: dict[str, Box] = {}  # where those now are that have left the box that was drawn
        self._places: list[Place] = []
        self._followers: list[PlaceFollower] = []
        self.is_lost = False

    def boxes_in(self, time_ms: int, picture: np.ndarray, blanks: Sequence[Blank]) -> tuple[Box, ...]:
        """What to paint in the next unblanked RGB picture. A new blank that has no view was drawn on this one."""
        self._follow_only(blanks, picture)
        found: dict[Area, list[Box]] = {}
        for follower in self._followers:
            found |= follower.boxes_in(time_ms, picture) or {}
        boxes = {name: found[area] for name, area in self._areas.items() if area in found}
        self._placed, self.is_lost = set(boxes), bool(blanks) and not boxes
        self.moved = {name: _steadied(own, self.moved.get(name)) for name, own in boxes.items() if own}
        elsewhere = [WHOLE_PICTURE] if self.is_lost else filter(_is_in_picture, self.moved.values())
        return (*(blank.box for blank in blanks), *elsewhere)

    def keep_views(self, picture: np.ndarray, painted: np.ndarray, blanks: Sequence[Blank]) -> bool:
        """Gives the last picture as a view to the blanks that lack one and lie in it. False if there are none."""
        placed = (blank for blank in blanks if not blank.view and blank.id in self._placed)
        due = [blank for blank in placed if _is_in_picture(self.moved.get(blank.id, blank.box))]
        for blank in due:
            if blank.id in self.moved:  # during the pause in which it was drawn
                blank.box = self.moved[blank.id]
                [self._areas[blank.id]] = add_areas(self._places, picture, [blank.box])
                self._start_following()
            self._folder.keep_view(blank, painted)
        return bool(due)

    def _follow_only(self, blanks: Sequence[Blank], picture: np.ndarray) -> None:
        if self._areas.keys() == {blank.id for blank in blanks}:
            return
        for blank in blanks:
            if blank.id not in self._areas:
                view = self._folder.view_of(blank)
                [self._areas[blank.id]] = add_areas(self._places, picture if view is None else view, [blank.box])
        self._areas = {blank.id: self._areas[blank.id] for blank in blanks}
        self._start_following()

    def _start_following(self) -> None:
        """The vantages keep what they have learnt of the room."""
        for place in self._places:
            place.areas[:] = [area for area in place.areas if area in self._areas.values()]
        self._places = [place for place in self._places if place.areas]
        self._followers = [PlaceFollower(place) for place in self._places]


def _steadied(boxes: Sequence[Box], before: Box | None) -> Box:
    """One box over them all. Each change of a blank starts the reading of the boards again."""
    corners = np.reshape(boxes, (-1, 2))
    wanted = np.hstack([corners.min(0), corners.max(0)])
    if _is_in_picture(wanted):
        wanted = np.clip(wanted + SLACK * np.array([-1, -1, 1, 1]), 0, 1)
    left, top, right, bottom = wanted.tolist()
    return before if before and np.abs(wanted - before).max() < SLACK else (left, top, right, bottom)


def _is_in_picture(box: Box | np.ndarray) -> bool:
    """Of a box that has been clipped to it."""
    return bool(sizes(np.array(box)).all())
