"""How far each moment's voice is from the main one.

The main voice is known only by the times of a few samples. They are encoded afresh for each piece, and only distances
are kept, so no voice template exists.
"""

from collections.abc import Sequence

import numpy as np

from app.timeline.segmentation import runs
from worker.models.loading import Models
from worker.models.voices import STEP_MS

SAMPLE_MS = 2000  # a whole number of the encoder's frames
REACH = 8  # steps on either side over which a voice is averaged, within its turn
CHANCE = 1.7  # the main voice's distance from itself, times the steps averaged: different words sound different
TYPICAL_PERCENTILE, TYPICAL_MARGIN = 25, 0.02  # a low one, since others may speak nearly half of the time
ROW = np.dtype(
    [
        ("distance", np.float16),  # squared, in spreads of the main voice's own frames; 0 where nobody speaks
        ("steps", np.uint8),  # that it was averaged over: the fewer, the further even the main voice seems
    ]
)


def compare_samples(samples: Sequence[np.ndarray], models: Models) -> np.ndarray:
    """The distance of every sample from every other."""
    states = np.array(np.split(models.voice_encoder.states(np.concatenate(samples)), len(samples)))
    means = states.mean(1) / np.sqrt(states.var(1).mean(0))
    return np.square(means[:, None] - means).mean(-1)


def compare_with_main_voice(
    sound: np.ndarray, turns: np.ndarray, samples: Sequence[np.ndarray], models: Models
) -> np.ndarray:
    """One ROW for each step. `turns` numbers the steps of each unbroken turn alike, and is 0 in pauses."""
    rows = np.zeros(len(turns), ROW)
    if not (samples and turns.any()):
        return rows
    encoder = models.voice_encoder
    states = encoder.differences(sound, np.concatenate(samples))
    frame_of_step = ((np.arange(len(turns)) + 0.5) * STEP_MS // encoder.frame_ms).astype(int).clip(max=len(states) - 1)
    apart = states[frame_of_step]
    totals = np.vstack([np.zeros(apart.shape[1]), apart.cumsum(0, dtype=np.float64)])
    for start, end in runs(turns):
        if turns[start]:
            steps = np.arange(start, end)
            first, last = np.maximum(steps - REACH, start), np.minimum(steps + REACH + 1, end)
            means = (totals[last] - totals[first]) / (last - first)[:, None]
            rows["distance"][steps], rows["steps"][steps] = np.square(means).mean(1), last - first
    return rows


def unlikeness(rows: np.ndarray) -> np.ndarray:
    """The log of each step's distance over the main voice's usual one: 0 ± 0.25 for that voice. NaN if unknown."""
    distance, steps = rows["distance"].astype(float), rows["steps"].astype(float)
    by_chance = CHANCE / np.where(steps > 0, steps, np.nan)
    excess = (distance - by_chance)[steps > REACH]
    offset = max(0, np.percentile(excess, TYPICAL_PERCENTILE) + TYPICAL_MARGIN) if len(excess) else 0
    return np.log(np.maximum(distance, 1e-3) / (by_chance + offset))
