"""What a speech recogniser gives."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from worker.models.voices import STEP_MS


@dataclass(frozen=True)
class Word:
    start_ms: int
    end_ms: int
    text: str  # with the space before it, in languages that have one
    probability: float = 1.0

    def delayed(self, by_ms: int) -> "Word":
        return Word(self.start_ms + by_ms, self.end_ms + by_ms, self.text, self.probability)


def steps_covered(words: Iterable[Word], steps: int) -> np.ndarray:
    """Whether a word is said in each step."""
    is_covered = np.zeros(steps, bool)
    for word in words:
        is_covered[word.start_ms // STEP_MS : -(-word.end_ms // STEP_MS)] = True
    return is_covered
