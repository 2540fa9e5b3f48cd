"""The words of a piece of sound, each stretch from the recogniser of its language."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.ndimage import binary_dilation

from app.timeline.segmentation import runs
from worker.models.interfaces import WordRecogniser
from worker.models.loading import Models
from worker.models.voices import STEP_MS
from worker.models.words import Word, steps_covered
from worker.stages.speech.languages import USUAL_LANGUAGE, Stretch

FLUENT_PROBABILITY, FLUENT_WORDS_A_SECOND = 0.85, 1.2  # of speech that a recogniser really understands
WORD_REACH = 3  # steps on either side of a word within which the next belongs to its run
SURE_UNDETECTED = 0.8  # mean probability of words in which the detector heard no voice


@dataclass
class Recognition:
    words: list[Word] = field(default_factory=list)
    stretches: list[Stretch] = field(default_factory=list)
    without_model: list[Stretch] = field(default_factory=list)  # whose language's recogniser is not to be had


def recognise(
    sound: np.ndarray, speech: np.ndarray, stretches: Sequence[Stretch], main: str, is_given: bool, models: Models
) -> Recognition:
    """The main language's recogniser hears everything that it can. With a language that `is_given`, it hears all."""
    found = Recognition()
    hears_all = is_given or models.recogniser_name(main) != models.recogniser_name(USUAL_LANGUAGE)
    foreign = []
    for stretch in stretches:
        words = _words_of(sound, speech, stretch, models.words(main))
        is_own = hears_all or models.recogniser_name(stretch.language) == models.recogniser_name(main)
        if is_own:
            _add(found, stretch, words)
        elif is_fluent(words or [], speech[stretch.start : stretch.end]):  # an accent, taken for its language
            _add(found, stretch._replace(language=main), words)
        else:
            foreign.append(stretch)
    for stretch in foreign:  # last, so that the recognisers change places once
        _add(found, stretch, _words_of(sound, speech, stretch, models.words(stretch.language)))
    found.words.sort(key=lambda word: word.start_ms)
    return found


def is_fluent(words: Sequence[Word], speech: np.ndarray) -> bool:
    seconds = speech.sum() * STEP_MS / 1000
    is_dense = len(words) >= max(1, FLUENT_WORDS_A_SECOND * seconds)
    return is_dense and np.mean([word.probability for word in words]).item() >= FLUENT_PROBABILITY


def _add(found: Recognition, stretch: Stretch, words: list[Word] | None) -> None:
    found.stretches.append(stretch)
    if words is None:
        found.without_model.append(stretch)
    else:
        found.words += words


def _words_of(
    sound: np.ndarray, speech: np.ndarray, stretch: Stretch, recogniser: WordRecogniser | None
) -> list[Word] | None:
    if recogniser is None:
        return None
    sound, speech = sound[stretch.samples], speech[stretch.start : stretch.end]
    words = _without_inventions(recogniser.words(sound, speech, stretch.language), speech)
    return [word.delayed(stretch.start_ms) for word in words]


def _without_inventions(words: list[Word], speech: np.ndarray) -> list[Word]:
    """A run of words stands if the detector heard a voice somewhere in it, or the recogniser is sure of it."""
    is_said = binary_dilation(steps_covered(words, len(speech)), iterations=WORD_REACH)
    kept = []
    for start, end in runs(is_said):
        phrase = [word for word in words if start <= word.start_ms // STEP_MS < end]
        is_sure = len(phrase) > 1 and np.mean([word.probability for word in phrase]) >= SURE_UNDETECTED
        if speech[start:end].any() or is_sure:
            kept += phrase
    return kept
