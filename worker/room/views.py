"""Tells what a recording shows: the students, the teacher, both, or a computer's screen."""

from collections import Counter
from collections.abc import Sequence

import cv2
import numpy as np

from app.timeline.model import Box, View
from worker.media.frames import blanked
from worker.models.boxes import sizes
from worker.room.seats import STANDING
from worker.room.snapshots import Snapshot
from worker.room.teacher_choice import is_at_front

MIN_CLASS = 3  # seats
PAGE_COLOUR = 0.3  # of a picture in exactly one colour: software draws that, and cameras do not
BAR_LEVEL = 20  # of 255, which compression does not lift black above
LARGE_PERSON = 0.4  # of the picture's height: more than a webcam's inset
TEACHER_PRESENT = 0.5  # of the looks
SECOND_SUBJECT = 0.2  # of the time, for a recording that cuts between students and teacher


def has_page_colour(picture: np.ndarray, excluded: Sequence[Box] = ()) -> bool:
    grey = cv2.cvtColor(np.ascontiguousarray(picture[::4, ::4]), cv2.COLOR_RGB2GRAY)
    # Black bars and the blanks of excluded areas are one colour too, so only what lies beside them counts.
    is_shown = blanked(np.zeros_like(grey), excluded) == 0
    is_lit = is_shown & (grey > BAR_LEVEL)
    between_bars = grey[is_shown & is_lit.any(1)[:, None] & is_lit.any(0)]
    counts = np.bincount(between_bars.ravel(), minlength=256)
    return bool((counts[:-1] + counts[1:]).max() >= PAGE_COLOUR * counts.sum())


def is_screen_capture(looks: Sequence[Snapshot]) -> bool:
    """For looks of which `has_page_colour`: an overexposed room has it too, but also a teacher or a class."""
    shows_room = [
        len(look.people) >= MIN_CLASS or (sizes(look.people)[:, 1] > LARGE_PERSON * look.size[1]).any()
        for look in looks
    ]
    return 2 * sum(map(bool, shows_room)) < len(looks)


def is_from_behind(looks: Sequence[Snapshot], seats: int) -> bool:
    facing = [faces for look in looks for faces in look.facing]
    return seats >= MIN_CLASS and bool(facing) and np.mean(facing).item() < 0.5


def view_of(looks: Sequence[Snapshot], seats: int, surfaces: Sequence[np.ndarray]) -> View:
    """The view of one framing. `surfaces` are its screens and boards."""
    if seats < MIN_CLASS or is_from_behind(looks, seats):
        return "teacher"

    def shows_teacher(look: Snapshot) -> bool:
        size = sizes(look.people)
        standing = look.people[size[:, 1] > STANDING * size[:, 0]] / np.tile(look.size, 2)
        return any(is_at_front(box, surfaces) for box in standing)

    return "both" if np.mean([shows_teacher(look) for look in looks]) >= TEACHER_PRESENT else "students"


def overall_view(shown_ms: Counter[View]) -> View:
    others_ms = (1 - SECOND_SUBJECT) * shown_ms.total()
    students, teacher = shown_ms["teacher"] <= others_ms, shown_ms["students"] <= others_ms
    if not shown_ms.total():
        return "teacher"  # a camera that never rests is following someone
    return "both" if students and teacher else "students" if students else "teacher"
