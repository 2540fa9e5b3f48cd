"""Seats are the places where a seated person is found again and again."""

from collections.abc import Sequence

import cv2
import numpy as np

from app.timeline.model import Box
from worker.media.homography import IDENTITY, is_in_picture, moved_boxes
from worker.models.boxes import intersection_areas, sizes
from worker.models.pose import body_unit
from worker.room.snapshots import Snapshot

MAX_SEATS = 100
UPPER_BODY_ASPECT = 1.3  # height over width; legs under the desk come and go from the detector's box
STANDING_ASPECT = 1.9  # height over width
HEAD_DEPTH = 0.38  # body widths from the top of a box to the middle of the head
MAX_HIDDEN_SHARE = 0.3  # of a seat, beyond which its student counts as excluded

# Grouping detections into places.
SAME_PLACE = 0.42  # body widths between two detections of one head
SIDEWAYS_WEIGHT = 0.8  # students sway sideways more than they rise, and the next row is just above
MAX_LOG_SIZE_RATIO = 0.5  # between two detections of one person
CLAIMED_LIKENESS = 0.5  # a detection so like a group's centre joins no other group
MIN_SHARE = 0.2  # of the snapshots that show its place: a student who came late or is often hidden still has a seat
MIN_DETECTIONS = 2  # one may be a passer-by
NEIGHBOURHOOD = 0.9  # body widths within which two places that are seldom filled together are one student
SELDOM_TOGETHER = 0.4  # of one place's detections
HEIGHT_QUANTILE = 0.3  # of a place's heights, so that a raised hand does not stretch its box

# Telling seated students from others by their size.
MIN_SEATS_FOR_PERSPECTIVE = 6
SURELY_STANDING_ASPECT = STANDING_ASPECT * 1.2  # with fewer seats, shape alone decides
ROW_GAP = 0.5  # median body widths between the tops of boxes in different rows
MIN_EXPECTED_WIDTH = 0.3  # of the median: the fitted line may reach zero at the back
MIN_WIDTH_RATIO, MAX_WIDTH_RATIO = 0.4, 2.2  # of the expected width at that height in the picture
TOWERING_RATIO, TOWERED_OVER = 1.15, 3  # someone standing is so much wider than so many people lower in the picture

# Telling them from posters and reflections.
PATCH_SIZE = (24, 24)  # pixels
CONTRAST_FLOOR = 2  # grey levels: keeps a flat patch's noise from counting as change
CHANGE_QUANTILE, CONTRAST_QUANTILE = 0.75, 0.85  # over the snapshots: a student need not always move or show
LIVELY_QUANTILE = 0.75  # over the seats
POSTER_CHANGE = 0.2  # of the change that the liveliest quarter of the seats shows
MIN_LIVELY_CHANGE = 0.15  # of a patch's own contrast: where most seats change less, a student may be as still
REFLECTION_CONTRAST = 0.35  # of the usual seat's


def find_seats(snapshots: Sequence[Snapshot], placements: Sequence[np.ndarray] = ()) -> np.ndarray:
    """Upper-body boxes (seats, 4) as fractions of the picture, the most often filled first.

    For a camera that moves, `placements` has each snapshot's, and the boxes lie in the plane of their vantage.
    """
    boxes, aspects = _recurring_places(_Detections(snapshots, placements))
    if not len(boxes):
        return boxes
    picture_size = np.tile(snapshots[0].size, 2)
    boxes = boxes / picture_size if placements else np.clip(boxes / picture_size, 0, 1)
    is_lifeless = _is_poster_or_reflection(boxes, snapshots, placements or [IDENTITY] * len(snapshots))
    return boxes[~_is_out_of_scale(boxes * picture_size, aspects) & ~is_lifeless][:MAX_SEATS]


def seats_in_picture(snapshot: Snapshot) -> np.ndarray:
    """The upper bodies (students, 4) of those who sit in one snapshot, as fractions of it."""
    bodies = upper_bodies(snapshot.people)
    widths, heights = sizes(snapshot.people).T
    seated = bodies[~_is_out_of_scale(bodies, heights / widths)][:MAX_SEATS]
    return np.clip(seated / np.tile(snapshot.size, 2), 0, 1)


def share_in_seats(snapshots: Sequence[Snapshot], placements: Sequence[np.ndarray], seats: np.ndarray) -> float:
    """Of the people in a moving camera's snapshots, how many are in one of the seats that `find_seats` gave."""
    people = _Detections(snapshots, placements)
    offsets = people.heads[:, None] - head_places(seats * people.picture_size)
    return float(np.mean(np.linalg.norm(offsets, axis=-1).min(1) < SAME_PLACE * people.widths))


