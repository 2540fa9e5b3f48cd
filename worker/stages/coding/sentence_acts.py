"""What a sentence's words alone suggest, before its place in the lesson is considered."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import softmax

from app.timeline import labels
from app.timeline.labels import BEHAVIOUR, CHATTING, COACHING, CONFUSION, LINK, PLAYING_VIDEO, RESPONSES, SILENCE
from app.weights import WeightsFile

REPLY = "reply"  # takes the code of the student's turn that it answers
NO_LINK = "none"
TEACHER_ACTS = [*(label.key for label in BEHAVIOUR.labels if label not in (*RESPONSES, SILENCE, CONFUSION)), REPLY]
STUDENT_ACTS = [label.key for label in (*RESPONSES, COACHING, CHATTING, PLAYING_VIDEO)]
LINKS = [label.key for label in LINK.labels]
QUESTIONS = [label.key for label in labels.QUESTIONS]
READINGS = {"teacher": TEACHER_ACTS, "student": STUDENT_ACTS, "within": LINKS, "opens": [*LINKS, NO_LINK]}
WEIGHTS = WeightsFile(Path(__file__).with_name("sentence_acts.npz"), 1, f"a sentence's vector, to {READINGS}")


@dataclass(frozen=True)
class SentenceActs:
    """Probabilities (sentences, choices), in the order of READINGS."""

    teacher: np.ndarray  # what it does, if the teacher says it
    student: np.ndarray  # and if someone else does
    within: np.ndarray  # the link in which such things are said
    opens: np.ndarray  # the link that it announces

    @classmethod
    def of(cls, vectors: np.ndarray, weights: Mapping[str, np.ndarray]) -> "SentenceActs":
        """Classifies sentence vectors (sentences, width) with one linear layer for each of READINGS."""
        return cls(*(softmax(with_bias(vectors) @ weights[name], 1) for name in READINGS))

    @property
    def has_words(self) -> np.ndarray:
        """(rows,) False for the rows of zeros that `spread` adds."""
        return self.teacher.sum(1) > 0

    def spread(self, has_words: np.ndarray) -> "SentenceActs":
        """One row for each move: these rows where `has_words` (moves,) holds, and zeros elsewhere."""
        return SentenceActs(*(spread(rows, has_words) for rows in vars(self).values()))


def with_bias(features: np.ndarray) -> np.ndarray:
    """Features (rows, n) with a last column of ones."""
    return np.column_stack([features, np.ones(len(features))])


def columns(keys: Sequence[str], among: Sequence[str] = TEACHER_ACTS) -> list[int]:
    """The index of each key in `among`."""
    return [among.index(key) for key in keys]


def add_log_odds(odds: np.ndarray, where: np.ndarray, gains: Mapping[str, float]) -> None:
    """Adds each act's gain to its column of `odds` (moves, TEACHER_ACTS), in the rows that `where` marks."""
    odds[np.ix_(where, np.array(columns(list(gains))))] += list(gains.values())


def spread(rows: np.ndarray, is_filled: np.ndarray) -> np.ndarray:
    """The rows in the places that are filled, and zeros elsewhere."""
    whole = np.zeros((len(is_filled), rows.shape[1]), np.float32)
    whole[is_filled] = rows
    return whole
