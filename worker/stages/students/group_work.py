"""Whether the class works in groups: students leave their usual places, or neighbours turn opposite ways."""

import numpy as np

from app.timeline.segmentation import ramp
from worker.models.pose import body_unit
from worker.room.seats import head_places
from worker.stages.students.classifier import AWAY
from worker.stages.students.extraction import SeatPoses
from worker.stages.students.features import NOSE, SHOULDER_PAIR, shoulder_width, sideways

MIN_STUDENTS = 4  # fewer do not make two groups
# The three signs that a student is out of their usual place.
SHOULDERS_TURNED = 0.6  # of the anchor's shoulder width
SHOULDERS_MOVED, HEAD_MOVED = 0.18, 0.3  # body widths
CLEAR_TURN = 0.06  # body widths that the nose has moved between the ears
ROW_DISTANCE_WEIGHT = 2  # a neighbour is the next seat in the row, sooner than the one behind
# Soft thresholds: the evidence grows from none to full between each pair.
REGROUPED = (0.22, 0.42)  # share of the class out of their usual places: from fidgeting to sitting in groups
LOOKING_AWAY = (0.3, 0.6)  # share of the class
BACKS_TURNED = (0.08, 0.22)  # share of the class
TURNED_AS_ONE, TURNED_TO_EACH_OTHER = (0.5, 0.8), (-0.1, -0.5)  # agreement of neighbours' turns


def group_work_score(poses: SeatPoses, anchors: np.ndarray, postures: np.ndarray, trust: float) -> np.ndarray:
    """From 0 to 1 for each moment. `anchors` and `postures` are as in `Behaviour`; `trust` in the anchors is 0 to 1."""
    agreement = _neighbours_agreement(poses, anchors)
    looking_away = ramp(poses.class_mean(postures[..., AWAY]), LOOKING_AWAY)

    regrouped = ramp(_share_out_of_place(poses, anchors), REGROUPED) * (1 - ramp(agreement, TURNED_AS_ONE))
    in_pairs = looking_away * ramp(agreement, TURNED_TO_EACH_OTHER)
    with_anchors = np.maximum(regrouped, in_pairs)

    backs_turned = poses.class_mean(shoulder_width(poses.skeletons) < 0)
    without_anchors = looking_away * ramp(backs_turned, BACKS_TURNED)

    score = trust * with_anchors + (1 - trust) * without_anchors
    return np.where(poses.is_seen.sum(1) >= MIN_STUDENTS, score, 0)


def _share_out_of_place(poses: SeatPoses, anchors: np.ndarray) -> np.ndarray:
    """The mean (moments,) over the students and the three signs."""
    moved = poses.skeletons - anchors
    # What all do alike, such as leaning to see past the teacher, is no sign of groups.
    shift = moved - poses.class_mean(moved)[:, None]
    width, usual_width = shoulder_width(poses.skeletons), shoulder_width(anchors)
    shoulders_turned = width * np.sign(usual_width) < SHOULDERS_TURNED * np.abs(usual_width)
    shoulders_moved = np.abs(shift[..., SHOULDER_PAIR, 0].mean(-1)) > SHOULDERS_MOVED
    head_moved = np.linalg.norm(shift[..., NOSE, :], axis=-1) > HEAD_MOVED
    return poses.class_mean(np.mean([shoulders_turned, shoulders_moved, head_moved], 0))


def _neighbours_agreement(poses: SeatPoses, anchors: np.ndarray) -> np.ndarray:
    """For each moment, 1 when each student turns the way their neighbour does, -1 when they turn opposite ways."""
    head_turn = sideways(poses.skeletons - anchors)[..., 0]
    turns = np.tanh(head_turn / CLEAR_TURN) * poses.is_seen
    products = turns * turns[:, _nearest_neighbours(poses.boxes)]
    return products.sum(1) / (np.abs(products).sum(1) + 1)


def _nearest_neighbours(boxes: np.ndarray) -> np.ndarray:
    """The number of the seat nearest to each."""
    heads = head_places(boxes) * [1, ROW_DISTANCE_WEIGHT]
    distance = np.linalg.norm(heads[:, None] - heads, axis=-1) / body_unit(boxes)[:, None]
    np.fill_diagonal(distance, np.inf)
    return distance.argmin(1)
