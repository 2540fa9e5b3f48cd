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
PART_OF_TEACHER = 0.9  # of a box that lies within the teacher's own
MIN_PART_WIDTH = 0.7  # of the teacher's width: a narrower box there may be a student in front of them
MASK_WIDTH = 320  # pixels
CLOSED_GAP = 13  # of those: a narrower gap in a class may hold someone who was missed


def find_people(picture: np.ndarray, detector: PeopleDetector) -> np.ndarray:
    """Boxes (people, 4) in pixels of an RGB picture. Most people have several."""

    def search(area: np.ndarray, depth: int) -> list[np.ndarray]:
        found = detector.find_within(picture, area, TILE_PIXELS if depth else WHOLE_PIXELS, MIN_SCORE)
        if depth == MAX_DEPTH or (depth and len(found) < CROWD):
            return [found]
        return [found, *(boxes for quarter in _quarters(area) for boxes in search(quarter, depth + 1))]

    return np.vstack(search(np.array([0, 0, picture.shape[1], picture.shape[0]], float), 0))


def head_mask(picture: np.ndarray, detector: PeopleDetector, teacher: Box | None = None) -> np.ndarray:
    """Bytes of `mask_size`: 255 where a head may be. `teacher` is the upper body of the one person to leave out."""
    height, width = picture.shape[:2]
    people = find_people(picture, detector)
    if teacher is not None:
        people = people[~_is_teacher(people, np.multiply(teacher, (width, height, width, height)))]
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


def _is_teacher(people: np.ndarray, teacher: np.ndarray) -> np.ndarray:
    """Which boxes show the teacher, whole or as far as one of the searched areas holds them."""
    upper_bodies = people.copy()
    upper_bodies[:, 3] = np.clip(teacher[3], people[:, 1], people[:, 3])
    matches = overlaps(upper_bodies, teacher[None])[:, 0]
    if not (matches >= TEACHER_OVERLAP).any():
        return np.zeros(len(people), bool)
    own = people[matches.argmax()]
    is_within = intersection_areas(people, own) >= PART_OF_TEACHER * sizes(people).prod(1)
    is_as_wide = sizes(people)[:, 0] >= MIN_PART_WIDTH * sizes(own)[0]
    return (matches >= TEACHER_OVERLAP) | (is_within & is_as_wide)
