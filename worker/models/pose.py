"""Reads one person's body with MediaPipe's BlazePose landmark model."""

import math
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

import numpy as np
import openvino as ov
import openvino.opset13 as op

from worker.models.catalogue import POSE
from worker.models.crops import cut_out
from worker.models.runtime import Network, read_model

SIDE = 256  # pixels of the model's input
OUTPUTS = ("Identity", "Identity_1", "Identity_3")  # its names for landmarks, presence and heat maps
# The region that the model reads, in units of the person's width: it expects a whole body around the hips.
REGION_SIDE = 2.8
REGION_DROP = 1.2  # from the top of the box to the region's middle
MARGIN = np.array([-0.25, -0.25, 0.25, 0.1])  # kept around the box; beyond it the model jumps to neighbours
NEXT_REGION_SCALE = 1.25  # of the body's circle, as in MediaPipe's own tracking
LANDMARK_VALUES, VISIBILITY = 5, 3  # x, y, z, visibility and presence; and the place of the fourth
WIDTH_PER_MEAN_SIDE = 0.92  # a person's width, over the geometric mean of their upper-body box's sides


class Joint(IntEnum):
    """BlazePose's numbers. Left is the person's left."""

    NOSE = 0
    LEFT_EYE = 2
    RIGHT_EYE = 5
    LEFT_EAR = 7
    RIGHT_EAR = 8
    LEFT_MOUTH = 9
    RIGHT_MOUTH = 10
    LEFT_SHOULDER = 11
    RIGHT_SHOULDER = 12
    LEFT_ELBOW = 13
    RIGHT_ELBOW = 14
    LEFT_WRIST = 15
    RIGHT_WRIST = 16
    LEFT_INDEX = 19
    RIGHT_INDEX = 20
    LEFT_HIP = 23
    RIGHT_HIP = 24
    LEFT_ANKLE = 27
    RIGHT_ANKLE = 28


HEAD = [Joint.NOSE, Joint.LEFT_EAR, Joint.RIGHT_EAR]
EYES = [Joint.LEFT_EYE, Joint.RIGHT_EYE]
EARS = [Joint.LEFT_EAR, Joint.RIGHT_EAR]
MOUTH = [Joint.LEFT_MOUTH, Joint.RIGHT_MOUTH]
SHOULDERS = [Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER]
ELBOWS = [Joint.LEFT_ELBOW, Joint.RIGHT_ELBOW]
WRISTS = [Joint.LEFT_WRIST, Joint.RIGHT_WRIST]
HANDS = [*WRISTS, Joint.LEFT_INDEX, Joint.RIGHT_INDEX]
HIPS = [Joint.LEFT_HIP, Joint.RIGHT_HIP]
ANKLES = [Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE]
JOINTS = Joint.RIGHT_ANKLE + 1
BODY_CENTRE, BODY_EDGE = 33, 34  # two further landmarks, which say where to look next


@dataclass(frozen=True)
class Pose:
    """Positions are pixels of the picture."""

    presence: float  # 0 to 1: that the region holds a person
    points: np.ndarray  # (JOINTS, 2), always a plausible skeleton
    visibility: np.ndarray  # (JOINTS,) log odds
    peaks: np.ndarray  # (JOINTS,) the highest log odds in each joint's heat map
    region: np.ndarray  # x0, y0, side
    next_region: np.ndarray  # the region that would suit this body best

    @property
    def clarity(self) -> float:
        """Log odds of the head and shoulders. Unlike `presence` it falls when the region holds only furniture."""
        return float(self.peaks[[*HEAD, *SHOULDERS]].mean())

    @property
    def faces_camera(self) -> bool:
        return bool(self.points[Joint.LEFT_SHOULDER, 0] > self.points[Joint.RIGHT_SHOULDER, 0])


class PoseReader:
    def __init__(self, models: Path, threads: int) -> None:
        whole = read_model(models / POSE.name)
        landmarks, presence, heat = outputs_of(whole)
        peaks = op.reduce_max(heat, [1, 2]).output(0)
        self._network = Network(ov.Model([landmarks, presence, peaks], whole.get_parameters()), threads)

    def read(self, picture: np.ndarray, box: np.ndarray) -> Pose:
        """The person whose upper body fills a pixel box of an RGB picture."""
        body_width = body_unit(box)
        side = REGION_SIDE * body_width
        left = (box[0] + box[2] - side) / 2
        top = box[1] + REGION_DROP * body_width - side / 2
        return self.read_region(picture, np.array([left, top, side]), kept_area(box))

    def read_region(self, picture: np.ndarray, region: np.ndarray, kept: np.ndarray) -> Pose:
        """The person whose hips are in the middle of a square region. What is outside the `kept` box is greyed out."""
        corner, side = region[:2], region[2]
        landmarks, presence, peaks = self._network(cut_out(picture, kept, corner, side, SIDE))
        landmarks = landmarks.reshape(-1, LANDMARK_VALUES)
        points = landmarks[:, :2] * side / SIDE + corner
        reach = NEXT_REGION_SCALE * math.dist(points[BODY_EDGE], points[BODY_CENTRE])
        return Pose(
            presence=presence.item(),
            points=points[:JOINTS],
            visibility=landmarks[:JOINTS, VISIBILITY],
            peaks=peaks[0, :JOINTS],
            region=region,
            next_region=np.array([*(points[BODY_CENTRE] - reach), 2 * reach]),
        )


def outputs_of(model: ov.Model) -> list[ov.Output]:
    """The pose model's landmarks, presence and heat maps."""
    return [model.output(name).get_node().input_value(0) for name in OUTPUTS]


def kept_area(box: np.ndarray) -> np.ndarray:
    """The part of the picture that the model may see, for an upper-body box."""
    return box + MARGIN * body_unit(box)


def body_unit(boxes: np.ndarray) -> np.ndarray:
    """About the width of the person in an upper-body box; steadier than either side of it."""
    return WIDTH_PER_MEAN_SIDE * np.sqrt((boxes[..., 2] - boxes[..., 0]) * (boxes[..., 3] - boxes[..., 1]))
