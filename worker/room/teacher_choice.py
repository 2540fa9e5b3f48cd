"""Which of the people in a picture is the teacher. Boxes and quads are fractions of the picture."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from app.timeline.segmentation import ramp
from worker.models.boxes import overlaps, sizes
from worker.room.quads import bounds, contains
from worker.room.snapshots import Snapshot

SEATED_OVERLAP = 0.3
OTHER_CLOTHES = (15, 50)  # Lab distance: from the same clothes in other light, to different ones


def teacher_scores(
    picture: np.ndarray, people: np.ndarray, surfaces: Sequence[np.ndarray], colour: Sequence[float] | None
) -> np.ndarray:
    """The teacher tends to stand, to be at the front, and to wear what they wore before."""
    tallness = sizes(people)[:, 1] / sizes(people)[:, 0] * picture.shape[0] / picture.shape[1]
    scores = ramp(tallness, (1.2, 2.2)) + [is_at_front(box, surfaces) for box in people] + sizes(people)[:, 1] / 2
    if colour is not None:
        scores -= [1.5 * ramp(math.dist(_chest_colour(picture, box), colour), OTHER_CLOTHES) for box in people]
    return scores


def usual_colour(looks: Sequence[Snapshot], seats: np.ndarray, surfaces: Sequence[np.ndarray]) -> list[float] | None:
    colours = []
    for look in looks:
        people = look.people / np.tile(look.size, 2)
        if len(people := people[~is_seated(people, seats)]):
            colours.append(
                _chest_colour(look.small, people[teacher_scores(look.small, people, surfaces, None).argmax()])
            )
    return np.median(colours, 0).round().tolist() if colours else None


def is_at_front(box: np.ndarray, surfaces: Sequence[np.ndarray]) -> bool:
    """Whether the head and chest are before a board or screen."""
    chest = np.r_[box[:3], box[1] + 0.3 * (box[3] - box[1])]
    return any(overlaps(chest[None], bounds(np.asarray(quad))[None]).item() > 0 for quad in surfaces)


def is_seated(people: np.ndarray, seats: np.ndarray) -> np.ndarray:
    """Whether each person fills a student's seat. Someone who stands there rises well above it."""
    if not len(seats):
        return np.zeros(len(people), bool)
    is_level = np.abs(people[:, None, 1] - seats[:, 1]) < 0.45 * sizes(seats)[:, 1]
    return ((overlaps(people, seats) > SEATED_OVERLAP) & is_level).any(1)


def is_pictured(people: np.ndarray, screens: Sequence[np.ndarray]) -> np.ndarray:
    """Whether each person is only a picture on a screen."""
    corners = people.reshape(-1, 2, 2)
    inner = corners + 0.03 * (corners.mean(1, keepdims=True) - corners)
    return np.any([np.zeros(len(people), bool), *(contains(np.asarray(quad), inner).all(1) for quad in screens)], 0)


def _chest_colour(picture: np.ndarray, box: np.ndarray) -> np.ndarray:
    chest = np.tile(box[:2], 2) + np.tile(sizes(box), 2) * [0.35, 0.25, 0.65, 0.45]
    x0, y0, x1, y1 = (np.clip(chest, 0, 0.999) * np.tile(picture.shape[1::-1], 2)).astype(int)
    return cv2.cvtColor(picture[y0 : y1 + 1, x0 : x1 + 1], cv2.COLOR_RGB2LAB).mean((0, 1))
