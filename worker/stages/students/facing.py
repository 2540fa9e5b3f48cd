"""Which way the class faces. It is where the raised heads mostly point, wherever the camera stands."""

import numpy as np

from worker.room.seats import head_places

SPREAD = 0.35  # in TURN: a head so far from the class's direction counts half towards it
REWEIGHINGS = 8
# Seats at the two ends of a row see the teacher, and are seen, from different sides. A few students cannot show that.
SLOPE_PENALTY = 0.15  # in students, for a difference of 1 in TURN across the picture's width


def class_direction(turns: np.ndarray, weights: np.ndarray, boxes: np.ndarray) -> np.ndarray:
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
