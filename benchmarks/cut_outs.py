"""Cuts a real teacher out of two frames of a clip, for the composed lectures. Lengths are in pixels."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from worker.media.frames import read_pictures
from worker.media.probe import probe
from worker.models.loading import Models
from worker.models.pose import WRISTS
from worker.room.body import torso_length

TORSO = 150  # the length to which a cut-out's is scaled
LEG_EXTENSION = 720  # the last row is repeated so often, to reach the foot of any composed picture

# All chosen by eye on whiteboard.mp4.
FACING_MS, WRITING_MS = 4700, 6700
SIDE_MARGIN, FOOT_TRIM = 6, 8  # added beside the detected box, and taken off its foot
WRIST_TO_PEN = 12  # upwards
REGION_HEIGHTS, HEADROOM_SHARE = 1.7, 0.08  # the pose model's square, in heights of the box, and its share above it
WALL_LEVEL = 125  # GrabCut keeps scraps of wall, which are lighter than he is
GRABCUT_ITERATIONS = 5
GRABCUT_MODEL_SHAPE = (1, 65)  # OpenCV's own


@dataclass(frozen=True)
class CutOut:
    pixels: np.ndarray  # (height, width, 4) RGBA
    hand: np.ndarray  # x and y of the higher one

    @property
    def width(self) -> int:
        return self.pixels.shape[1]

    def mirrored(self) -> "CutOut":
        return CutOut(self.pixels[:, ::-1], np.array([self.width - self.hand[0], self.hand[1]]))


def cut_outs(clip: Path, models: Models) -> tuple[CutOut, CutOut]:
    """The teacher of whiteboard.mp4 facing the class, and writing."""
    pictures = read_pictures(probe([clip], [clip.name]), [FACING_MS, WRITING_MS], slack_ms=1)
    facing, writing = (_cut_out(picture, models) for _, picture in pictures)
    return facing, writing


def _cut_out(picture: np.ndarray, models: Models) -> CutOut:
    x0, y0, x1, y1 = models.people.find_within(picture, np.r_[0, 0, picture.shape[1::-1]])[0].astype(int)
    side = REGION_HEIGHTS * (y1 - y0)
    region = np.array([(x0 + x1 - side) / 2, y0 - HEADROOM_SHARE * side, side])
    points = models.pose.read_region(picture, region, np.array([x0, 0, x1, y1])).points
    scale = TORSO / torso_length(points)

    left, right = x0 - SIDE_MARGIN, x1 + SIDE_MARGIN
    with_opacity = np.dstack([picture, 255 * _foreground(picture, left, right, y1)])
    pixels = cv2.resize(with_opacity[: y1 - FOOT_TRIM, left:right], None, fx=scale, fy=scale)
    lengthened = np.pad(pixels, ((0, LEG_EXTENSION), (0, 0), (0, 0)), "edge")
    higher_wrist = points[WRISTS][points[WRISTS, 1].argmin()]
    return CutOut(lengthened, (higher_wrist - [left, WRIST_TO_PEN]) * scale)


def _foreground(picture: np.ndarray, left: int, right: int, bottom: int) -> np.ndarray:
    """(height, width): 1 on the teacher, who reaches from the top of the picture to `bottom`, and 0 elsewhere."""
    mask = np.zeros(picture.shape[:2], np.uint8)
    rectangle = (left, 1, right - left, bottom - 2)
    background, foreground = np.zeros(GRABCUT_MODEL_SHAPE), np.zeros(GRABCUT_MODEL_SHAPE)
    cv2.setRNGSeed(0)
    cv2.grabCut(picture, mask, rectangle, background, foreground, GRABCUT_ITERATIONS, cv2.GC_INIT_WITH_RECT)
    is_teacher = np.isin(mask, [cv2.GC_FGD, cv2.GC_PR_FGD]) & (picture.min(-1) < WALL_LEVEL)
    return cv2.morphologyEx(is_teacher.astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3)))
