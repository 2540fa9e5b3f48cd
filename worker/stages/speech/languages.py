"""Which language each stretch of speech is in."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from app.languages import EUROPEAN, SPOKEN_LANGUAGES
from app.timeline.segmentation import best_path, runs
from worker.models.loading import Models
from worker.models.voices import STEP_MS, STEP_SAMPLES

USUAL_LANGUAGE = "en"  # where nothing is known. Its recogniser also hears 24 others
SHORTEST_PHRASE, LONGEST_PHRASE = 35, 70  # steps of speech: enough to tell a language, too few to hide a passage
FEWEST_STEPS = 15  # less says nothing of a language
DOUBT = 0.08  # added to every probability, so that a phrase in poor sound moves nothing
MAIN_ODDS = 0.6  # log odds that each phrase starts with for the lecture's main language
CHANGE_COST = 1.1  # log odds: one phrase must be sure to stand alone, and two need only be likely
CANDIDATE = 0.5  # probability that a language must reach in some phrase
# English in a strong echo passes for Welsh or Malay at up to 0.87, and Whisper would then write it so. A language that
# takes the speech from Parakeet therefore needs more.
SURE = 0.9  # probability in a phrase
SURE_PHRASES = {False: 1, True: 2}  # by whether the sound is reverberant
SURE_OVERALL = 0.6  # mean probability over a recording's phrases


class Stretch(NamedTuple):
    start: int  # steps
    end: int
    language: str

    @property
    def samples(self) -> slice:
        return slice(self.start * STEP_SAMPLES, self.end * STEP_SAMPLES)

    @property
    def start_ms(self) -> int:
        return self.start * STEP_MS


def main_language(phrases: Sequence[np.ndarray], models: Models) -> str | None:
    """From speech all over a recording, so that a greeting or a video does not decide. None if none is clear."""
    votes: Counter[str] = Counter()
    heard_samples = 0
    for phrase in phrases:
        odds = _odds(phrase[: LONGEST_PHRASE * STEP_SAMPLES], models)
        votes.update({code: len(phrase) * probability for code, probability in odds.items() if probability > CANDIDATE})
        heard_samples += len(phrase) if odds else 0
    clear = (code for code, vote in votes.most_common() if code in EUROPEAN or vote > SURE_OVERALL * heard_samples)
    return next(clear, None)


def language_stretches(
    sound: np.ndarray, speech: np.ndarray, main: str, is_reverberant: bool, models: Models
) -> list[Stretch]:
    """They cover the whole sound, and change in pauses. One foreign term is outweighed by the rest of its phrase."""
    edges = _phrase_edges(speech)
    phrases = [sound[a * STEP_SAMPLES : b * STEP_SAMPLES][speech[a:b].repeat(STEP_SAMPLES)] for a, b in pairwise(edges)]
    odds = models.map(partial(_odds, models=models), phrases)
    likely = {code for phrase in odds for code, probability in phrase.items() if probability > CANDIDATE}
    sure = Counter(code for phrase in odds for code, probability in phrase.items() if probability > SURE)
    others = {code for code in likely - {main} if code in EUROPEAN or sure[code] >= SURE_PHRASES[is_reverberant]}
    codes = [main, *sorted(others)]
    scores = np.log(np.array([[phrase.get(code, 0) for code in codes] for phrase in odds]) + DOUBT)
    scores[:, 0] += MAIN_ODDS
    path = best_path(scores, CHANGE_COST)
    return [Stretch(edges[first], edges[last], codes[path[first]]) for first, last in runs(path)]


def _odds(phrase: np.ndarray, models: Models) -> Mapping[str, float]:
    if len(phrase) < FEWEST_STEPS * STEP_SAMPLES:
        return {}
    return {code: probability for code, probability in models.languages(phrase).items() if code in SPOKEN_LANGUAGES}


def _phrase_edges(speech: np.ndarray) -> list[int]:
    """In steps. A phrase ends in the middle of the longest pause that leaves it a useful length, if there is one."""
    spoken = np.flatnonzero(speech)
    edges, first = [0], 0
    while len(spoken) - first > LONGEST_PHRASE:
        last_steps = spoken[first + SHORTEST_PHRASE : first + LONGEST_PHRASE + 1]
        pauses = np.diff(last_steps)
        cut = len(pauses) - 1 - int(pauses[::-1].argmax())
        edges.append(int(last_steps[cut] + last_steps[cut + 1] + 1) // 2)
        first += SHORTEST_PHRASE + cut + 1
    return [*edges, len(speech)]
