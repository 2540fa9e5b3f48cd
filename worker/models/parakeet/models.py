"""Parakeet as a recogniser, and its first layers as a way to compare voices."""

from math import ceil
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np
from scipy.ndimage import binary_dilation, binary_opening

from app.timeline.segmentation import runs
from worker.media.sound import PER_MS
from worker.models.parakeet.decoding import Decoder
from worker.models.parakeet.encoding import CUT_WITHIN, SUBSAMPLING, encode_in_windows
from worker.models.parakeet.layout import BLOCKS, FIRST_BLOCK, FRAME_MS, MAX_FRAMES
from worker.models.parakeet.spectrum import log_mel, normalised
from worker.models.parallel import map_on_threads
from worker.models.runtime import LargeNetwork, Network
from worker.models.voices import STEP_MS, STEP_SAMPLES
from worker.models.words import Word, steps_covered

SHORTEST_MS = 3 * FRAME_MS  # the encoder needs two whole frames
MARGIN = 2  # steps on either side of a word, or of missed speech, that belong to it
SHORTEST_MISSED = 8  # steps: of less, with no context, it makes up a word
SURE_ALONE = 0.7  # mean probability of the words of missed speech
_loaded: WeakValueDictionary[tuple[Path, int], Network] = WeakValueDictionary()


class ParakeetRecogniser:
    """It finds the language by itself, and writes nothing for noise or music, so it hears all of the sound."""

    def __init__(self, folder: Path, threads: int) -> None:
        self._blocks = map_on_threads(lambda name: _block(folder / name, threads), BLOCKS, threads)
        self._decoder = Decoder(folder, threads)
        self._threads = threads

    def words(self, sound: np.ndarray, speech: np.ndarray, language: str) -> list[Word]:
        """It passes over a faint voice beside a loud one, and the odd sentence, so it hears those again alone."""
        words = self._words_in(sound)
        is_near_words = binary_dilation(steps_covered(words, len(speech)), iterations=MARGIN)
        missed = binary_opening(speech & ~is_near_words, np.ones(SHORTEST_MISSED))
        for start, end in runs(missed):
            if missed[start]:
                first = max(0, start - MARGIN)
                alone = self._words_in(sound[first * STEP_SAMPLES : (end + MARGIN) * STEP_SAMPLES])
                words += [word.delayed(first * STEP_MS) for word in alone] if _is_sure(alone) else []
        return sorted(words, key=lambda word: word.start_ms)

    def _words_in(self, sound: np.ndarray) -> list[Word]:
        if len(sound) < SHORTEST_MS * PER_MS:
            return []
        return self._decoder.words(encode_in_windows(log_mel(sound), self._encode, self._threads))

    def _encode(self, spectrum: np.ndarray) -> np.ndarray:
        states = normalised(spectrum)[None]
        for block in self._blocks:
            states = block(states)[0]
        return states[0]


class ParakeetVoiceEncoder:
    frame_ms = FRAME_MS

    def __init__(self, folder: Path, threads: int) -> None:
        self._encoder = _block(folder / FIRST_BLOCK, threads)
        self._threads = threads

    def states(self, sound: np.ndarray) -> np.ndarray:
        return self._encoder(normalised(log_mel(sound))[None])[0][0]

    def differences(self, sound: np.ndarray, reference: np.ndarray) -> np.ndarray:
        """The states shift with all else that a window holds, so the reference is heard in every window."""
        known = log_mel(reference)
        frames = len(known) // SUBSAMPLING

        def encode(spectrum: np.ndarray) -> np.ndarray:
            joined = np.vstack([known[: frames * SUBSAMPLING], spectrum])
            own, others = np.split(self._encoder(normalised(joined)[None])[0][0], [frames])
            return (others - own.mean(0)) / own.std(0)

        padded = np.pad(sound, (0, max(0, SHORTEST_MS * PER_MS - len(sound))))
        window = MAX_FRAMES - frames - 2 * CUT_WITHIN - 1
        return encode_in_windows(log_mel(padded), encode, self._threads, window, context=0)


def _is_sure(words: list[Word]) -> bool:
    return bool(words) and np.mean([word.probability for word in words]).item() >= SURE_ALONE


def _block(path: Path, threads: int) -> Network:
    """The recogniser and the voice encoder share the first.

    The others have two fifths of the work each, and take 85 MB for each thread that may be in them at once.
    """
    threads = threads if path.name == FIRST_BLOCK else ceil(threads / 2)
    if (network := _loaded.get((path, threads))) is None:
        network = _loaded[path, threads] = LargeNetwork(path, threads)
    return network
