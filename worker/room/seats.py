"""Seats are the places where a seated person is found again and again."""

from collections.abc import Sequence

import cv2
import numpy as np

from worker.models.boxes import sizes
from worker.models.pose import body_unit
from worker.room.snapshots import Snapshot

MAX_SEATS = 100
UPPER_BODY = 1.3  # height over width; legs under the desk come and go from the detector's box
SAME_PLACE = 0.42  # body widths between two sightings of one head
MIN_SHARE = 0.2  # of the looks: a student who came late or is often hidden still has a seat
NEIGHBOURHOOD = 0.9  # body widths within which two places that are never filled together are one student
STANDING = 1.9  # height over width
# A person's width, as a multiple of the usual width at that height in the picture.
GIANT, DWARF = 2.2, 0.4
MIN_SEATS_FOR_PERSPECTIVE = 6
POSTER_CHANGE = 0.2  # of the change that the liveliest quarter of the seats shows
MIN_LIVELY_CHANGE = 0.15  # of a patch's own contrast: below this the whole picture is standing still
REFLECTION_CONTRAST = 0.35  # of the usual seat's


def find_seats(looks: Sequence[Snapshot]) -> np.ndarray:
    """Upper-body boxes (seats, 4) as fractions of the picture, the most often filled first."""
    boxes, tallness = _recurring_places(looks)
    if not len(boxes):
        return boxes
    boxes = np.clip(boxes / np.tile(looks[0].size, 2), 0, 1)
    is_student = ~_is_out_of_scale(boxes * np.tile(looks[0].size, 2), tallness) & ~_is_image(boxes, looks)
    return boxes[is_student][:MAX_SEATS]


def upper_bodies(people: np.ndarray) -> np.ndarray:
    bottom = np.minimum(people[:, 3], people[:, 1] + UPPER_BODY * sizes(people)[:, 0])
    return np.column_stack([people[:, :3], bottom])


def head_places(bodies: np.ndarray) -> np.ndarray:
    return np.column_stack([(bodies[:, 0] + bodies[:, 2]) / 2, bodies[:, 1] + 0.38 * body_unit(bodies)])


def _recurring_places(looks: Sequence[Snapshot]) -> tuple[np.ndarray, np.ndarray]:
    """Group the sightings by where the head is, best supported group first. Gives boxes and height over width."""
    people = np.vstack([look.people for look in looks])
    look_of = np.repeat(np.arange(len(looks)), [len(look.people) for look in looks])
    bodies = upper_bodies(people)
    heads, units = head_places(bodies).astype(np.float32), body_unit(bodies).astype(np.float32)
    # Students sway sideways more than they rise, and the next row is just above.
    distance = np.hypot(0.8 * (heads[:, None, 0] - heads[:, 0]), heads[:, None, 1] - heads[:, 1])
    likeness = np.maximum(1 - (distance / np.minimum(units[:, None], units) / SAME_PLACE) ** 2, 0)
    likeness *= np.abs(np.log(units[:, None] / units)) < 0.5

    needed = max(min(2, len(looks)), MIN_SHARE * len(looks))
    is_free = np.ones(len(people), bool)
    groups: list[np.ndarray] = []
    while is_free.any():
        centre = int(np.where(is_free, likeness @ is_free.astype(np.float32), -1).argmax())
        near = np.flatnonzero(is_free & (likeness[centre] > 0))
        near = near[np.argsort(-likeness[centre, near], kind="stable")]
        group = near[np.unique(look_of[near], return_index=True)[1]]
        is_free &= likeness[centre] < 0.5
        is_free[[centre, *group]] = False
        if len(group) >= needed and not any(_is_same_student(group, other, heads, units, look_of) for other in groups):
            groups.append(group)

    boxes = np.array([np.median(bodies[group], 0) for group in groups]).reshape(-1, 4)
    boxes[:, 3] = boxes[:, 1] + [np.quantile(sizes(bodies[group])[:, 1], 0.3) for group in groups]
    tallness = sizes(people)[:, 1] / sizes(people)[:, 0]
    return boxes, np.array([np.median(tallness[group]) for group in groups])


def _is_same_student(a: np.ndarray, b: np.ndarray, heads: np.ndarray, units: np.ndarray, look_of: np.ndarray) -> bool:
    apart = np.linalg.norm(np.median(heads[a], 0) - np.median(heads[b], 0)) / np.median(units[a])
    return bool(apart < SAME_PLACE or (apart < NEIGHBOURHOOD and np.isin(look_of[a], look_of[b]).mean() <= 0.4))


def _is_out_of_scale(boxes: np.ndarray, tallness: np.ndarray) -> np.ndarray:
    """Seated heads lie on one plane, so size follows from height in the picture. A standing teacher's does not."""
    if len(boxes) < MIN_SEATS_FOR_PERSPECTIVE:
        return tallness > STANDING * 1.2
    top, unit = boxes[:, 1], body_unit(boxes)
    rise = top[:, None] - top
    is_pair = rise > 0.5 * np.median(unit)
    slope = max(0, np.median((unit[:, None] - unit)[is_pair] / rise[is_pair])) if is_pair.any() else 0
    ratio = unit / np.maximum(slope * top + np.median(unit - slope * top), 0.3 * np.median(unit))
    # Tall alone may be a front row with its legs in view; a stander also towers over smaller people.
    towers = (is_pair.T & (unit[:, None] > 1.15 * unit)).sum(1) >= 3
    return (ratio > GIANT) | (ratio < DWARF) | (towers & (tallness > STANDING))


def _is_image(boxes: np.ndarray, looks: Sequence[Snapshot]) -> np.ndarray:
    """A face on a poster never moves while the students do, and a reflection in a window is faint."""
    patches = np.array([[_patch(look.small, box) for look in looks] for box in boxes], np.float32)
    contrast = patches.std((2, 3), keepdims=True)
    evened = (patches - patches.mean((2, 3), keepdims=True)) / (contrast + 2)
    change = np.quantile(np.abs(evened - np.median(evened, 1, keepdims=True)).mean((2, 3)), 0.75, axis=1)
    lively = np.quantile(change, 0.75)
    is_poster = (change < POSTER_CHANGE * lively) & (lively > MIN_LIVELY_CHANGE)
    usual_contrast = np.quantile(contrast, 0.85, axis=(1, 2, 3))
    return is_poster | (usual_contrast < REFLECTION_CONTRAST * np.median(usual_contrast))


def _patch(picture: np.ndarray, box: np.ndarray) -> np.ndarray:
    x0, y0, x1, y1 = (box * np.tile(picture.shape[1::-1], 2)).astype(int)
    return cv2.resize(picture[y0 : y1 + 1, x0 : x1 + 1], (24, 24), interpolation=cv2.INTER_AREA).mean(-1)
