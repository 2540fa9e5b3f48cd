"""Measures one piece of a recording's sound: its voices and its words."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from scipy.ndimage import binary_dilation, binary_opening, uniform_filter1d

from app.timeline.segmentation import runs
from worker.media.sound import power_by_step, read_sound
from worker.media.source import Source
from worker.models.interfaces import WordRecogniser
from worker.models.loading import Models
from worker.models.voices import STEP_MS
from worker.models.words import CLIP_MS, Word
from worker.pipeline.survey import SoundSurvey, Survey
from worker.stages.speech.acoustics import measure_acoustics
from worker.stages.speech.diarization import FAR
from worker.stages.speech.measurements import SoundMeasurements
from worker.stages.speech.voice_activity import SAMPLE_MS, STEP, find_speech, unlikeness

MARGIN = 3  # steps kept on either side of speech
CLIP_STEPS = CLIP_MS // STEP_MS
CUT_WITHIN = 60  # steps before a clip's greatest length
SHORTEST_APART = 20  # steps of speech that are worth hearing apart
LONGEST_WORD_MS = 1500
MAX_GAIN = 10


def measure_sound(
    source: Source, survey: Survey, piece: int, models: Models, on_progress: Callable[[float], None]
) -> SoundMeasurements:
    assert survey.hearing is not None
    return listen(source, survey.hearing, piece, models, on_progress)


def sketch_sound(
    source: Source, starts: Sequence[int], length_ms: int, models: Models, on_progress: Callable[[float], None]
) -> SoundMeasurements:
    """With no words and no main voice, so that speakers are told apart by their nearness to the microphone alone."""
    stretches = [SoundSurvey([start, start + length_ms], [], None, 0, False) for start in starts]
    joined = SoundMeasurements.concatenate([listen(source, each, 0, models, on_progress) for each in stretches])
    return replace(joined, step=np.arange(len(joined.step)))


def listen(
    source: Source, hearing: SoundSurvey, piece: int, models: Models, on_progress: Callable[[float], None]
) -> SoundMeasurements:
    start_ms, end_ms = hearing.cuts[piece : piece + 2]
    sound = read_sound(source, start_ms, end_ms)
    sound = np.pad(sound, (0, -len(sound) % STEP))
    voices = find_speech(sound, models)
    samples = [read_sound(source, time, time + SAMPLE_MS) for time in hearing.main_voice if voices["speech"].any()]
    unlike = [unlikeness(sample, sound, models) for sample in samples] or [np.full(len(voices), 0.5)]
    on_progress(0.2)
    acoustics, words = measure_acoustics(sound), []
    if hearing.recognises and hearing.language:
        is_far = _lasting(
            voices["speech"] & (uniform_filter1d(acoustics["clarity"].astype(float), 10) < (1 - FAR) * hearing.clarity)
        )
        words = _recognise(sound, voices["speech"], is_far, hearing.language, models.words(hearing.is_hard))
    return SoundMeasurements(
        step=start_ms // STEP_MS + np.arange(len(voices)),
        voices=voices,
        acoustics=acoustics,
        unlike=np.min(unlike, 0).astype(np.float16),
        word_times=np.array([(word.start_ms, word.end_ms) for word in words], int).reshape(-1, 2) + start_ms,
        word_texts=np.array([word.text for word in words], str),
        word_probabilities=np.array([word.probability for word in words], np.float16),
    )


def _recognise(
    sound: np.ndarray, speech: np.ndarray, is_far: np.ndarray, language: str, whisper: WordRecogniser
) -> list[Word]:
    """Whisper passes over a distant voice between near ones, so it hears those apart, with whatever else it missed."""
    words = _words_in(sound, speech & ~is_far, language, whisper)
    missed = speech.copy()
    for word in words:
        missed[word.start_ms // STEP_MS : -(-word.end_ms // STEP_MS)] = False
    words += _words_in(sound, _lasting(missed) | is_far, language, whisper, is_styled=False)
    return sorted(words, key=lambda word: word.start_ms)


def _lasting(steps: np.ndarray) -> np.ndarray:
    return binary_opening(steps, np.ones(SHORTEST_APART))


def _words_in(
    sound: np.ndarray, speech: np.ndarray, language: str, whisper: WordRecogniser, is_styled: bool = True
) -> list[Word]:
    """Whisper hears only the speech, back to back: it invents words for anything else."""
    is_kept = binary_dilation(speech, iterations=MARGIN)
    if not len(kept := np.flatnonzero(is_kept)):
        return []
    joined = _levelled(sound, is_kept)[is_kept.repeat(STEP)]
    words = []
    for word in whisper.words(joined, _clips(power_by_step(joined, STEP_MS)), language, is_styled):
        steps = kept[
            min(word.start_ms // STEP_MS, len(kept) - 1) : max(word.end_ms // STEP_MS, word.start_ms // STEP_MS + 1)
        ]
        # A word that reaches across a gap lies on the side that holds more of its speech.
        side = max(np.split(steps, np.flatnonzero(np.diff(steps) > 1) + 1), key=lambda side: speech[side].sum())
        end_ms = (int(side[-1]) + 1) * STEP_MS
        words.append(replace(word, start_ms=max(int(side[0]) * STEP_MS, end_ms - LONGEST_WORD_MS), end_ms=end_ms))
    return words


def _levelled(sound: np.ndarray, is_kept: np.ndarray) -> np.ndarray:
    """Each stretch of speech as loud as the others."""
    stretches = [slice(start * STEP, end * STEP) for start, end in runs(is_kept) if is_kept[start]]
    levels = np.array([sound[stretch].std() for stretch in stretches]) + 1e-9
    levelled = sound.copy()
    for stretch, level in zip(stretches, levels, strict=True):
        levelled[stretch] *= 0.08 / max(level, levels.max() / MAX_GAIN)
    return levelled


def _clips(power: np.ndarray) -> list[tuple[int, int]]:
    """As long as Whisper takes, and cut where it is quietest."""
    quietness, cuts = uniform_filter1d(power, 3), [0]
    while len(power) - cuts[-1] > CLIP_STEPS:
        earliest = cuts[-1] + CLIP_STEPS - CUT_WITHIN
        cuts.append(earliest + int(quietness[earliest : earliest + CUT_WITHIN].argmin()))
    return [(start * STEP_MS, end * STEP_MS) for start, end in zip(cuts, [*cuts[1:], len(power)], strict=True)]
