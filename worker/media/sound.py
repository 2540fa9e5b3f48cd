"""Aligns recordings of one lecture by their sound."""

import av
import numpy as np
from scipy.signal import correlate

from worker.media.probe import Source, decode, open_media, read_packets

RATE = 8000
STEP_MS = 10
MIN_OVERLAP_MS = 5000
MIN_PEAK = 8  # spreads above the other offsets' correlation
MIN_LEAD = 1.5  # times the best other offset's: sound that repeats matches in many places


def onsets(source: Source) -> np.ndarray:
    """How sharply the sound grows at each step. Different microphones agree on that, though not on loudness."""
    energy = np.zeros(source.media.duration_ms // STEP_MS + 1)
    for path, part in source:
        if part.audio_stream is None:
            continue
        with open_media(path) as container:
            stream = container.streams[part.audio_stream]
            resampler = av.AudioResampler("fltp", rate=RATE, frame_size=RATE)
            for packet in read_packets(container, stream):
                for frame in (second for decoded in decode(stream, packet) for second in resampler.resample(decoded)):
                    # Each channel's energy, not their mix: an inverted channel cancels the other.
                    power = (
                        np.square(np.diff(frame.to_ndarray(), prepend=0)).sum(0).reshape(1000 // STEP_MS, -1).mean(1)
                    )
                    first = (round(1000 * (frame.time or 0)) - part.first_ms + part.offset_ms) // STEP_MS
                    steps = np.arange(first, first + len(power))
                    energy[np.clip(steps, 0, len(energy) - 1)] = power
    loudness = np.log(energy + 0.01 * energy.mean() + 1e-12)
    return np.maximum(loudness - np.r_[loudness[:3], loudness[:-3]], 0).astype(np.float32)


def find_offset(first: np.ndarray, other: np.ndarray) -> int | None:
    """How many milliseconds after the first recording the other began, or None if their sound does not say."""
    lags = np.arange(1 - len(other), len(first))
    overlap = np.minimum(len(first), lags + len(other)) - np.maximum(0, lags)
    is_possible = overlap * STEP_MS >= MIN_OVERLAP_MS
    if not (is_possible.any() and first.any() and other.any()):
        return None
    match = (correlate(first - first.mean(), other - other.mean(), method="fft") / np.sqrt(overlap))[is_possible]
    lags = lags[is_possible]
    best = match.argmax()
    others = match[np.abs(lags - lags[best]) * STEP_MS > 1000]
    is_clear = len(others) and match[best] > max(MIN_PEAK * others.std(), MIN_LEAD * others.max())
    return int(lags[best]) * STEP_MS if is_clear else None