def is_hidden(seats: np.ndarray, excluded: Sequence[Box]) -> np.ndarray:
    """Whether the excluded areas cover too much of each seat (seats, 4) for it to be read."""
    hidden_areas = intersection_areas(seats[:, None], np.reshape(excluded, (-1, 4))).sum(1)
    return hidden_areas > MAX_HIDDEN_SHARE * sizes(seats).prod(1)


def upper_bodies(people: np.ndarray) -> np.ndarray:
    """People's boxes (people, 4), cut off below the upper body."""
    bottom = np.minimum(people[:, 3], people[:, 1] + UPPER_BODY_ASPECT * sizes(people)[:, 0])
    return np.column_stack([people[:, :3], bottom])


def head_places(bodies: np.ndarray) -> np.ndarray:
    """Where the head usually is (people, 2) in upper-body boxes (people, 4), in their unit."""
    return np.column_stack([(bodies[:, 0] + bodies[:, 2]) / 2, bodies[:, 1] + HEAD_DEPTH * body_unit(bodies)])


class _Detections:
    """The people of all snapshots, in pixels. A group is an array of their numbers."""

    def __init__(self, snapshots: Sequence[Snapshot], placements: Sequence[np.ndarray]) -> None:
        self.picture_size = size = np.tile(snapshots[0].size, 2)
        self.placements = placements or [IDENTITY] * len(snapshots)
        in_plane = [
            moved_boxes(snapshot.people / size, np.linalg.inv(placement))
            for snapshot, placement in zip(snapshots, self.placements, strict=True)
        ]
        self.people = np.vstack(in_plane) * size
        self.snapshot = np.repeat(np.arange(len(snapshots)), [len(snapshot.people) for snapshot in snapshots])
        self.bodies = upper_bodies(self.people)
        self.heads = head_places(self.bodies).astype(np.float32)
        self.widths = body_unit(self.bodies).astype(np.float32)

    def likeness(self) -> np.ndarray:
        """Of each pair (people, people): 1 in one place, and 0 from SAME_PLACE apart or with unlike sizes."""
        x, y = self.heads.T
        distance = np.hypot(SIDEWAYS_WEIGHT * (x[:, None] - x), y[:, None] - y)
        in_widths = distance / np.minimum(self.widths[:, None], self.widths)
        likeness = np.maximum(1 - (in_widths / SAME_PLACE) ** 2, 0)
        is_like_in_size = np.abs(np.log(self.widths[:, None] / self.widths)) < MAX_LOG_SIZE_RATIO
        return np.where(is_like_in_size, likeness, 0)

    def recurs(self, group: np.ndarray) -> bool:
        """Whether enough of the snapshots that show a group's place have someone in it."""
        if len(group) < min(MIN_DETECTIONS, len(self.placements)):
            return False
        place = np.median(self.bodies[group], 0, keepdims=True) / self.picture_size
        showing = sum(is_in_picture(moved_boxes(place, placement)).item() for placement in self.placements)
        return showing > 0 and len(group) >= MIN_SHARE * showing

    def are_one_student(self, group: np.ndarray, other: np.ndarray) -> bool:
        offset = np.median(self.heads[group], 0) - np.median(self.heads[other], 0)
        apart = np.linalg.norm(offset) / np.median(self.widths[group])
        if apart >= NEIGHBOURHOOD:
            return False
        together = np.isin(self.snapshot[group], self.snapshot[other]).mean()
        return bool(apart < SAME_PLACE or together <= SELDOM_TOGETHER)


def _recurring_places(detections: _Detections) -> tuple[np.ndarray, np.ndarray]:
    """Each place's upper-body box (places, 4) in pixels, and its person's whole height over width (places,)."""
    groups = _group_by_place(detections)
    bodies = [detections.bodies[group] for group in groups]
    boxes = np.array([np.median(group, 0) for group in bodies]).reshape(-1, 4)
    boxes[:, 3] = boxes[:, 1] + [np.quantile(sizes(group)[:, 1], HEIGHT_QUANTILE) for group in bodies]
    widths, heights = sizes(detections.people).T
    return boxes, np.array([np.median(heights[group] / widths[group]) for group in groups])


