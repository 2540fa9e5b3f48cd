"""What is measured in a piece of sound."""

from dataclasses import dataclass

import numpy as np

from worker.pipeline.measurements import Measurements, array_of
from worker.stages.speech import acoustics, voice_activity


@dataclass(frozen=True)
class SoundMeasurements(Measurements):
    KEY, VERSION = "sound", 1

    step: np.ndarray = array_of(np.int64)  # (steps,) each one's number in the recording
    voices: np.ndarray = array_of(voice_activity.ROW)  # (steps,)
    acoustics: np.ndarray = array_of(acoustics.ROW)  # (steps,)
    unlike: np.ndarray = array_of(np.float16)  # (steps,) probability that a voice there is not the main one
    word_times: np.ndarray = array_of(np.int64)  # (words, 2) milliseconds
    word_texts: np.ndarray = array_of(str)
    word_probabilities: np.ndarray = array_of(np.float16)
