"""Reads one person's body with MediaPipe's BlazePose landmark model."""

import math
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from worker.inference.catalogue import POSE
from worker.inference.crops import cut_out
from worker.inference.runtime import Network

SIDE = 256  # pixels of the model's input
HEAT_SIDE = 64
# The region that the model reads, in units of the person's width: it expects a whole body around the hips.
REGION_SIDE = 2.8
REGION_DROP = 1.2
MARGIN = np.array([-0.25, -0.25, 0.25, 0.1])  # kept around the box; beyond it the model jumps to neighbours
HEAT_CELLS = np.array(
    [((x + 0.5) / HEAT_SIDE, (y + 0.5) / HEAT_SIDE, 1) for y, x in np.ndindex(HEAT_SIDE, HEAT_SIDE)], np.float32
)
INNER_LAYERS = ((88, 16, 16), (144, 8, 8))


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
    """Positions are pixels of the picture. The model gives each joint twice; its heat maps are the more exact."""

    presence: float  # 0 to 1: that the region holds a person
    points: np.ndarray  # (JOINTS, 2), always a plausible skeleton
    visibility: np.ndarray  # (JOINTS,) log odds
    heat: np.ndarray  # (JOINTS, HEAT_SIDE, HEAT_SIDE) log odds of each joint over the region
    peaks: np.ndarray  # (JOINTS,) the highest of each
    layers: tuple[np.ndarray, ...]  # INNER_LAYERS over the region
    region: np.ndarray  # x0, y0, side
    next_region: np.ndarray  # the region that would suit this body best

    @cached_property
    def heat_points(self) -> np.ndarray:
        """The soft maximum of each map of the upper body: (LEFT_HIP, 2)."""
        weights = 2 * self.heat[: Joint.LEFT_HIP]
        weights -= 2 * self.peaks[: Joint.LEFT_HIP, None, None]
        np.exp(weights.clip(-40, 0, out=weights), out=weights)
        x, y, total = (weights.reshape(len(weights), -1) @ HEAT_CELLS).T
        return np.column_stack([x / total, y / total]) * self.region[2] + self.region[:2]

    @property
    def clarity(self) -> float:
        """Log odds of the head and shoulders. Unlike `presence` it falls when the region holds only furniture."""
        return float(self.peaks[[*HEAD, *SHOULDERS]].mean())

    @property
    def faces_camera(self) -> bool:
        return bool(self.points[Joint.LEFT_SHOULDER, 0] > self.points[Joint.RIGHT_SHOULDER, 0])


class PoseReader:
    def __init__(self, models: Path, threads: int) -> None:
        outputs = ("Identity", "Identity_1", "Identity_3")  # landmarks, presence, heat maps
        self._network = Network.from_tflite(models / POSE.name, outputs, INNER_LAYERS, threads)

    def read(self, picture: np.ndarray, box: np.ndarray) -> Pose:
        """The person whose upper body fills a pixel box of an RGB picture."""
        unit = body_unit(box)
        side = REGION_SIDE * unit
        region = np.array([(box[0] + box[2] - side) / 2, box[1] + REGION_DROP * unit - side / 2, side])
        return self.read_region(picture, region, kept_area(box))

    def read_region(self, picture: np.ndarray, region: np.ndarray, kept: np.ndarray) -> Pose:
        """The person whose hips are in the middle of a square region. What is outside the `kept` box is greyed out."""
        landmarks, presence, heat, *layers = self._network(cut_out(picture, kept, region[:2], region[2], SIDE))
        heat = cv2.transpose(heat.reshape(HEAT_SIDE**2, -1))[:JOINTS].reshape(JOINTS, HEAT_SIDE, HEAT_SIDE)
        corner, side, landmarks = region[:2], region[2], landmarks.reshape(-1, 5)
        points = landmarks[:, :2] * side / SIDE + corner
        reach = 1.25 * math.dist(points[BODY_EDGE], points[BODY_CENTRE])
        peaks = heat.reshape(JOINTS, -1).max(1)
        return Pose(
            presence=presence.item(),
            points=points[:JOINTS],
            visibility=landmarks[:JOINTS, 3],
            heat=heat,
            peaks=peaks,
            layers=tuple(layer[0] for layer in layers),
            region=region,
            next_region=np.array([*(points[BODY_CENTRE] - reach), 2 * reach]),
        )


def kept_area(box: np.ndarray) -> np.ndarray:
    return box + MARGIN * body_unit(box)


def body_unit(boxes: np.ndarray) -> np.ndarray:
    """About the width of the person in an upper-body box; steadier than either side of it."""
    return 0.92 * np.sqrt((boxes[..., 2] - boxes[..., 0]) * (boxes[..., 3] - boxes[..., 1]))
