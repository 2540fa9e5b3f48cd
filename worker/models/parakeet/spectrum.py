"""The log-mel spectrum that Parakeet reads."""

from functools import cache

import numpy as np

from worker.media.sound import RATE

MELS = 128
FFT_SAMPLES, WINDOW_SAMPLES, HOP_SAMPLES = 512, 400, 160
BLOCK_FRAMES = 256  # transformed at once: they stay in the cache, where a whole piece's would take 100 MB
PREEMPHASIS = 0.97
LOG_GUARD = 2**-24
SPREAD_GUARD = 1e-5


def log_mel(sound: np.ndarray) -> np.ndarray:
    """(frames, MELS), a frame every 10 ms."""
    emphasised = np.concatenate([sound[:1], sound[1:] - PREEMPHASIS * sound[:-1]]).astype(np.float32)
    padded = np.pad(emphasised, FFT_SAMPLES // 2)
    frames = np.lib.stride_tricks.sliding_window_view(padded, FFT_SAMPLES)[::HOP_SAMPLES][: len(sound) // HOP_SAMPLES]
    window = np.pad(np.hanning(WINDOW_SAMPLES), (FFT_SAMPLES - WINDOW_SAMPLES) // 2).astype(np.float32)
    blocks = np.split(frames, range(BLOCK_FRAMES, len(frames), BLOCK_FRAMES))
    mels = [np.square(np.abs(np.fft.rfft(block * window))) @ _mel_filters().T for block in blocks]
    return np.log(np.concatenate(mels) + LOG_GUARD)


def normalised(spectrum: np.ndarray) -> np.ndarray:
    """The model expects each band scaled by its own mean and spread in the input."""
    return ((spectrum - spectrum.mean(0)) / (spectrum.std(0, ddof=1) + SPREAD_GUARD)).astype(np.float32)


@cache
def _mel_filters() -> np.ndarray:
    """Slaney's, which Whisper uses too."""
    from faster_whisper.feature_extractor import FeatureExtractor

    return FeatureExtractor.get_mel_filters(RATE, FFT_SAMPLES, MELS).astype(np.float32)