def _group_by_place(detections: _Detections) -> list[np.ndarray]:
    """Greedily, the densest group first. A group takes at most one detection from a snapshot.

    General clustering methods lack that rule, which is what keeps two close neighbours apart.
    """
    likeness = detections.likeness()
    is_free = np.ones(len(likeness), bool)
    groups: list[np.ndarray] = []
    while is_free.any():
        density = likeness @ is_free.astype(np.float32)
        centre = int(np.where(is_free, density, -1).argmax())
        near = np.flatnonzero(is_free & (likeness[centre] > 0))
        nearest_first = near[np.argsort(-likeness[centre, near], kind="stable")]
        _, first_of_snapshot = np.unique(detections.snapshot[nearest_first], return_index=True)
        group = nearest_first[first_of_snapshot]
        is_free &= likeness[centre] < CLAIMED_LIKENESS
        is_free[[centre, *group]] = False
        if detections.recurs(group) and not any(detections.are_one_student(group, other) for other in groups):
            groups.append(group)
    return groups


def _is_out_of_scale(boxes: np.ndarray, aspects: np.ndarray) -> np.ndarray:
    """Seated heads lie on one plane, so size follows from height in the picture. A standing teacher's does not."""
    if len(boxes) < MIN_SEATS_FOR_PERSPECTIVE:
        return aspects > SURELY_STANDING_ASPECT
    top, width = boxes[:, 1], body_unit(boxes)
    drop = top[:, None] - top
    is_lower = drop > ROW_GAP * np.median(width)  # [i, j]: place i is in a lower row than place j

    # Theil-Sen's line of width against height in the picture, from pairs in different rows.
    slopes = (width[:, None] - width)[is_lower] / drop[is_lower]
    slope = max(0, np.median(slopes)) if len(slopes) else 0
    intercept = np.median(width - slope * top)
    ratio = width / np.maximum(slope * top + intercept, MIN_EXPECTED_WIDTH * np.median(width))

    # Tall alone may be a front row with its legs in view; someone standing also towers over smaller people.
    towers_over = is_lower.T & (width[:, None] > TOWERING_RATIO * width)
    is_standing = (towers_over.sum(1) >= TOWERED_OVER) & (aspects > STANDING_ASPECT)
    return (ratio > MAX_WIDTH_RATIO) | (ratio < MIN_WIDTH_RATIO) | is_standing


def _is_poster_or_reflection(
    boxes: np.ndarray, snapshots: Sequence[Snapshot], placements: Sequence[np.ndarray]
) -> np.ndarray:
    """A face on a poster never moves while the students do, and a reflection in a window is faint."""
    patches: list[list[np.ndarray]] = [[] for _ in boxes]  # of each seat, from the snapshots that show it
    for snapshot, placement in zip(snapshots, placements, strict=True):
        in_snapshot = moved_boxes(boxes, placement)
        for seat in np.flatnonzero(is_in_picture(in_snapshot)):
            patches[seat].append(_patch(snapshot.small, np.clip(in_snapshot[seat], 0, 1)))
    change, seat_contrast = np.transpose([_change_and_contrast(np.array(of_seat)) for of_seat in patches])
    lively = np.quantile(change, LIVELY_QUANTILE)
    is_poster = (change < POSTER_CHANGE * lively) & (np.median(change) > MIN_LIVELY_CHANGE)
    is_reflection = seat_contrast < REFLECTION_CONTRAST * np.median(seat_contrast)
    return is_poster | is_reflection


def _change_and_contrast(patches: np.ndarray) -> tuple[float, float]:
    """How much one seat's patches (snapshots, rows, columns) differ, against their contrast; and the contrast."""
    if not len(patches):
        return 0, 0
    contrast = patches.std((1, 2), keepdims=True)
    normalised = (patches - patches.mean((1, 2), keepdims=True)) / (contrast + CONTRAST_FLOOR)
    deviation = np.abs(normalised - np.median(normalised, 0)).mean((1, 2))
    return np.quantile(deviation, CHANGE_QUANTILE).item(), np.quantile(contrast, CONTRAST_QUANTILE).item()


def _patch(picture: np.ndarray, box: np.ndarray) -> np.ndarray:
    """A box, in fractions of the picture, as a grey square of PATCH_SIZE."""
    x0, y0, x1, y1 = (box * np.tile(picture.shape[1::-1], 2)).astype(int)
    return cv2.resize(picture[y0 : y1 + 1, x0 : x1 + 1], PATCH_SIZE, interpolation=cv2.INTER_AREA).mean(-1)
