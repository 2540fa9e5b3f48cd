"""Measures the teacher twice a second, and gathers those measurements into their path through the recording."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.ndimage import median_filter

from app.timeline.segmentation import runs
from worker.media.frames import shrink
from worker.models.crops import cut_out
from worker.models.loading import Models
from worker.models.pose import HIPS, JOINTS, SHOULDERS, Pose
from worker.pipeline.stage import Frame
from worker.pipeline.survey import Survey
from worker.room.body import FINGERS, torso_length
from worker.stages.teacher.tracking import Tracker

STEP_MS = 500
BRIDGED = 2000 // STEP_MS  # a shorter loss is the tracker's, not the teacher's absence
FLOW_SIDE = 96
PAN_SIZE = (160, 90)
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


class PathExtractor:
    def __init__(self, survey: Survey, models: Models) -> None:
        self._survey, self._tracker = survey, Tracker(models)
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
        self._before: np.ndarray | None = None
        self._rows: list[tuple] = []

    def add(self, frame: Frame) -> None:
        picture, width = frame.picture, frame.picture.shape[1]
        before, self._before = picture if self._before is None else self._before, picture
        if pose := self._tracker.follow(frame.time_ms, picture, self._survey.scenery_of(frame.framing)):
            frame.teacher = pose.points
            body_flow, hand_flow = self._flows(before, picture, pose)
            framing, pan = (-1, _pan(before, picture)) if frame.framing is None else (frame.framing, (0, 0))
            place = (frame.time_ms // STEP_MS, framing, pose.points / width, pose.visibility)
            self._rows.append((*place, body_flow / width, hand_flow / width, pan, torso_length(pose.points)))

    def rows(self) -> np.ndarray:
        return np.array(self._rows, ROW)

    def _flows(self, before: np.ndarray, now: np.ndarray, pose: Pose) -> tuple[np.ndarray, np.ndarray]:
        corner, side = pose.region[:2], pose.region[2]
        crops = (
            cut_out(picture, np.r_[corner, corner + side], corner, side, FLOW_SIDE)[0] for picture in (now, before)
        )
        later, earlier = ((255 * crop[..., 1]).astype(np.uint8) for crop in crops)
        flow = -self._flow.calc(later, earlier, np.empty(0, np.float32)) * side / FLOW_SIDE
        columns, rows = np.clip((pose.points - corner) * FLOW_SIDE / side, 0, FLOW_SIDE - 1).astype(int).T
        at_joints = flow[rows, columns]
        body = np.median(at_joints[[*SHOULDERS, *HIPS]], 0)
        return body, np.linalg.norm(at_joints[FINGERS] - body, axis=1)


def _pan(before: np.ndarray, now: np.ndarray) -> np.ndarray:
    earlier, later = (shrink(picture, *PAN_SIZE)[..., 1].astype(np.float32) for picture in (before, now))
    shift, _ = cv2.phaseCorrelate(earlier, later, cv2.createHanningWindow(PAN_SIZE, cv2.CV_32F))
    return np.array(shift) / PAN_SIZE * [1, now.shape[0] / now.shape[1]]
