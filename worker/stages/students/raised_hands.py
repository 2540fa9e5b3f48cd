"""Decides whose hands are up, and gives the moments of the class as a whole.

A hand above the head counts on its own. One beside the face looks much like a cheek on a hand, and counts only when
many rise together. Neither counts in a seat that always looks so.
"""

import numpy as np
from scipy.ndimage import binary_propagation, median_filter, minimum_filter1d

from app.timeline.labels import RAISED
from app.timeline.model import Span
from app.timeline.segmentation import runs
from worker.media.shots import SAMPLE_MS
from worker.stages.students.class_context import in_class_context
from worker.stages.students.classifier import ANY_HAND, HIGH_HAND
from worker.stages.students.extraction import SeatPoses
from worker.stages.students.features import shoulder_width
from worker.stages.students.hand_search import NO_HAND

# Log odds. A high hand must once be sure, and is then up for as long as it is likely.
SURE, LIKELY = 3.0, 1.0
HELD = 2  # samples in a row: an arm that only passes, to the hair or into a sleeve, is not raised
HABIT_WINDOW = 180_000 // SAMPLE_MS + 1  # samples: nobody holds a hand up for half of this
MIN_HABIT_MOMENTS = 50_000 // SAMPLE_MS  # in a shorter shot, a hand may be up for most of the time
USUAL = -2.0  # log odds: what a seat usually has above this is taken off
LOOK_ALIKE_ALLOWANCE = 1.0  # log odds: the search was fitted against look-alikes, and most students are none
TOGETHER_SHARE, MIN_TOGETHER = 0.15, 3  # of the students seen, and in students
PLAIN = 1.5  # log odds, that MIN_TOGETHER must have on their own: the arms of group work add up to many doubtful hands
MAX_GAP = 4000 // SAMPLE_MS  # samples: a hand that is lost for so long is still the same moment


def raised_hands(poses: SeatPoses) -> np.ndarray:
    """(moments, seats) whether each student has a hand up."""
    anywhere, high = (_beyond_habit(poses, column) for column in (ANY_HAND, HIGH_HAND))
    is_high = _within_runs(high > SURE, _held(high > LIKELY))

    either = np.maximum(anywhere + LOOK_ALIKE_ALLOWANCE, np.where(is_high, high, NO_HAND))
    is_probable = in_class_context(np.stack([np.zeros_like(either), either], -1), poses.is_seen)[..., 1] > 0.5
    needed = np.maximum(MIN_TOGETHER, TOGETHER_SHARE * poses.is_seen.sum(1))
    are_plain = (anywhere > PLAIN) | is_high
    are_together = _held((is_probable.sum(1) >= needed) & (are_plain.sum(1) >= MIN_TOGETHER))
    return is_high | (is_probable & are_together[:, None])


def hands_track(counts: np.ndarray, duration_ms: int) -> list[Span]:
    """From the number of hands (moments,) that are up. A span says the most at once, and nothing of whose."""
    stretches: list[tuple[int, int]] = []
    for start, end in runs(counts > 0):
        if counts[start]:
            continues = stretches and start - stretches[-1][1] <= MAX_GAP
            stretches.append((stretches.pop()[0] if continues else start, end))
    return [
        Span(start * SAMPLE_MS, min(end * SAMPLE_MS, duration_ms), RAISED.key, count=int(counts[start:end].max()))
        for start, end in stretches
    ]


def _beyond_habit(poses: SeatPoses, column: int) -> np.ndarray:
    """Log odds (moments, seats), less what a chin on a hand or a lamp behind the head gives all the time."""
    # A back is the teacher's, or a reflection's, or that of a student who has turned to a group.
    is_from_front = poses.is_seen & (shoulder_width(poses.skeletons) >= 0)
    log_odds = np.where(is_from_front, poses.scores[..., column], NO_HAND)
    if len(log_odds) < MIN_HABIT_MOMENTS:
        return log_odds
    habit = np.column_stack([median_filter(seat, HABIT_WINDOW, mode="reflect") for seat in log_odds.T])
    return log_odds - np.maximum(habit - USUAL, 0)


def _held(is_up: np.ndarray) -> np.ndarray:
    """Without the runs along the first axis that are shorter than HELD."""
    return _within_runs(minimum_filter1d(is_up, HELD, 0, mode="constant"), is_up)


def _within_runs(is_seed: np.ndarray, is_up: np.ndarray) -> np.ndarray:
    """The runs of `is_up` along the first axis that hold a seed."""
    along_time = np.ones((3, *[1] * (is_up.ndim - 1)), bool)
    return binary_propagation(is_seed & is_up, along_time, is_up)
