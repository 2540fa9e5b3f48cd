"""Finds where heads may be in a picture. A missed head costs far more than a blurred chair, so doubt counts."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product

import cv2
import numpy as np

from app.timeline.model import Box
from worker.media.frames import shrink
from worker.models.boxes import intersection_areas, overlaps, sizes
from worker.models.interfaces import PeopleDetector
from worker.models.people import TILE_PIXELS, WHOLE_PIXELS

MIN_SCORE = 0.2  # probability of a person: someone half hidden, or seen from behind, scores low
CROWD = 25  # boxes in a quarter, from which it is searched in quarters again: DETR merges neighbours in a crowd
MAX_DEPTH = 2  # quarterings, and so at most 21 searches
QUARTER_SIDE = 0.58  # of the area's: the quarters overlap, so that nobody is only ever seen cut in two
SIDE_MARGIN, TOP_MARGIN = 0.15, 0.2  # of a person's width, for hair and for movement
HEAD_WITHIN_WIDTHS = 1.3  # from the top of a person's box, even with a raised arm
HEAD_WITHIN_HEIGHT = 0.5  # likewise, as a share of a narrow box
TEACHER_OVERLAP = 0.45  # of a person's upper body with the teacher's, as intersection over union
PART_OF_TEACHER = 0.6  # of a fragment that lies within the teacher's own
MAX_TOP_BELOW = 0.25  # of the upper body's height, by which the teacher's box may begin below it
AT_EDGE = 0.02  # of an area's side
MASK_WIDTH = 320  # pixels
CLOSED_GAP = 13  # of those: a narrower gap in a class may hold someone who was missed
CHANGED_LEVELS = 20  # of 255, in any colour: above a camera's noise at the mask's size
CHANGED_PIXELS = 4  # of the mask: a head at the back of a large hall has some ten
MAX_KEPT_LOOKS = 8  # after which an area is searched again in any case


@dataclass
class _Area:
    """A part of the picture, with what its last search found."""

    box: np.ndarray  # pixels
    depth: int  # in quarterings
    heads: np.ndarray = field(default_factory=lambda: np.zeros((0, 4)))  # pixel boxes
    is_crowded: bool = False
    held_teacher: bool = False
    seen: np.ndarray | None = None  # the picture then, at the mask's size
    due_look: int = 0

    @cached_property
    def quarters(self) -> list["_Area"]:
        size = QUARTER_SIDE * sizes(self.box)
        corners = (self.box[:2] + np.multiply(place, sizes(self.box) - size) for place in product((0, 1), repeat=2))
        return [_Area(np.hstack([corner, corner + size]), self.depth + 1) for corner in corners]

    def with_parts(self) -> Iterator["_Area"]:
        """Itself, and then the parts that its search calls for."""
        yield self
        if self.depth == 0 or (self.depth < MAX_DEPTH and self.is_crowded):
            for quarter in self.quarters:
                yield from quarter.with_parts()

    def holds(self, box: np.ndarray | None) -> bool:
        return box is not None and bool(intersection_areas(self.box, box))

    def are_fragments(self, people: np.ndarray, whole: np.ndarray) -> np.ndarray:
        """Which boxes end where this area does, and the picture does not."""
        is_at_edge = np.abs(people - self.box) < AT_EDGE * np.tile(sizes(self.box), 2)
        return (is_at_edge & ~np.isclose(self.box, whole)).any(1)


class HeadFinder:
    """Takes the RGB pictures of one clip, in order.

    A part of the picture keeps its heads without a new search while nothing changes in it outside the blur: a head
    that came into the open would be such a change.
    """

    def __init__(self, detector: PeopleDetector) -> None:
        self._detector = detector
        self._whole: _Area | None = None
        self._mask = np.zeros((0, 0), np.uint8)  # of the last look
        self._look = 0

    def look(self, picture: np.ndarray, teacher: Box | None = None) -> np.ndarray:
        """Bytes of `mask_size`: 255 where a head may be. `teacher` is the upper body of the one person to leave out."""
        height, width = picture.shape[:2]
        whole = self._whole = self._whole or _Area(np.array([0, 0, width, height], float), 0)
        upper_body = None if teacher is None else np.multiply(teacher, (width, height, width, height))
        small = shrink(picture, *mask_size(picture))

        found: list[tuple[_Area, np.ndarray]] = []
        for area in whole.with_parts():
            is_due = area is whole or self._look >= area.due_look or area.held_teacher or area.holds(upper_body)
            if is_due or self._has_changed(area, small, MASK_WIDTH / width):
                pixels = WHOLE_PIXELS if area is whole else TILE_PIXELS
                people = self._detector.find_within(picture, area.box, pixels, MIN_SCORE)
                area.is_crowded, area.held_teacher = len(people) >= CROWD, area.holds(upper_body)
                area.seen, area.due_look = small, self._look + MAX_KEPT_LOOKS
                found.append((area, people))
        _keep_heads(found, whole.box, upper_body)

        heads = np.vstack([area.heads for area in whole.with_parts()])
        self._mask, self._look = _mask_of(heads * MASK_WIDTH / width, mask_size(picture)), self._look + 1
        return self._mask

    def _has_changed(self, area: _Area, small: np.ndarray, scale: float) -> bool:
        """Outside the blur, since its last search."""
        assert area.seen is not None
        x0, y0, x1, y1 = np.rint(area.box * scale).astype(int)
        is_changed = (cv2.absdiff(area.seen, small) > CHANGED_LEVELS).any(2) & (self._mask == 0)
        return bool(is_changed[y0:y1, x0:x1].sum() >= CHANGED_PIXELS)


def mask_size(picture: np.ndarray) -> tuple[int, int]:
    """Width and height."""
    return MASK_WIDTH, max(1, round(MASK_WIDTH * picture.shape[0] / picture.shape[1]))


def _keep_heads(found: list[tuple[_Area, np.ndarray]], whole: np.ndarray, teacher: np.ndarray | None) -> None:
    """Gives each area the heads of the people just found in it, but for the teacher's."""
    people = np.vstack([own for _, own in found])
    are_fragments = np.hstack([area.are_fragments(own, whole) for area, own in found])
    is_teacher = np.zeros(len(people), bool) if teacher is None else _is_teacher(people, are_fragments, teacher)
    ends = np.cumsum([len(own) for _, own in found])
    for (area, own), are_teacher in zip(found, np.split(is_teacher, ends[:-1]), strict=True):
        area.heads = _head_areas(own[~are_teacher])


