"""Judges the sound stretch by stretch: whether words could be made out, and whether a faint voice would be heard."""

from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from app.timeline.messages import Message
from app.timeline.model import Span
from app.timeline.sound_quality import CLEAR, FAINT_VOICES_LOST, NOTABLE_SHARE, WORDS_LOST
from app.timeline.spans import append_or_extend
from worker.models.voices import STEP_MS
from worker.stages.speech.acoustics import noise_db
from worker.stages.speech.diarization import GROUP, NOBODY, STUDENT, TEACHER, UNHEARD, Voices
from worker.stages.speech.measurements import SoundMeasurements

STRETCH_MS = 30_000
MIN_STEPS = 50  # of a kind, to judge a stretch by them
MIN_STUDENT_STEPS = 25  # a shorter turn may be the teacher's aside
VOICE_PERCENTILE = 75  # of the levels
MIN_MARGIN_DB = 20  # of the teacher over the noise: a student who faces away is 10 dB fainter, and needs 10 to be heard
GATED_DB, GATED_SHARE = -115, 0.3  # below any microphone's own noise, and of the pauses
MIN_WORDS_A_SECOND, MIN_PROBABILITY = 0.8, 0.7  # clear speech has about 3, at 0.95
NOTABLE_MS = 120_000  # so much poor sound is worth a sentence in a lecture of any length


class Fault(Enum):
    NOISE = auto()
    GATE = auto()
    UNINTELLIGIBLE = auto()
    NO_MODEL = auto()


class Stretch(NamedTuple):
    start_ms: int
    end_ms: int
    fault: Fault | None


QUALITY = {
    None: CLEAR,
    Fault.NOISE: FAINT_VOICES_LOST,
    Fault.GATE: FAINT_VOICES_LOST,
    Fault.UNINTELLIGIBLE: WORDS_LOST,
    Fault.NO_MODEL: WORDS_LOST,
}
ADVICE = {Fault.UNINTELLIGIBLE: "sound_unintelligible", Fault.NOISE: "sound_noisy", Fault.GATE: "sound_gated"}


def judge_sound(
    measured: SoundMeasurements, voices: Voices, duration_ms: int, removed: Sequence[tuple[int, int]] = ()
) -> list[Stretch]:
    """Where captions gave the words, only the noise is judged."""
    speaker, level = voices.speaker[measured.step], measured.acoustics["level"].astype(float)
    is_single = np.isin(speaker, [TEACHER, STUDENT])
    usual_db = np.percentile(level[is_single] if is_single.any() else level, VOICE_PERCENTILE)
    edges = np.linspace(0, duration_ms, max(1, round(duration_ms / STRETCH_MS)) + 1).astype(int).tolist()
    is_kept = np.ones(len(level), bool)
    for start_ms, end_ms in removed:  # whose silence is no noise gate's
        is_kept &= (measured.step < start_ms // STEP_MS - 1) | (measured.step > end_ms // STEP_MS + 1)
    stretches = []
    for start_ms, end_ms in pairwise(edges):
        steps = np.arange(*np.searchsorted(measured.step, [start_ms // STEP_MS, end_ms // STEP_MS]))
        steps = steps[is_kept[steps]]
        words = slice(*np.searchsorted(measured.word_times[:, 0], [start_ms, end_ms]))
        if not len(steps):  # removed, or not measured, which has its own warning
            continue
        spoken_steps = int((is_single[steps] & (measured.language[steps] != "")).sum())
        if (is_single[steps] & measured.lacks_model[steps]).any():
            fault: Fault | None = Fault.NO_MODEL
        elif _is_unintelligible(measured.word_probabilities[words], spoken_steps):
            fault = Fault.UNINTELLIGIBLE
        else:
            fault = _hides_faint_voices(level[steps], speaker[steps], usual_db)
        stretches.append(Stretch(start_ms, end_ms, fault))
    return stretches


def _is_unintelligible(word_probabilities: np.ndarray, spoken_steps: int) -> bool:
    if spoken_steps < MIN_STEPS:
        return False
    is_sparse = len(word_probabilities) < MIN_WORDS_A_SECOND * spoken_steps * STEP_MS / 1000
    return is_sparse or word_probabilities.astype(float).mean().item() < MIN_PROBABILITY


def _hides_faint_voices(level: np.ndarray, speaker: np.ndarray, usual_db: float) -> Fault | None:
    """Where students are heard, whether one or many, the microphone evidently reaches them."""
    if np.isin(speaker, [STUDENT, GROUP]).sum() >= MIN_STUDENT_STEPS:
        return None
    teacher, pauses = level[speaker == TEACHER], level[np.isin(speaker, [NOBODY, UNHEARD])]
    if len(teacher) and len(pauses) and (pauses < GATED_DB).mean() > GATED_SHARE:
        return Fault.GATE
    voice_db = np.percentile(teacher, VOICE_PERCENTILE) if len(teacher) >= MIN_STEPS else usual_db
    return Fault.NOISE if voice_db - noise_db(level) < MIN_MARGIN_DB else None


def quality_spans(stretches: Sequence[Stretch]) -> list[Span]:
    spans: list[Span] = []
    for start_ms, end_ms, fault in stretches:
        continues = bool(spans) and (spans[-1].end_ms, spans[-1].label) == (start_ms, QUALITY[fault])
        append_or_extend(spans, Span(start_ms, end_ms, QUALITY[fault]), continues)
    return spans


def advice(stretches: Sequence[Stretch], duration_ms: int) -> list[Message]:
    """What was lost, and what to change next time."""
    totals_ms: Counter[Fault | None] = Counter()
    for start_ms, end_ms, fault in stretches:
        totals_ms[fault] += end_ms - start_ms
    least_ms = min(NOTABLE_MS, NOTABLE_SHARE * duration_ms)
    return [
        Message(key, share=totals_ms[fault] / duration_ms)
        for fault, key in ADVICE.items()
        if totals_ms[fault] > (0 if fault is Fault.UNINTELLIGIBLE else least_ms)
    ]
