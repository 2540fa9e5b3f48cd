"""Runs Parakeet's encoder over sound of any length, in overlapping windows."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from scipy.ndimage import uniform_filter1d

from worker.models.parakeet.layout import FRAME_MS
from worker.models.parallel import map_on_threads

SUBSAMPLING = 8  # frames of the spectrum to one of the encoder
WINDOW = 30_000 // FRAME_MS  # frames: with longer ones the model skips more, and attention costs more
CUT_WITHIN = 2400 // FRAME_MS  # frames on either side of an even cut, in which the quietest is taken
CONTEXT = 2000 // FRAME_MS  # frames heard on either side of a window's own, so that no word is cut
PAUSE = 3  # frames


def encode_in_windows(
    spectrum: np.ndarray,
    encode: Callable[[np.ndarray], np.ndarray],
    threads: int = 1,
    window: int = WINDOW,
    context: int = CONTEXT,
) -> np.ndarray:
    """Each frame of the result comes from exactly one window, so no word at an edge is lost or doubled."""
    frames = len(spectrum) // SUBSAMPLING

    def encode_between(cuts: tuple[int, int]) -> np.ndarray:
        start, end = cuts
        first, last = max(0, start - context), min(frames, end + context)
        return encode(spectrum[first * SUBSAMPLING : last * SUBSAMPLING])[start - first : end - first]

    windows = pairwise(_cuts(spectrum[: frames * SUBSAMPLING], window))
    return np.concatenate(map_on_threads(encode_between, windows, threads))


def _cuts(spectrum: np.ndarray, window: int) -> list[int]:
    loudness = uniform_filter1d(spectrum.reshape(-1, SUBSAMPLING * spectrum.shape[1]).mean(1), PAUSE)
    windows = -(-len(loudness) // window)
    even = np.linspace(0, len(loudness), windows + 1).astype(int)[1:-1]
    quietest = [cut - CUT_WITHIN + int(loudness[cut - CUT_WITHIN : cut + CUT_WITHIN].argmin()) for cut in even]
    return [0, *quietest, len(loudness)]
