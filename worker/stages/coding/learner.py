"""Li and Chai's SVM, as the way Lectern adapts to an instructor: it learns from the spans that people coded.

People mostly code what was wrong, and on such spans anything beats the default. So the labels that they left standing
nearby count as examples too, and the SVM overrules the default only for the codes where cross-validation shows a gain.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.special import bdtrc

from app.timeline.messages import Message
from app.timeline.model import Learning, Span
from app.timeline.spans import paint, time_within
from worker.stages.coding.behaviours import CODES

UNCODED = -1
REVIEWED_MS = 45_000  # whoever coded a span is taken to have seen this much on either side
BLOCK_MS = 60_000  # neighbouring moves are alike, so whole blocks are left out together
FOLDS = 5
MIN_CODED = 12
MAX_EXAMPLES = 4000
CHANCE = 0.05  # that so many wins over so few losses are luck
WHY = Message("learned")


@dataclass(frozen=True)
class MoveFeatures:
    """A lecture's moves as the learner sees them."""

    times: np.ndarray  # (moves, 2)
    default: np.ndarray  # an index of CODES, or UNCODED
    features: np.ndarray
    doings: np.ndarray | None = None  # of the teacher, as `Figure.doings_table` gives them

    @property
    def moves(self) -> list[Span]:
        return [Span(start, end, "") for start, end in self.times.tolist()]

    def save(self, path: Path) -> None:
        arrays = {name: array for name, array in vars(self).items() if array is not None}
        np.savez(path, allow_pickle=False, **arrays | {"features": self.features.astype(np.float16)})

    @classmethod
    def load(cls, path: Path) -> "MoveFeatures":
        with np.load(path) as arrays:
            return cls(**arrays)


@dataclass(frozen=True)
class Examples:
    features: np.ndarray
    default: np.ndarray
    truth: np.ndarray
    is_coded: np.ndarray  # by a person; otherwise left standing
    block: np.ndarray

    @classmethod
    def of(cls, described: MoveFeatures, coded: Sequence[Span]) -> "Examples":
        moves = described.moves
        given = main_codes(coded, moves)
        around = [Span(max(0, move.start_ms - REVIEWED_MS), move.end_ms + REVIEWED_MS, "") for move in moves]
        kept = time_within(coded, CODES, around).any(1)
        truth = np.where(given == UNCODED, described.default, given)
        parts = (described.features, described.default, truth, given != UNCODED, described.times[:, 0] // BLOCK_MS)
        return cls(*(part[kept] for part in parts))


def main_codes(spans: Sequence[Span], moves: Sequence[Span]) -> np.ndarray:
    """The code that holds for most of each move."""
    times = time_within(spans, CODES, moves)
    return np.where(2 * times.max(1) > [move.length_ms for move in moves], times.argmax(1), UNCODED)


def adapt(
    spans: list[Span], described: MoveFeatures, lessons: Sequence[Examples]
) -> tuple[list[Span], Learning | None]:
    """The behaviour track with the learner's trusted labels laid over it. The latest lessons come first."""
    if not (lessons := [lesson for lesson in lessons if lesson.is_coded.any()]):
        return spans, None
    numbered = [replace(lesson, block=lesson.block + 1000 * index) for index, lesson in enumerate(lessons)]
    known = Examples(
        *(np.concatenate(parts)[:MAX_EXAMPLES] for parts in zip(*(vars(e).values() for e in numbered), strict=True))
    )
    learning = Learning(int(known.is_coded.sum()), len(set(known.block // 1000)))
    if learning.examples < MIN_CODED or len(set(known.block)) < FOLDS or len(set(known.truth)) < 2:
        return spans, learning

    tried = _cross_validate(known)
    trusted = [code for code in range(len(CODES)) if _beats_default(tried, known, code)]
    accuracy = (np.where(np.isin(tried, trusted), tried, known.default) == known.truth).mean()
    learning = replace(
        learning, accuracy=float(accuracy), default_accuracy=float((known.default == known.truth).mean())
    )
    if not trusted:
        return spans, learning
    learned = _predict(known.features, known.truth, described.features)
    changed = np.flatnonzero(np.isin(learned, trusted) & (learned != described.default))
    spans, moves = list(spans), described.moves
    for index in changed:
        precision = round(float((known.truth[tried == learned[index]] == learned[index]).mean()), 2)
        span = replace(moves[index], label=CODES[learned[index]], confidence=precision, why=WHY)
        if index - 1 in changed and learned[index - 1] == learned[index] and moves[index - 1].end_ms == span.start_ms:
            moves[index] = span = replace(span, start_ms=moves[index - 1].start_ms)
        paint(spans, span.start_ms, span.end_ms, span)
    return spans, replace(learning, trusted=[CODES[code] for code in trusted], changed=len(changed))


def _cross_validate(known: Examples) -> np.ndarray:
    folds = np.unique(known.block, return_inverse=True)[1] % FOLDS
    tried = known.default.copy()
    for is_out in (folds == fold for fold in range(FOLDS)):
        if len(set(known.truth[~is_out])) > 1:
            tried[is_out] = _predict(known.features[~is_out], known.truth[~is_out], known.features[is_out])
    return tried


def _beats_default(tried: np.ndarray, known: Examples, code: int) -> bool:
    truth = known.truth[(tried == code) & (known.default != code)]
    default = known.default[(tried == code) & (known.default != code)]
    wins, losses = int((truth == code).sum()), int((truth == default).sum())
    return wins > losses and bool(bdtrc(wins - 1, wins + losses, 0.5) < CHANCE)


def _predict(features: np.ndarray, truth: np.ndarray, unseen: np.ndarray) -> np.ndarray:
    from sklearn.svm import LinearSVC

    return LinearSVC(C=0.5, dual=True, random_state=0).fit(features.astype(float), truth).predict(unseen.astype(float))
