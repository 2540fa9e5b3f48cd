"""Measures one piece of a recording's sound: its voices, its languages and its words."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from worker.media.sound import read_sound
from worker.media.source import Source
from worker.models.loading import Models
from worker.models.voices import STEP_MS, STEP_SAMPLES
from worker.models.words import steps_covered
from worker.pipeline.stage import OnProgress
from worker.pipeline.survey import SoundSurvey, Survey
from worker.stages.speech.acoustics import is_featureless, is_reverberant, measure_acoustics
from worker.stages.speech.dereverberation import dereverberated
from worker.stages.speech.faint_voices import find_faint_voices
from worker.stages.speech.languages import USUAL_LANGUAGE, language_stretches
from worker.stages.speech.measurements import SoundMeasurements
from worker.stages.speech.recognition import Recognition, recognise
from worker.stages.speech.voice_activity import find_speech, without_breaths
from worker.stages.speech.voice_comparison import SAMPLE_MS, compare_with_main_voice

DETECTED, RECOGNISED = 0.1, 0.8  # shares of a piece's time, when those steps are done


def measure_sound(
    source: Source, survey: Survey, piece: int, models: Models, on_progress: OnProgress
) -> SoundMeasurements:
    assert survey.hearing is not None
    return _measure(source, survey.hearing, piece, models, on_progress)


def sketch_sound(
    source: Source, starts: Sequence[int], length_ms: int, models: Models, on_progress: OnProgress
) -> SoundMeasurements:
    """With no words and no main voice, so that speakers are told apart by their nearness to the microphone alone."""
    stretches = [SoundSurvey([start, start + length_ms], [], None, False) for start in starts]
    joined = SoundMeasurements.concatenate([_measure(source, each, 0, models, on_progress) for each in stretches])
    return replace(joined, step=np.arange(len(joined.step)))


def _measure(
    source: Source, survey: SoundSurvey, piece: int, models: Models, on_progress: OnProgress
) -> SoundMeasurements:
    start_ms, end_ms = survey.cuts[piece : piece + 2]
    sound = read_sound(source, start_ms, end_ms)
    sound = np.pad(sound, (0, -len(sound) % STEP_SAMPLES))
    acoustics, voices = measure_acoustics(sound), find_speech(sound, models)
    on_progress(DETECTED)

    found = Recognition()
    if survey.recognises and (voices["speech"].any() or not is_featureless(acoustics)):
        found = _recognise(sound, voices["speech"], acoustics, survey, models)
        voices["speech"] = without_breaths(voices["speech"] | steps_covered(found.words, len(voices)))
    on_progress(RECOGNISED)

    samples = [read_sound(source, time_ms, time_ms + SAMPLE_MS) for time_ms in survey.main_voice]
    turns = voices["speech"] * (1 + np.cumsum(voices["changes"]))
    likeness, is_faint = models.together(
        lambda: compare_with_main_voice(sound, turns, samples, models),
        lambda: find_faint_voices(sound, voices["speech"], acoustics["level"], models),
    )
    language, lacks_model = np.zeros(len(voices), "U3"), np.zeros(len(voices), bool)
    for stretch in found.stretches:
        language[stretch.start : stretch.end] = stretch.language
        lacks_model[stretch.start : stretch.end] = stretch in found.without_model
    return SoundMeasurements(
        step=start_ms // STEP_MS + np.arange(len(voices)),
        voices=voices,
        acoustics=acoustics,
        likeness=likeness,
        is_faint=is_faint,
        language=language,
        lacks_model=lacks_model,
        word_times=np.array([(word.start_ms, word.end_ms) for word in found.words], int).reshape(-1, 2) + start_ms,
        word_texts=np.array([word.text for word in found.words], str),
        word_probabilities=np.array([word.probability for word in found.words], np.float16),
    )


def _recognise(
    sound: np.ndarray, speech: np.ndarray, acoustics: np.ndarray, survey: SoundSurvey, models: Models
) -> Recognition:
    if has_echo := is_reverberant(acoustics, speech):
        sound = dereverberated(sound)
    main = survey.language or USUAL_LANGUAGE
    stretches = language_stretches(sound, speech, main, has_echo, models)
    return recognise(sound, speech, stretches, main, survey.is_language_given, models)
