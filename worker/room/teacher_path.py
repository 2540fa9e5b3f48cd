"""The teacher through a recording, twice a second, as the stages hand it to one another."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import median_filter

from app.timeline.segmentation import runs
from worker.models.pose import JOINTS
from worker.room.body import torso_length

STEP_MS = 500
MAX_LOST_STEPS = 2000 // STEP_MS  # a shorter loss is the tracker's, not the teacher's absence
MAX_LOST_STEPS_AT_ENDS = 1  # of the recording, where only one side vouches for it
TORSO_WINDOW_STEPS = 5  # of a median, since the pose model's torso jitters
CAMERA_MOVING = -1  # in place of a framing
ROW = np.dtype(
    [
        ("step", np.int32),
        ("framing", np.int16),  # or CAMERA_MOVING
        ("points", np.float32, (JOINTS, 2)),  # picture widths
        ("visibility", np.float16, JOINTS),  # log odds
        ("body_flow", np.float32, 2),  # picture widths since the step before
        ("hand_flow", np.float32, 2),  # of each hand, apart from the body's
        ("pan", np.float32, 2),  # of the whole picture
        ("torso_pixels", np.float32),
    ]
)


@dataclass(frozen=True)
class TeacherPath:
    rows: np.ndarray  # (steps,) of ROW; where the teacher is not seen, the nearest in which they were
    is_seen: np.ndarray  # (steps,)
    torso: np.ndarray  # (steps,) its length in picture widths, smoothed

    @classmethod
    def from_rows(cls, rows: np.ndarray, duration_ms: int, is_causal: bool = False) -> "TeacherPath":
        """From the rows of the steps at which the teacher was found. There must be at least one.

        A causal path ends at the present moment, so a loss at its end may yet turn out to be the tracker's.
        """
        steps = np.arange(math.ceil(duration_ms / STEP_MS))
        is_found = np.isin(steps, rows["step"])
        is_seen = is_found.copy()
        for start, end in runs(is_found):
            is_at_an_end = start == 0 or (end == len(steps) and not is_causal)
            if end - start <= (MAX_LOST_STEPS_AT_ENDS if is_at_an_end else MAX_LOST_STEPS):
                is_seen[start:end] = True
        nearest = np.interp(steps, rows["step"], np.arange(len(rows))).round().astype(int)
        filled = rows[nearest]
        return cls(filled, is_seen, median_filter(torso_length(filled["points"]), TORSO_WINDOW_STEPS, mode="nearest"))

    @property
    def points(self) -> np.ndarray:
        """(steps, JOINTS, 2) in picture widths."""
        return self.rows["points"]


@dataclass(frozen=True)
class TeacherPose:
    """The teacher in one frame."""

    points: np.ndarray  # (JOINTS, 2) pixels


@dataclass(frozen=True)
class TeacherActions:
    labels: np.ndarray  # (steps,) keys of the teacher track's labels
