"""What the sentence model predicted for some lessons before it was tuned on them.

The coder and the links are fitted on these predictions, which err as those for a new lecture do.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from app.timeline.model import Span
from app.timeline.spans import span_at
from training.written import FOLDER, WrittenLesson, read_lessons
from worker.stages.coding.moves import find_moves
from worker.stages.coding.sentence_acts import READINGS, SentenceActs

PATH = FOLDER / "held-back.npz"


@dataclass(frozen=True)
class HeldBackLesson:
    lesson: WrittenLesson
    moves: list[Span]
    wording: SentenceActs  # a row for each move

    @property
    def true_codes(self) -> list[str]:
        """The key of each move's behaviour."""
        lines = (span_at(self.lesson.behaviours, move.start_ms) for move in self.moves)
        return [line.label for line in lines if line]


def save_held_back(wordings: Mapping[str, SentenceActs]) -> None:
    """Takes the predictions for each lesson's sentences, by the lesson's name."""
    arrays = {
        f"{lesson} {head}": probabilities.astype(np.float16)
        for lesson, wording in wordings.items()
        for head, probabilities in vars(wording).items()
    }
    np.savez_compressed(PATH, allow_pickle=False, **arrays)


def load_held_back() -> list[HeldBackLesson]:
    held_back = []
    with np.load(PATH) as arrays:
        for lesson in read_lessons("fit"):
            names = [f"{lesson.name} {head}" for head in READINGS]
            if names[0] not in arrays:
                continue
            moves = find_moves(lesson.heard)
            has_words = np.array([bool(move.text) for move in moves])
            wording = SentenceActs(*(arrays[name] for name in names))
            held_back.append(HeldBackLesson(lesson, moves, wording.spread(has_words)))
    return held_back
