"""Aligns recordings of one lecture by their sound."""

import numpy as np
import scipy  # its `signal` loads on first use, which takes a second

from worker.media.sound import power_by_step, read_sound
from worker.media.source import Source

BLOCK_MS = 300_000  # of sound that is held at once
STEP_MS = 10  # how exactly the offset is found
ENERGY_FLOOR = 0.01  # of the mean, so that noise in a pause is no onset
RISE_STEPS = 3  # over which the growth is measured
MIN_OVERLAP_MS = 5000  # shorter stretches match by chance
PEAK_WIDTH_MS = 1000  # offsets this near to the best are part of its peak
MIN_PEAK = 8  # standard deviations above the other offsets' correlation
MIN_LEAD = 1.5  # times the best other offset's: sound that repeats matches in many places


def onsets(source: Source, start_ms: int = 0, end_ms: int | None = None) -> np.ndarray:
    """How sharply the sound grows at each step. Different microphones agree on that, though not on loudness."""
    end_ms = source.media.duration_ms if end_ms is None else end_ms
    blocks = (read_sound(source, start, min(start + BLOCK_MS, end_ms)) for start in range(start_ms, end_ms, BLOCK_MS))
    energy = np.concatenate([power_by_step(np.diff(block, prepend=0), STEP_MS) for block in blocks])
    loudness = np.log(energy + ENERGY_FLOOR * energy.mean() + 1e-12)
    earlier = np.concatenate([loudness[:RISE_STEPS], loudness[:-RISE_STEPS]])
    return np.maximum(loudness - earlier, 0).astype(np.float32)


def find_offset(first: np.ndarray, other: np.ndarray) -> int | None:
    """From two recordings' `onsets`: how many milliseconds after the first the other began, or None if unclear."""
    lags = np.arange(1 - len(other), len(first))
    overlap = np.minimum(len(first), lags + len(other)) - np.maximum(0, lags)
    is_possible = overlap * STEP_MS >= MIN_OVERLAP_MS
    if not (is_possible.any() and first.any() and other.any()):
        return None
    correlation = scipy.signal.correlate(first - first.mean(), other - other.mean(), method="fft")
    match, lags = (correlation / np.sqrt(overlap))[is_possible], lags[is_possible]
    best = match.argmax()
    others = match[np.abs(lags - lags[best]) * STEP_MS > PEAK_WIDTH_MS]
    is_clear = len(others) and match[best] > max(MIN_PEAK * others.std(), MIN_LEAD * others.max())
    return int(lags[best]) * STEP_MS if is_clear else None
