"""Li and Chai's SVM, as the way Lectern adapts to an instructor: it learns from the spans that people coded.

People mostly code what was wrong, and on such spans anything beats the default. So the labels that they left standing
nearby count as examples too, and the SVM overrules the default only for the codes where cross-validation shows a gain.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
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
BLOCKS_A_LECTURE = 1000  # numbers set aside for each lecture's blocks, so that those of two lectures differ
FOLDS = 5
MIN_CODED = 12  # moves coded by people, below which nothing is learned
MAX_EXAMPLES = 4000  # moves; bounds the time of a fit
SIGNIFICANCE = 0.05  # of the sign test: the chance that so many wins over so few losses are luck
SVM_C = 0.5  # the inverse strength of regularisation
LEARNED = Message("learned")


@dataclass(frozen=True)
class MoveFeatures:
    """A lecture's moves as the learner sees them."""

    times: np.ndarray  # (moves, 2) start and end, in milliseconds
    default: np.ndarray  # (moves,) the code before learning: an index of CODES, or UNCODED
    features: np.ndarray  # (moves, features) of the speech, and then of the body
    doings: np.ndarray | None = None  # the teacher's activities, as `TeacherCues.activity_table` gives them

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
    """Moves to learn from. Codes are indices of CODES, or UNCODED."""

    features: np.ndarray  # (examples, features)
    default: np.ndarray  # (examples,) the code before learning
    truth: np.ndarray  # (examples,)
    is_coded: np.ndarray  # (examples,) by a person; otherwise left standing
    block: np.ndarray  # (examples,) the number of its block of time

    @classmethod
    def of(cls, lecture: MoveFeatures, coded: Sequence[Span]) -> "Examples":
        """The moves of a lecture that lie in or near the spans that people `coded`."""
        moves = lecture.moves
        manual_codes = main_codes(coded, moves)
        is_coded = manual_codes != UNCODED
        surroundings = [Span(max(0, move.start_ms - REVIEWED_MS), move.end_ms + REVIEWED_MS, "") for move in moves]
        is_reviewed = time_within(coded, CODES, surroundings).any(1)
        return cls(
            features=lecture.features[is_reviewed],
            default=lecture.default[is_reviewed],
            truth=np.where(is_coded, manual_codes, lecture.default)[is_reviewed],
            is_coded=is_coded[is_reviewed],
            block=lecture.times[is_reviewed, 0] // BLOCK_MS,
        )

    @classmethod
    def pooled(cls, lectures: Sequence["Examples"]) -> "Examples":
        """The first MAX_EXAMPLES of several lectures' examples."""
        renumbered = [
            replace(examples, block=examples.block + BLOCKS_A_LECTURE * index)
            for index, examples in enumerate(lectures)
        ]

        def joined(name: str) -> np.ndarray:
            return np.concatenate([getattr(examples, name) for examples in renumbered])[:MAX_EXAMPLES]

        return cls(*(joined(field.name) for field in fields(cls)))


def main_codes(spans: Sequence[Span], moves: Sequence[Span]) -> np.ndarray:
    """(moves,) the index of the code that holds for over half of each move, or UNCODED."""
    coded_ms = time_within(spans, CODES, moves)
    has_majority = 2 * coded_ms.max(1) > [move.length_ms for move in moves]
    return np.where(has_majority, coded_ms.argmax(1), UNCODED)


def adapt(
    spans: list[Span], lecture: MoveFeatures, by_lecture: Sequence[Examples]
) -> tuple[list[Span], Learning | None]:
    """The behaviour track with the SVM's trusted labels laid over it, and an account of what was learned.

    `by_lecture` has the latest lectures first. The account is None if people have coded nothing.
    """
    coded_lectures = [examples for examples in by_lecture if examples.is_coded.any()]
    if not coded_lectures:
        return spans, None
    examples = Examples.pooled(coded_lectures)
    learning = Learning(int(examples.is_coded.sum()), len(set(examples.block // BLOCKS_A_LECTURE)))
    if learning.examples < MIN_CODED or len(set(examples.block)) < FOLDS or len(set(examples.truth)) < 2:
        return spans, learning

    held_out = _cross_validate(examples)
    trusted = [code for code in range(len(CODES)) if _beats_default(held_out, examples, code)]
    adapted = np.where(np.isin(held_out, trusted), held_out, examples.default)
    learning = replace(
        learning,
        accuracy=float((adapted == examples.truth).mean()),
        default_accuracy=float((examples.default == examples.truth).mean()),
    )
    if not trusted:
        return spans, learning

    predicted = _svm_predictions(examples.features, examples.truth, lecture.features)
    changed = np.flatnonzero(np.isin(predicted, trusted) & (predicted != lecture.default))
    precisions = {code: round(float((examples.truth[held_out == code] == code).mean()), 2) for code in trusted}
    spans = _overruled(spans, lecture.moves, {index: predicted[index] for index in changed.tolist()}, precisions)
    return spans, replace(learning, trusted=[CODES[code] for code in trusted], changed=len(changed))


def _overruled(
    spans: list[Span], moves: list[Span], new_codes: dict[int, int], precisions: dict[int, float]
) -> list[Span]:
    """The spans with new codes painted over some moves, by index. Adjoining moves of one code become one span."""
    spans = list(spans)
    start_ms = 0
    for index, code in new_codes.items():
        move = moves[index]
        continues = new_codes.get(index - 1) == code and moves[index - 1].end_ms == move.start_ms
        if not continues:
            start_ms = move.start_ms
        learned = Span(start_ms, move.end_ms, CODES[code], confidence=precisions[code], why=LEARNED)
        paint(spans, learned.start_ms, learned.end_ms, learned)
    return spans


def _cross_validate(examples: Examples) -> np.ndarray:
    """(examples,) each one's code by an SVM that did not see its block, or its default if none could be fitted."""
    from sklearn.model_selection import PredefinedSplit

    _, block_ranks = np.unique(examples.block, return_inverse=True)
    held_out = examples.default.copy()
    for train, test in PredefinedSplit(block_ranks % FOLDS).split():
        if len(set(examples.truth[train])) > 1:
            held_out[test] = _svm_predictions(examples.features[train], examples.truth[train], examples.features[test])
    return held_out


def _beats_default(held_out: np.ndarray, examples: Examples, code: int) -> bool:
    """A one-sided sign test, on the examples where the SVM would change the default to this code."""
    is_overruled = (held_out == code) & (examples.default != code)
    truth, default = examples.truth[is_overruled], examples.default[is_overruled]
    wins, losses = int((truth == code).sum()), int((truth == default).sum())
    if wins <= losses:
        return False
    p_value = bdtrc(wins - 1, wins + losses, 0.5)  # of at least so many wins, with a fair coin
    return bool(p_value < SIGNIFICANCE)


def _svm_predictions(features: np.ndarray, truth: np.ndarray, unseen: np.ndarray) -> np.ndarray:
    from sklearn.svm import LinearSVC

    svm = LinearSVC(C=SVM_C, dual=True, random_state=0).fit(features.astype(float), truth)
    return svm.predict(unseen.astype(float))
