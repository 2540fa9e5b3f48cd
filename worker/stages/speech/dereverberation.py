"""Takes a room's late echo out of one channel, by weighted prediction error (Nakatani et al., 2010)."""

import numpy as np
import scipy  # its `signal` loads on first use

from worker.media.sound import RATE

FRAME_SAMPLES, HOP_SAMPLES = 512, 256
DELAY = 2  # frames: what comes sooner than 32 ms is the voice itself
TAPS = 30  # frames: half a second of echo. More, or further rounds, gave no fewer errors
POWER_FLOOR = 1e-3  # of a band's mean, so that pauses do not outweigh the speech
LOADING = 1e-4  # keeps the equations solvable in a band that is silent


def dereverberated(sound: np.ndarray) -> np.ndarray:
    """In each band, what the frames before predict of a frame is echo, and is subtracted."""
    if len(sound) < (TAPS + DELAY) * HOP_SAMPLES * TAPS:  # too few frames to tell echo from speech
        return sound
    transform = scipy.signal.ShortTimeFFT(scipy.signal.get_window("hann", FRAME_SAMPLES), HOP_SAMPLES, RATE)
    spectrum = transform.stft(sound).astype(np.complex64)
    for band in spectrum:
        band -= _echo(band)
    return transform.istft(spectrum, k1=len(sound)).astype(np.float32)


def _echo(band: np.ndarray) -> np.ndarray:
    padded = np.pad(band, (TAPS + DELAY - 1, 0))
    earlier = np.ascontiguousarray(np.lib.stride_tricks.sliding_window_view(padded, TAPS)[: len(band)])
    power = np.square(np.abs(band))
    weighted = earlier.conj().T / np.maximum(power, POWER_FLOOR * power.mean() + 1e-20)
    covariance = weighted @ earlier
    covariance += (LOADING * np.trace(covariance).real / TAPS + 1e-20) * np.eye(TAPS, dtype=np.float32)
    return earlier @ np.linalg.solve(covariance, weighted @ band)
