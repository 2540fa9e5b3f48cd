"""The survey of a recording's sound: its language, where its main voice is heard, and where to cut it into pieces."""

from collections import Counter

import numpy as np
from scipy.ndimage import uniform_filter1d

from worker.media.sound import PER_MS, power_by_step, read_sound
from worker.media.source import Source
from worker.models.loading import Models
from worker.models.voices import STEP_MS, WINDOW_MS
from worker.models.words import CLIP_MS
from worker.pipeline.survey import SoundSurvey
from worker.stages.speech.acoustics import measure_acoustics
from worker.stages.speech.voice_activity import SAMPLE_MS, STEP, find_speech, levelled, unlikeness

PIECE_MS = 120_000  # its speech fills four of Whisper's clips
CUT_WITHIN_MS = 6000
LISTENS = 12
MAX_LISTENS = 96  # in a recording with little speech
VOICE_SAMPLES = 3
SAMPLE_STEPS = SAMPLE_MS // STEP_MS
MIN_SPOKEN = 0.7  # of a sample
NEARNESS_DB = 25  # of clarity and level together, worth as much as being the voice of every other sample
SURE_OF_LANGUAGE = 0.9
EASY = 0.87  # English near a microphone scores above this


def survey_sound(source: Source, models: Models, language: str | None, recognises: bool) -> SoundSurvey:
    duration_ms = source.media.duration_ms
    speech, samples = _listen_around(source, models)
    if language is None and recognises and speech:
        language = _language(speech, models)
    cuts = [_pause_after(source, time) for time in range(PIECE_MS, duration_ms - 2 * CUT_WITHIN_MS, PIECE_MS)]
    main_voice = _main_voice(samples, models)
    clarity = np.median([measure_acoustics(samples[time])["clarity"] for time in main_voice] or 0)
    is_hard = recognises and bool(speech) and (language != "en" or _confidence(speech, models) < EASY)
    return SoundSurvey([0, *cuts, duration_ms], main_voice, language, float(clarity), recognises, is_hard)


def _listen_around(source: Source, models: Models) -> tuple[list[np.ndarray], dict[int, np.ndarray]]:
    """Speech from all over the recording, and samples of one voice each by their times."""
    duration_ms = source.media.duration_ms
    window_ms = int(np.clip(duration_ms // LISTENS // STEP_MS * STEP_MS, SAMPLE_MS + 1000, WINDOW_MS))
    starts = range(0, duration_ms, window_ms)
    golden = (np.arange(1, MAX_LISTENS + 1) * 0.618034 % 1 * len(starts)).astype(int)  # evenly spread at any count
    speech, samples = [], {}
    for start_ms in (starts[index] for index in dict.fromkeys(golden.tolist())):
        sound = read_sound(source, start_ms, start_ms + window_ms)
        rows = find_speech(sound, models)
        if rows["speech"].any():
            speech.append(sound[rows["speech"].repeat(STEP)])
        spoken = rows["speech"] * (1 - rows["together"].astype(float) - 10 * rows["changes"])
        shares = np.convolve(spoken, np.ones(SAMPLE_STEPS) / SAMPLE_STEPS, "valid")
        if shares.max() > MIN_SPOKEN:
            first = int(shares.argmax())
            samples[start_ms + first * STEP_MS] = sound[first * STEP : (first + SAMPLE_STEPS) * STEP]
        if len(samples) == LISTENS:
            break
    return speech, samples


def _main_voice(samples: dict[int, np.ndarray], models: Models) -> list[int]:
    """The times of the samples that most others resemble; of two voices that speak as much, the nearer."""
    if len(samples) < 2:
        return list(samples)
    sounds = list(samples.values())
    pairs = [(first, second) for first in range(len(sounds)) for second in range(first)]
    alike = np.eye(len(sounds))
    unlike = models.map(lambda pair: unlikeness(sounds[pair[0]], sounds[pair[1]], models).mean(), pairs)
    for (first, second), value in zip(pairs, unlike, strict=True):
        alike[first, second] = alike[second, first] = 1 - value
    nearness = np.array([np.median(rows["clarity"] + rows["level"] / 2) for rows in map(measure_acoustics, sounds)])
    order = np.argsort(-(alike.mean(1) + nearness / NEARNESS_DB))
    return [list(samples)[index] for index in order if alike[order[0], index] > 0.5][:VOICE_SAMPLES]


def _language(speech: list[np.ndarray], models: Models) -> str:
    """From speech all over the recording, so that a greeting or a video in another language does not decide."""
    votes: Counter[str] = Counter()
    per_clip = 6
    for first in range(0, min(len(speech), 3 * per_clip), per_clip):
        votes.update(
            models.words(is_hard=False).languages(
                np.concatenate([s[: 50 * STEP] for s in speech[first : first + per_clip]])
            )
        )
        if max(votes.values()) > SURE_OF_LANGUAGE:
            break
    return votes.most_common(1)[0][0]


def _confidence(speech: list[np.ndarray], models: Models) -> float:
    """How sure the quicker recogniser is of a sample's words, on average."""
    sample = np.concatenate(speech)[: CLIP_MS * PER_MS]
    words = models.words(is_hard=False).words(levelled(sample), [(0, len(sample) // PER_MS)], "en")
    return float(np.mean([word.probability for word in words] or 0))


def _pause_after(source: Source, time_ms: int) -> int:
    power = power_by_step(read_sound(source, time_ms, time_ms + CUT_WITHIN_MS), STEP_MS)
    return time_ms + STEP_MS * int(uniform_filter1d(power, 4).argmin())