def _mask_of(heads: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    mask = np.zeros(size[::-1], np.uint8)
    for x0, y0, x1, y1 in heads.astype(int).tolist():
        cv2.rectangle(mask, (x0, y0), (x1, y1), (255,), cv2.FILLED)
    return cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((CLOSED_GAP, CLOSED_GAP), np.uint8))


def _head_areas(people: np.ndarray) -> np.ndarray:
    x0, y0, x1, y1 = people.T
    widths, heights = sizes(people).T
    depths = np.maximum(HEAD_WITHIN_WIDTHS * widths, HEAD_WITHIN_HEIGHT * heights)
    margins = np.minimum(widths, heights)  # one box around a whole row is wide, and its heads are not
    left, right = x0 - SIDE_MARGIN * margins, x1 + SIDE_MARGIN * margins
    return np.column_stack([left, y0 - TOP_MARGIN * margins, right, np.minimum(y1, y0 + depths)])


def _is_teacher(people: np.ndarray, are_fragments: np.ndarray, teacher: np.ndarray) -> np.ndarray:
    """Which boxes show the teacher, whole or in part. Whoever is in front of them has a lower box of their own."""
    upper_bodies = people.copy()
    upper_bodies[:, 3] = np.clip(teacher[3], people[:, 1], people[:, 3])
    is_as_high = people[:, 1] <= teacher[1] + MAX_TOP_BELOW * sizes(teacher)[1]
    matches = is_as_high & (overlaps(upper_bodies, teacher[None])[:, 0] >= TEACHER_OVERLAP)
    if not matches.any():
        return matches
    areas = sizes(people).prod(1)
    own = people[(matches * areas).argmax()]
    return matches | (are_fragments & (intersection_areas(people, own) >= PART_OF_TEACHER * areas))
