"""Voices too faint for the detector beside the teacher's, found by hearing each lull alone."""

from collections.abc import Sequence

import numpy as np

from app.timeline.segmentation import runs
from worker.models.loading import Models
from worker.models.voices import NOBODY, STEP_MS, STEP_SAMPLES, WINDOW_MS
from worker.stages.speech.voice_activity import SURE, USUAL_LEVEL

LULL_DB = 18  # under the level of speech
SPEECH_PERCENTILE = 75
SHORTEST_LULL, SHORTEST_VOICE = 8, 6  # steps: breaths and rustles pass for a voice for up to five
ANSWERS_WITHIN_MS = 8000  # of a question's last word


def find_faint_voices(sound: np.ndarray, speech: np.ndarray, level: np.ndarray, models: Models) -> np.ndarray:
    """Whether each step holds one. The recogniser is no help: in any short noise it hears “Yeah”."""
    is_faint = np.zeros(len(speech), bool)
    if not speech.any():
        return is_faint
    is_lull = level < np.percentile(level[speech].astype(float), SPEECH_PERCENTILE) - LULL_DB
    for start, end in runs(is_lull):
        if is_lull[start] and end - start >= SHORTEST_LULL:
            first, last = start + 1, min(end - 1, start + WINDOW_MS // STEP_MS)  # without the edges of speech
            lull = sound[first * STEP_SAMPLES : last * STEP_SAMPLES]
            is_voice = 1 - models.voices(lull * (USUAL_LEVEL / 2 / (lull.std() + 1e-9)))[:, NOBODY] > SURE
            is_faint[first:last] = is_voice & (is_voice.sum() >= SHORTEST_VOICE)
    return is_faint


def after_questions(is_faint: np.ndarray, question_ends_ms: Sequence[tuple[int, int]]) -> np.ndarray:
    """Elsewhere a faint voice is as often the teacher's mutter. Each pair: the last word's start, and the next's."""
    is_awaited = np.zeros(len(is_faint), bool)
    for last_word_ms, next_word_ms in question_ends_ms:
        is_awaited[last_word_ms // STEP_MS : min(next_word_ms, last_word_ms + ANSWERS_WITHIN_MS) // STEP_MS] = True
    return is_faint & is_awaited
