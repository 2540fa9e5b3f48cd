"""Where a detector hears someone speak, and where the speaker changes."""

import numpy as np
from scipy.ndimage import binary_closing, binary_opening, maximum_filter1d, uniform_filter1d

from app.timeline.segmentation import runs
from worker.media.sound import PER_MS, power_by_step
from worker.models.loading import Models
from worker.models.voices import ALONE, NOBODY, STEP_MS, STEP_SAMPLES, TOGETHER, WINDOW_MS

BREATH = 4  # steps: a shorter gap is within speech
SHORTEST = 2  # steps of speech
SURE = 0.5  # probability
SURE_ALONE, SHORTEST_ALONE = 0.9, 8  # mean probability and steps, of speech that the second detector does not hear
USUAL_LEVEL, MAX_GAIN = 0.1, 6  # of the samples' spread; more gain brings up only noise
ROW = np.dtype(
    [
        ("speech", bool),
        ("together", np.float16),  # probability of two voices at once
        ("changes", bool),  # another voice takes over here
    ]
)


def find_speech(sound: np.ndarray, models: Models) -> np.ndarray:
    """One ROW for each step.

    Levelling shows a faint voice beside a near one, and drowns a distant one in its noise. So each window is heard
    both ways.
    """
    even = levelled(sound)

    def hear(start: int) -> np.ndarray:
        both = [models.voices(version[start : start + WINDOW_MS * PER_MS]) for version in (even, sound)]
        return min(both, key=lambda classes: classes[:, NOBODY].sum())

    windows = models.map(hear, range(0, len(sound), WINDOW_MS * PER_MS))
    classes = np.concatenate(windows)
    rows = np.zeros(len(classes), ROW)
    rows["speech"] = _confirmed(1 - classes[:, NOBODY], even, models)
    rows["together"] = classes[:, TOGETHER].sum(1)
    voices = [window[:, ALONE].argmax(1) for window in windows]
    rows["changes"] = np.concatenate([np.diff(voice, prepend=voice[0]) != 0 for voice in voices])
    return rows


def without_breaths(speech: np.ndarray) -> np.ndarray:
    return binary_closing(np.pad(speech, BREATH), np.ones(BREATH))[BREATH:-BREATH]


def levelled(sound: np.ndarray) -> np.ndarray:
    """With faint stretches brought up."""
    loudness = uniform_filter1d(maximum_filter1d(np.sqrt(power_by_step(sound, STEP_MS)), 5), 3)
    gains = USUAL_LEVEL / np.maximum(loudness, np.percentile(loudness, 90) / MAX_GAIN + 1e-9)
    middles = (np.arange(len(gains)) + 0.5) * STEP_SAMPLES
    return sound * np.interp(np.arange(len(sound)), middles, gains).astype(np.float32)


def _confirmed(probability: np.ndarray, sound: np.ndarray, models: Models) -> np.ndarray:
    """Each detector takes some music and noise for speech, but seldom the same. The second is deaf in some rooms."""
    speech = binary_opening(without_breaths(probability > SURE), np.ones(SHORTEST))
    if speech.any():
        second_opinion = models.voices.second_opinion(sound)
        for start, end in runs(speech.copy()):
            is_sure = end - start >= SHORTEST_ALONE and np.median(probability[start:end]) > SURE_ALONE
            speech[start:end] &= is_sure or second_opinion[start:end].max() > SURE
    return speech
