"""Tells what a recording shows: the students, the teacher, both, or a computer's screen."""

from collections import Counter
from collections.abc import Sequence

import cv2
import numpy as np

from app.timeline.model import Box, View
from worker.media.frames import blanked
from worker.models.boxes import sizes
from worker.room.seats import STANDING_ASPECT, seats_in_picture
from worker.room.snapshots import Snapshot
from worker.room.teacher_choice import is_at_front

MIN_CLASS = 3  # seats: one or two who stay put are the teacher and a guest
PIXEL_STRIDE = 4  # every fourth row and column is enough for a histogram
MIN_FACING_SHARE = 0.5  # of the seated people, for a class that is seen from the front
PAGE_COLOUR = 0.3  # of a picture in exactly one colour: software draws that, and cameras do not
BAR_LEVEL = 20  # of 255, which compression does not lift black above
LARGE_PERSON = 0.4  # of the picture's height: more than a webcam's inset
TEACHER_PRESENT = 0.5  # of the snapshots
SECOND_SUBJECT = 0.2  # of the time, for a recording that cuts between students and teacher


def has_page_colour(picture: np.ndarray, excluded: Sequence[Box] = ()) -> bool:
    """Whether much of an RGB picture is one flat colour, as a slide's or a window's background is."""
    grey = cv2.cvtColor(np.ascontiguousarray(picture[::PIXEL_STRIDE, ::PIXEL_STRIDE]), cv2.COLOR_RGB2GRAY)
    # Black bars and the blanks of excluded areas are one colour too, so only what lies beside them counts.
    is_shown = blanked(np.zeros_like(grey), excluded) == 0
    is_lit = is_shown & (grey > BAR_LEVEL)
    between_bars = grey[is_shown & is_lit.any(1)[:, None] & is_lit.any(0)]
    counts = np.bincount(between_bars.ravel(), minlength=256)
    commonest = (counts[:-1] + counts[1:]).max()  # compression may spread one level over two
    return bool(commonest >= PAGE_COLOUR * counts.sum())


def is_screen_capture(snapshots: Sequence[Snapshot]) -> bool:
    """For snapshots of which `has_page_colour`: an overexposed room has it too, but also a teacher or a class."""
    return 2 * sum(map(_shows_room, snapshots)) < len(snapshots)


def _shows_room(snapshot: Snapshot) -> bool:
    heights = sizes(snapshot.people)[:, 1]
    return len(heights) >= MIN_CLASS or bool((heights > LARGE_PERSON * snapshot.size[1]).any())


def is_from_behind(snapshots: Sequence[Snapshot], seats: int) -> bool:
    """Whether there is a class, and most of it has its back to the camera."""
    facing = [faces for snapshot in snapshots for faces in snapshot.facing]
    return seats >= MIN_CLASS and bool(facing) and np.mean(facing).item() < MIN_FACING_SHARE


def shows_crowd(snapshots: Sequence[Snapshot]) -> bool:
    """Whether several people sit in a good part of the snapshots, which need not share a camera position."""
    crowded = sum(len(seats_in_picture(snapshot)) >= MIN_CLASS for snapshot in snapshots)
    return crowded > SECOND_SUBJECT * len(snapshots)


def shows_class(snapshots: Sequence[Snapshot]) -> bool:
    """Whether there is such a crowd, and it is seen from the front."""
    return shows_crowd(snapshots) and not is_from_behind(snapshots, MIN_CLASS)


def view_of(snapshots: Sequence[Snapshot], seats: int, surfaces: Sequence[np.ndarray]) -> View:
    """The view of one framing. `surfaces` are its screens and boards."""
    if seats < MIN_CLASS or is_from_behind(snapshots, seats):
        return "teacher"

    def shows_teacher(snapshot: Snapshot) -> bool:
        size = sizes(snapshot.people)
        standing = snapshot.people[size[:, 1] > STANDING_ASPECT * size[:, 0]] / np.tile(snapshot.size, 2)
        return any(is_at_front(box, surfaces) for box in standing)

    return "both" if np.mean([shows_teacher(snapshot) for snapshot in snapshots]) >= TEACHER_PRESENT else "students"


def overall_view(shown_ms: Counter[View], has_class_seats: bool) -> View:
    """The view of a recording, from how long it shows each. A seated class counts, however briefly it is shown."""
    if not shown_ms.total():
        return "teacher"
    sole_subject_ms = (1 - SECOND_SUBJECT) * shown_ms.total()
    if shown_ms["teacher"] > sole_subject_ms:
        return "both" if has_class_seats else "teacher"
    return "students" if shown_ms["students"] > sole_subject_ms else "both"
