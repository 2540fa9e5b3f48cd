"""Where someone speaks, and whether it is the voice that speaks most.

Two voices are compared by playing one after the other to the segmentation model, which then hears one speaker or two.
So the main voice is known only by the times of a few samples, and no voice template exists.
"""

import numpy as np
from scipy.ndimage import binary_closing, binary_opening, maximum_filter1d, uniform_filter1d

from app.timeline.segmentation import runs
from worker.media.sound import PER_MS, power_by_step
from worker.models.loading import Models
from worker.models.voices import ALONE, NOBODY, STEP_MS, TOGETHER, WINDOW_MS

SAMPLE_MS = 3000
STEP = STEP_MS * PER_MS
BREATH = 4  # steps: a shorter gap is within speech
MAX_GAIN = 6
SURE = 0.5
ROW = np.dtype(
    [
        ("speech", bool),
        ("together", np.float16),  # probability of two voices at once
        ("changes", bool),  # another voice takes over here
    ]
)


def find_speech(sound: np.ndarray, models: Models) -> np.ndarray:
    """One ROW for each step."""
    sound = levelled(sound)
    windows = [
        models.voices(sound[start : start + WINDOW_MS * PER_MS]) for start in range(0, len(sound), WINDOW_MS * PER_MS)
    ]
    classes = np.concatenate(windows)
    rows = np.zeros(len(classes), ROW)
    padded = np.pad(classes[:, NOBODY] < SURE, BREATH)
    rows["speech"] = binary_opening(binary_closing(padded, np.ones(BREATH)), np.ones(2))[BREATH:-BREATH]
    rows["together"] = classes[:, TOGETHER].sum(1)
    rows["changes"] = np.concatenate([np.diff(voice := w[:, ALONE].argmax(1), prepend=voice[0]) != 0 for w in windows])
    if rows["speech"].any():
        # Each detector takes some music and noise for speech, but seldom the same.
        second_opinion = models.voices.second_opinion(sound)
        for start, end in runs(rows["speech"].copy()):
            rows["speech"][start:end] &= second_opinion[start:end].max() > SURE
    return rows


def levelled(sound: np.ndarray) -> np.ndarray:
    """With faint stretches brought up: the models miss a distant voice beside a near one."""
    loudness = uniform_filter1d(maximum_filter1d(np.sqrt(power_by_step(sound, STEP_MS)), 5), 3)
    gains = 0.1 / np.maximum(loudness, np.percentile(loudness, 90) / MAX_GAIN + 1e-9)
    return sound * np.interp(np.arange(len(sound)), (np.arange(len(gains)) + 0.5) * STEP, gains).astype(np.float32)


def unlikeness(sample: np.ndarray, sound: np.ndarray, models: Models) -> np.ndarray:
    """For each step of `sound`, the probability that a voice heard there is not the one in `sample`."""
    stride, sampled = WINDOW_MS * PER_MS - len(sample), len(sample) // STEP
    found = []
    for start in range(0, len(sound), stride):
        alone = models.voices(np.r_[sample, sound[start : start + stride]])[:, ALONE] + 0.01
        same = alone[sampled:, alone[:sampled].sum(0).argmax()]
        found.append(1 - same / (alone[sampled:].sum(1) - 0.01))
    return np.concatenate(found)
