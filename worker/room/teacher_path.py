"""The teacher through a recording, twice a second, as the stages hand it to one another."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import median_filter

from app.timeline.segmentation import runs
from worker.models.pose import JOINTS
from worker.room.body import torso_length

STEP_MS = 500
BRIDGED = 2000 // STEP_MS  # a shorter loss is the tracker's, not the teacher's absence
ROW = np.dtype(
    [
        ("step", np.int32),
        ("framing", np.int16),  # -1 while the camera moves
        ("points", np.float32, (JOINTS, 2)),  # picture widths
        ("visibility", np.float16, JOINTS),
        ("body_flow", np.float32, 2),  # picture widths since the step before
        ("hand_flow", np.float32, 2),  # of each hand, apart from the body's
        ("pan", np.float32, 2),  # of the whole picture
        ("torso_pixels", np.float32),
    ]
)


@dataclass(frozen=True)
class TeacherPath:
    rows: np.ndarray  # one for every step; where the teacher is not seen, the nearest in which they were
    is_seen: np.ndarray
    torso: np.ndarray  # picture widths, steadied

    @classmethod
    def from_rows(cls, rows: np.ndarray, duration_ms: int) -> "TeacherPath":
        steps = np.arange(-(-duration_ms // STEP_MS))
        is_seen = np.isin(steps, rows["step"])
        for start, end in runs(is_seen.copy()):
            is_seen[start:end] |= end - start <= (BRIDGED if start and end < len(steps) else 1)
        filled = rows[np.interp(steps, rows["step"], np.arange(len(rows))).round().astype(int)]
        return cls(filled, is_seen, median_filter(torso_length(filled["points"]), 5, mode="nearest"))

    @property
    def points(self) -> np.ndarray:
        return self.rows["points"]


@dataclass(frozen=True)
class TeacherPose:
    """The teacher in one frame."""

    points: np.ndarray  # (JOINTS, 2) pixels


@dataclass(frozen=True)
class TeacherActions:
    labels: np.ndarray  # (steps,) keys of the teacher track's labels
