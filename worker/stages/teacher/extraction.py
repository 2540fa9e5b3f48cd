"""Measures the teacher twice a second: their skeleton, and how it and the picture have moved."""

from dataclasses import dataclass

import cv2
import numpy as np

from worker.media.frames import shrink
from worker.models.crops import cut_out
from worker.models.loading import Models
from worker.models.pose import HIPS, SHOULDERS, Pose
from worker.pipeline.measurements import Measurements, array_of
from worker.pipeline.stage import Frame
from worker.pipeline.survey import Survey
from worker.room.body import FINGERS, torso_length
from worker.room.teacher_path import ROW, STEP_MS, TeacherPose
from worker.stages.teacher.tracking import Tracker

FLOW_SIDE = 96
PAN_SIZE = (160, 90)


@dataclass(frozen=True)
class PathMeasurements(Measurements):
    KEY, VERSION = "teacher", 1

    path: np.ndarray = array_of(ROW)  # one for each step in which the teacher was found


class PathExtractor:
    def __init__(self, survey: Survey, models: Models) -> None:
        self._survey, self._tracker = survey, Tracker(models)
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
        self._before: np.ndarray | None = None
        self._rows: list[tuple] = []

    def add(self, frame: Frame) -> TeacherPose | None:
        picture, width = frame.picture, frame.picture.shape[1]
        before, self._before = picture if self._before is None else self._before, picture
        if not (pose := self._tracker.follow(frame.time_ms, picture, self._survey.scenery_of(frame.framing))):
            return None
        body_flow, hand_flow = self._flows(before, picture, pose)
        framing, pan = (-1, _pan(before, picture)) if frame.framing is None else (frame.framing, (0, 0))
        place = (frame.time_ms // STEP_MS, framing, pose.points / width, pose.visibility)
        self._rows.append((*place, body_flow / width, hand_flow / width, pan, torso_length(pose.points)))
        return TeacherPose(pose.points)

    def finish(self) -> PathMeasurements:
        return PathMeasurements(np.array(self._rows, ROW))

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
