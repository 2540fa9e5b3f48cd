"""What is measured in a piece of sound."""

from dataclasses import dataclass

import numpy as np

from worker.models.voices import STEP_MS
from worker.pipeline.measurements import Measurements, array_of
from worker.stages.speech import acoustics, voice_activity, voice_comparison


@dataclass(frozen=True)
class SoundMeasurements(Measurements):
    KEY, VERSION = "sound", 2

    step: np.ndarray = array_of(np.int64)  # (steps,) each one's number in the recording
    voices: np.ndarray = array_of(voice_activity.ROW)  # (steps,) speech is also wherever words were recognised
    acoustics: np.ndarray = array_of(acoustics.ROW)  # (steps,)
    likeness: np.ndarray = array_of(voice_comparison.ROW)  # (steps,)
    is_faint: np.ndarray = array_of(bool)  # (steps,) a voice that is heard only when its lull is heard alone
    language: np.ndarray = array_of(str)  # (steps,) empty where the words were not asked for
    lacks_model: np.ndarray = array_of(bool)  # (steps,) for that language
    word_times: np.ndarray = array_of(np.int64)  # (words, 2) milliseconds
    word_texts: np.ndarray = array_of(str)
    word_probabilities: np.ndarray = array_of(np.float16)

    def over_recording(self, values: np.ndarray, duration_ms: int) -> np.ndarray:
        """From one value for each measured step to one for each of the recording's, with 0 for the others."""
        filled = np.zeros(-(-duration_ms // STEP_MS), bool if values.dtype == bool else float)
        filled[self.step] = values
        return filled
