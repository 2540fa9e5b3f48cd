"""Which of the people in a picture is the teacher. Boxes and quads are fractions of the picture."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from app.timeline.segmentation import ramp
from worker.models.boxes import overlaps, sizes
from worker.room.quads import bounds, contains
from worker.room.snapshots import Snapshot

STANDING_SHAPE = (1.2, 2.2)  # a box's height over its width: from surely seated to surely standing
OTHER_CLOTHES = (15, 50)  # Lab distance: from the same clothes in other light, to different ones
HEIGHT_WEIGHT, OTHER_CLOTHES_WEIGHT = 0.5, 1.5  # in a score to which standing and being at the front each add 1
HEAD_AND_CHEST_SHARE = 0.3  # of a standing person's height
CHEST = (0.35, 0.25, 0.65, 0.45)  # a box within a person's, in its fractions, that shows only their clothes
SEATED_OVERLAP = 0.3  # intersection over union with a seat
SEATED_HEAD_OFFSET = 0.45  # of a seat's height, between its top and that of someone who sits in it
PICTURED_INSET = 0.03  # of the way to a box's centre, since a picture of a person may reach the screen's edge


def teacher_scores(
    picture: np.ndarray, people: np.ndarray, surfaces: Sequence[np.ndarray], colour: Sequence[float] | None
) -> np.ndarray:
    """A score for each of `people` (n, 4). The teacher tends to stand, at the front, in their usual Lab `colour`."""
    widths, heights = sizes(people).T
    standing = ramp(heights / widths * picture.shape[0] / picture.shape[1], STANDING_SHAPE)
    at_front = [is_at_front(box, surfaces) for box in people]
    scores = standing + at_front + HEIGHT_WEIGHT * heights
    if colour is not None:
        distances = [math.dist(_chest_colour(picture, box), colour) for box in people]
        scores -= [OTHER_CLOTHES_WEIGHT * ramp(distance, OTHER_CLOTHES) for distance in distances]
    return scores


def usual_colour(
    snapshots: Sequence[Snapshot], seats: np.ndarray, surfaces: Sequence[np.ndarray]
) -> list[float] | None:
    """The median Lab colour of the likeliest teacher's chest, or None if everyone is always seated."""
    colours = []
    for snapshot in snapshots:
        people = snapshot.people / np.tile(snapshot.size, 2)
        unseated = people[~is_seated(people, seats)]
        if len(unseated):
            likeliest = unseated[teacher_scores(snapshot.small, unseated, surfaces, None).argmax()]
            colours.append(_chest_colour(snapshot.small, likeliest))
    return np.median(colours, 0).round().tolist() if colours else None


def is_at_front(box: np.ndarray, surfaces: Sequence[np.ndarray]) -> bool:
    """Whether the head and chest are before a board or screen."""
    left, top, right, bottom = box
    head_and_chest = np.array([[left, top, right, top + HEAD_AND_CHEST_SHARE * (bottom - top)]])
    return any(overlaps(head_and_chest, bounds(np.asarray(quad))[None]).item() > 0 for quad in surfaces)


def is_seated(people: np.ndarray, seats: np.ndarray) -> np.ndarray:
    """(people,) whether each fills a student's seat. Someone who stands there rises well above it."""
    if not len(seats):
        return np.zeros(len(people), bool)
    is_level = np.abs(people[:, None, 1] - seats[:, 1]) < SEATED_HEAD_OFFSET * sizes(seats)[:, 1]
    return ((overlaps(people, seats) > SEATED_OVERLAP) & is_level).any(1)


def is_pictured(people: np.ndarray, screens: Sequence[np.ndarray]) -> np.ndarray:
    """(people,) whether each is only a picture on a screen."""
    corners = people.reshape(-1, 2, 2)
    inner_corners = corners + PICTURED_INSET * (corners.mean(1, keepdims=True) - corners)
    is_inside = np.zeros(len(people), bool)
    for quad in screens:
        is_inside |= contains(np.asarray(quad), inner_corners).all(1)
    return is_inside


def _chest_colour(picture: np.ndarray, box: np.ndarray) -> np.ndarray:
    """(3,) the mean, in Lab."""
    chest = np.tile(box[:2], 2) + np.tile(sizes(box), 2) * CHEST
    inside = np.clip(chest, 0, 0.999)  # short of 1, so that it stays on a pixel
    left, top, right, bottom = (inside * np.tile(picture.shape[1::-1], 2)).astype(int)
    return cv2.cvtColor(picture[top : bottom + 1, left : right + 1], cv2.COLOR_RGB2LAB).mean((0, 1))
