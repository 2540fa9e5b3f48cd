"""Which way the class faces, across and up, wherever the camera stands: where its raised heads mostly point."""

import numpy as np
from scipy.special import expit

from worker.room.seats import head_places
from worker.stages.students.classifier import LOWERED, TURN
from worker.stages.students.extraction import SeatPoses

SPREAD = 0.35  # in TURN: a head so far from the class's direction counts half towards it
REWEIGHINGS = 8
HEADS_UP_SHARPNESS = 4  # the power of the share of raised heads, by which a moment counts towards the class's direction
# Seats at the two ends of a row see the teacher, and are seen, from different sides. A few students cannot show that.
SLOPE_PENALTY = 0.03  # in students, for a difference of 1 in TURN across the picture's width
SIDE_VIEW_ALLOWANCE = 0.5  # a half-hidden face reads as turned to the camera, which matters more the more side-on it is

# In LOWERED. A high camera sees level heads from above. A low one sees them from below, and even lowered ones look up.
HIGH_CAMERA_LEVEL = 0.6  # above which a head is down
UPRIGHT_TO_LEVEL = 1.5  # from the class's mean when it looks ahead
UPRIGHT_QUANTILE = 0.15  # of the recording's moments


def find_level_head(framings: list[SeatPoses]) -> float:
    """The LOWERED between a raised and a lowered head, from all the shots of a recording, however short each is.

    It only ever falls below that of a high camera, so a class that never looks up is not taken to look ahead.
    """
    by_moment = np.concatenate([poses.class_mean(poses.scores[..., LOWERED]) for poses in framings])
    return min(HIGH_CAMERA_LEVEL, float(np.quantile(by_moment, UPRIGHT_QUANTILE)) + UPRIGHT_TO_LEVEL)


def off_class(poses: SeatPoses, level_head: float) -> np.ndarray:
    """How far each head (moments, seats) is turned from the class's direction, in TURN."""
    # A class at work is heads down nearly throughout, and the few heads that are up then look anywhere.
    turns, heads_up = poses.scores[..., TURN], expit(level_head - poses.scores[..., LOWERED]) * poses.is_seen
    weights = heads_up * poses.class_mean(heads_up)[:, None] ** HEADS_UP_SHARPNESS
    direction = _class_direction(turns, weights, poses.boxes)
    return np.abs(turns - direction) / (1 + SIDE_VIEW_ALLOWANCE * np.abs(direction))


def _class_direction(turns: np.ndarray, weights: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """The TURN (seats,) with which each seat would look where the class does: a robust plane over the picture.

    `turns` and their `weights` are (moments, seats), and `boxes` (seats, 4) are in picture widths.
    """
    heads = head_places(boxes)
    places = np.column_stack([np.ones(len(heads)), heads - heads.mean(0)])
    weights = weights / (weights.sum(0).max() + 1e-30)  # the best-seen seat is one student
    penalty = np.diag([1e-9, SLOPE_PENALTY, SLOPE_PENALTY])
    direction = np.full(len(heads), _weighted_median(turns, weights))
    for _ in range(REWEIGHINGS):
        agreeing = weights / (1 + ((turns - direction) / SPREAD) ** 2)
        normal_matrix = places.T @ (agreeing.sum(0)[:, None] * places) + penalty
        direction = places @ np.linalg.solve(normal_matrix, places.T @ (agreeing * turns).sum(0))
    return direction


def _weighted_median(values: np.ndarray, weights: np.ndarray) -> float:
    return float(np.quantile(values, 0.5, weights=weights + 1e-30, method="inverted_cdf"))
