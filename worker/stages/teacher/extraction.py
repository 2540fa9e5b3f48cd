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
from worker.room.teacher_path import CAMERA_MOVING, ROW, STEP_MS, TeacherPose
from worker.stages.teacher.tracking import Tracker

FLOW_SIDE = 96  # pixels: the teacher's region is shrunk to this, to keep optical flow cheap
PAN_SIZE = (160, 90)  # pixels: and so is the whole picture, to measure the camera's motion


@dataclass(frozen=True)
class PathMeasurements(Measurements):
    KEY, VERSION = "teacher", 1

    path: np.ndarray = array_of(ROW)  # one for each step in which the teacher was found


class PathExtractor:
    """Takes the frames of one piece in order, and gives a row of the path for each that shows the teacher."""

    def __init__(self, survey: Survey, models: Models) -> None:
        self.survey, self._tracker = survey, Tracker(models)
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
        self._previous: np.ndarray | None = None
        self._rows: list[tuple] = []

    def add(self, frame: Frame) -> TeacherPose | None:
        picture, width = frame.picture, frame.picture.shape[1]
        previous = picture if self._previous is None else self._previous
        self._previous = picture
        pose = self._tracker.follow(frame.time_ms, picture, self.survey.scenery_of(frame.framing))
        if pose is None:
            return None
        body_flow, hand_flow = self._optical_flow(previous, picture, pose)
        self._rows.append(
            (
                frame.time_ms // STEP_MS,
                CAMERA_MOVING if frame.framing is None else frame.framing,
                pose.points / width,
                pose.visibility,
                body_flow / width,
                hand_flow / width,
                _camera_pan(previous, picture) if frame.framing is None else (0, 0),
                torso_length(pose.points),
            )
        )
        return TeacherPose(pose.points)

    def finish(self) -> PathMeasurements:
        """The rows since this was last called."""
        rows, self._rows = self._rows, []
        return PathMeasurements(np.array(rows, ROW))

    def _optical_flow(self, previous: np.ndarray, picture: np.ndarray, pose: Pose) -> tuple[np.ndarray, np.ndarray]:
        """In pixels since the previous picture: the torso's motion (2,), and each hand's speed apart from it (2,)."""
        corner, side = pose.region[:2], pose.region[2]

        def green_crop(source: np.ndarray) -> np.ndarray:
            crop = cut_out(source, np.r_[corner, corner + side], corner, side, FLOW_SIDE)[0]
            return (255 * crop[..., 1]).astype(np.uint8)

        # Backwards in time, since the joints are known in the later picture.
        backward = self._flow.calc(green_crop(picture), green_crop(previous), np.empty(0, np.float32))
        flow = -backward * side / FLOW_SIDE
        columns, rows = np.clip((pose.points - corner) * FLOW_SIDE / side, 0, FLOW_SIDE - 1).astype(int).T
        at_joints = flow[rows, columns]
        body = np.median(at_joints[[*SHOULDERS, *HIPS]], 0)
        return body, np.linalg.norm(at_joints[FINGERS] - body, axis=1)


def _camera_pan(previous: np.ndarray, picture: np.ndarray) -> np.ndarray:
    """(2,) the shift of the whole picture, in picture widths."""
    earlier, later = (shrink(source, *PAN_SIZE)[..., 1].astype(np.float32) for source in (previous, picture))
    shift, _ = cv2.phaseCorrelate(earlier, later, cv2.createHanningWindow(PAN_SIZE, cv2.CV_32F))
    height, width = picture.shape[:2]
    return np.array(shift) / PAN_SIZE * [1, height / width]
