"""Turns scores over time into scenes that are long enough to browse."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np


def best_path(scores: np.ndarray, change_cost: float | np.ndarray, min_length: int = 1) -> np.ndarray:
    """The column at each row of `scores` (moments, choices) that gives the greatest total.

    A change costs `change_cost`, which may differ by moment and choice.
    No run is shorter than `min_length` unless the whole is.
    """
    count, choices = scores.shape
    totals = np.vstack([np.zeros(choices), np.cumsum(scores, 0, dtype=np.float64)])
    if count < 2 * min_length:
        return np.full(count, totals[-1].argmax())
    # best[end] is the greatest total of the first `end` moments; opening[c] is the best way to start a run of c.
    best = np.full(count + 1, -np.inf)
    best[0] = 0
    costs = np.broadcast_to(change_cost, scores.shape)
    last_run = np.zeros((count + 1, 2), int)
    opening, opened_at = np.full(choices, -np.inf), np.zeros(choices, int)
    for end in range(min_length, count + 1):
        start = end - min_length
        fresh = best[start] - costs[start] - totals[start]
        opened_at[fresh > opening] = start
        opening = np.maximum(opening, fresh)
        ending = opening + totals[end]
        choice = ending.argmax()
        best[end], last_run[end] = ending[choice], (opened_at[choice], choice)
    path, end = np.zeros(count, int), count
    while end:
        start, choice = last_run[end]
        path[start:end], end = choice, start
    return path


def runs(values: np.ndarray) -> Iterator[tuple[int, int]]:
    """The start and end of each run of equal values."""
    edges = [0, *(np.flatnonzero(values[1:] != values[:-1]) + 1).tolist(), len(values)]
    return pairwise(edges) if len(values) else iter(())


def ramp(value: np.ndarray | float, ends: tuple[float, float]) -> np.ndarray:
    """A soft threshold: 0 at the first end and 1 at the second."""
    return np.clip((value - ends[0]) / (ends[1] - ends[0]), 0, 1)
