"""Finds where heads may be in one picture. A missed head costs far more than a blurred chair, so doubt counts."""

from itertools import product

import cv2
import numpy as np

from app.timeline.model import Box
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


def find_people(picture: np.ndarray, detector: PeopleDetector) -> tuple[np.ndarray, np.ndarray]:
    """Boxes (people, 4) in pixels of an RGB picture, of which most people have several.

    With them comes whether each is a fragment: one that ends where the area that was searched does.
    """
    whole = np.array([0, 0, picture.shape[1], picture.shape[0]], float)
    people, are_fragments = [], []
    areas = [(whole, 0)]
    while areas:
        area, depth = areas.pop()
        people.append(found := detector.find_within(picture, area, TILE_PIXELS if depth else WHOLE_PIXELS, MIN_SCORE))
        is_at_edge = np.abs(found - area) < AT_EDGE * np.tile(sizes(area), 2)
        are_fragments.append((is_at_edge & ~np.isclose(area, whole)).any(1))
        if depth == 0 or (depth < MAX_DEPTH and len(found) >= CROWD):
            areas += [(quarter, depth + 1) for quarter in _quarters(area)]
    return np.vstack(people), np.hstack(are_fragments)


def head_mask(picture: np.ndarray, detector: PeopleDetector, teacher: Box | None = None) -> np.ndarray:
    """Bytes of `mask_size`: 255 where a head may be. `teacher` is the upper body of the one person to leave out."""
    height, width = picture.shape[:2]
    people, are_fragments = find_people(picture, detector)
    if teacher is not None:
        people = people[~_is_teacher(people, are_fragments, np.multiply(teacher, (width, height, width, height)))]
    mask = np.zeros(mask_size(picture)[::-1], np.uint8)
    for x0, y0, x1, y1 in _head_areas(people) * MASK_WIDTH / width:
        cv2.rectangle(mask, (int(x0), int(y0)), (int(x1), int(y1)), (255,), cv2.FILLED)
    return cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((CLOSED_GAP, CLOSED_GAP), np.uint8))


def mask_size(picture: np.ndarray) -> tuple[int, int]:
    """Width and height."""
    return MASK_WIDTH, max(1, round(MASK_WIDTH * picture.shape[0] / picture.shape[1]))


def _quarters(area: np.ndarray) -> list[np.ndarray]:
    size = QUARTER_SIDE * sizes(area)
    corners = (area[:2] + np.multiply(place, sizes(area) - size) for place in product((0, 1), repeat=2))
    return [np.hstack([corner, corner + size]) for corner in corners]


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
