"""The survey of a recording's sound: its language, where its main voice is heard, and where to cut it into pieces."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.ndimage import uniform_filter1d

from worker.media.sound import PER_MS, power_by_step, read_sound
from worker.media.source import Source
from worker.models.loading import Models
from worker.models.voices import STEP_MS, STEP_SAMPLES, WINDOW_MS
from worker.pipeline.survey import SoundSurvey
from worker.stages.speech.languages import USUAL_LANGUAGE, main_language
from worker.stages.speech.recognition import is_fluent
from worker.stages.speech.voice_activity import find_speech
from worker.stages.speech.voice_comparison import SAMPLE_MS, compare_samples

PIECE_MS = 120_000  # four windows of either recogniser
CUT_WITHIN_MS = 6000  # after each piece's end, in which the quietest moment is taken
PAUSE_STEPS = 4
SAMPLES = 20  # from all over the recording, of which the main voice's are picked
MAX_EXCERPTS = 96  # in a recording with little speech
GOLDEN = 0.618034  # steps of this share of a circle are evenly spread, however many are taken
SAMPLE_STEPS = -(-SAMPLE_MS // STEP_MS)
MIN_SPOKEN = 0.7  # of a sample
CHANGE_PENALTY = 10  # steps of speech that a change of speaker within a sample costs
MAIN_SAMPLES, FEWEST_SAMPLES = 6, 3
MAX_SAMPLE_DISTANCE = 0.2  # two samples of one voice are about 0.15 apart, and of two voices 0.25 or more
ACCENT_PHRASES = 4  # that the usual recogniser tries before another is chosen


class _Excerpts(NamedTuple):
    phrases: list[np.ndarray]  # of speech without its pauses
    samples: dict[int, np.ndarray]  # of one voice each, by their times


def survey_sound(source: Source, models: Models, language: str | None, recognises: bool) -> SoundSurvey:
    """`recognises` is False where captions give the words."""
    duration_ms = source.media.duration_ms
    excerpts = _take_excerpts(source, models)
    main = language or (_language(excerpts.phrases, models) if recognises else None)
    cuts = [_pause_after(source, time) for time in range(PIECE_MS, duration_ms - 2 * CUT_WITHIN_MS, PIECE_MS)]
    return SoundSurvey([0, *cuts, duration_ms], _main_voice(excerpts.samples, models), main, recognises, bool(language))


def _take_excerpts(source: Source, models: Models) -> _Excerpts:
    starts = range(0, source.media.duration_ms, WINDOW_MS)
    order = (np.arange(1, MAX_EXCERPTS + 1) * GOLDEN % 1 * len(starts)).astype(int)
    samples_each = -(-SAMPLES // len(starts))
    excerpts = _Excerpts([], {})
    for start_ms in (starts[index] for index in dict.fromkeys(order.tolist())):
        sound = read_sound(source, start_ms, start_ms + WINDOW_MS)
        rows = find_speech(sound, models)
        if rows["speech"].any():
            excerpts.phrases.append(sound[rows["speech"].repeat(STEP_SAMPLES)])
        for first in islice(_one_voice_at(rows), min(samples_each, SAMPLES - len(excerpts.samples))):
            excerpts.samples[start_ms + first * STEP_MS] = sound[first * STEP_SAMPLES :][: SAMPLE_MS * PER_MS]
        if len(excerpts.samples) >= SAMPLES:
            break
    return excerpts


def _one_voice_at(rows: np.ndarray) -> Iterator[int]:
    """The first steps of samples that one voice fills, the fullest first. They do not overlap."""
    alone = rows["speech"] * (1 - rows["together"].astype(float) - CHANGE_PENALTY * rows["changes"])
    shares = np.convolve(alone, np.ones(SAMPLE_STEPS) / SAMPLE_STEPS, "valid")
    while shares.max() > MIN_SPOKEN:
        first = int(shares.argmax())
        shares[max(0, first - SAMPLE_STEPS + 1) : first + SAMPLE_STEPS] = 0
        yield first


def _main_voice(samples: dict[int, np.ndarray], models: Models) -> list[int]:
    """The times of the sample that the nearer half of the others resemble most, and of some that are like it."""
    if len(samples) < FEWEST_SAMPLES:
        return []
    distances = compare_samples(list(samples.values()), models)
    spreads = np.sort(distances, 1)[:, 1 : 1 + len(samples) // 2].mean(1)
    central = spreads.argmin()
    alike = [index for index in np.argsort(distances[central]) if distances[central, index] <= MAX_SAMPLE_DISTANCE]
    if len(alike) < 2:  # one sample says more of its words than of its voice
        return []
    # Not merely the nearest: a teacher sounds different across the room, and across an hour.
    chosen = np.unique(np.linspace(0, len(alike) - 1, MAIN_SAMPLES).round().astype(int))
    return [list(samples)[alike[place]] for place in chosen]


def _language(phrases: list[np.ndarray], models: Models) -> str | None:
    """A strong accent is often taken for its language. The usual recogniser then understands it all the same."""
    language = main_language(phrases[:SAMPLES], models)
    if language is None or models.recogniser_name(language) == models.recogniser_name(USUAL_LANGUAGE):
        return language
    speech = np.concatenate(sorted(phrases, key=len)[-ACCENT_PHRASES:])
    steps = np.ones(len(speech) // STEP_SAMPLES, bool)
    usual = models.words(USUAL_LANGUAGE)
    return None if usual and is_fluent(usual.words(speech, steps, USUAL_LANGUAGE), steps) else language


def _pause_after(source: Source, time_ms: int) -> int:
    power = power_by_step(read_sound(source, time_ms, time_ms + CUT_WITHIN_MS), STEP_MS)
    return time_ms + STEP_MS * int(uniform_filter1d(power, PAUSE_STEPS).argmin())
