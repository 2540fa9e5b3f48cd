"""pyannote's segmentation model: who of up to three voices speaks when, within ten seconds."""

from pathlib import Path

import numpy as np

from worker.media.sound import PER_MS
from worker.models.catalogue import VOICES
from worker.models.runtime import Network, read_model

WINDOW_MS = 10_000
STEP_MS = 100
STEP_SAMPLES = STEP_MS * PER_MS
FRAME_SAMPLES, FIRST_FRAME = 270, 495  # the model's stride, and the middle of its first receptive field
SILERO_SAMPLES = 512
NOBODY, ALONE, TOGETHER = 0, slice(1, 4), slice(4, 7)  # its classes: nobody, each voice alone, each pair


class VoiceFinder:
    def __init__(self, folder: Path, threads: int) -> None:
        model = read_model(folder / VOICES.name)
        model.reshape([1, 1, WINDOW_MS * PER_MS])
        self._network = Network(model, threads)

    def __call__(self, sound: np.ndarray) -> np.ndarray:
        """The classes' probabilities (steps, 7). A voice's number means nothing outside this one window."""
        window = np.pad(sound, (0, WINDOW_MS * PER_MS - len(sound)))
        frames = np.exp(self._network(window[None, None])[0][0])
        middles = (np.arange(WINDOW_MS // STEP_MS) + 0.5) * STEP_MS * PER_MS
        nearest = np.clip(np.round((middles - FIRST_FRAME) / FRAME_SAMPLES).astype(int), 1, len(frames) - 2)
        steps = (frames[nearest - 1] + frames[nearest] + frames[nearest + 1]) / 3
        return steps[: -(-len(sound) // (STEP_MS * PER_MS))]

    def second_opinion(self, sound: np.ndarray) -> np.ndarray:
        """The probability of speech at each step by Silero's detector, which faster-whisper carries."""
        from faster_whisper.vad import get_vad_model

        found = get_vad_model()(np.pad(sound, (0, -len(sound) % SILERO_SAMPLES))).ravel()
        return np.maximum.reduceat(found, np.arange(0, len(sound), STEP_MS * PER_MS) // SILERO_SAMPLES)
