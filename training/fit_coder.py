"""Fits the weights that weigh a sentence's context, and those of the links: python -m training.fit_coder"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from app.timeline import links
from app.timeline.labels import (
    BEHAVIOUR,
    BY_STUDENT,
    BY_TEACHER,
    CHATTING,
    DEMONSTRATION,
    EMPHASIS,
    EXPLANATION,
    INSTRUCTION,
    RESPONSES,
)
from app.timeline.model import Span, Timeline
from app.timeline.sentences import bare
from app.timeline.spans import span_at
from training.written import HELD_BACK, WrittenLesson, read_lessons
from worker.stages.coding import behaviours
from worker.stages.coding.coder import link_cues
from worker.stages.coding.context import context_features
from worker.stages.coding.moves import find_moves
from worker.stages.coding.sentence_acts import QUESTIONS, READINGS, REPLY, STUDENT_ACTS, TEACHER_ACTS, Wording

MONOLOGUE = [*QUESTIONS, *(label.key for label in (EXPLANATION, EMPHASIS, INSTRUCTION, DEMONSTRATION, CHATTING))]
BALANCE = 0.25  # rare codes count for somewhat more
CONTEXT_C, LINK_C = 0.05, 0.5


@dataclass(frozen=True)
class Read:
    lesson: WrittenLesson
    moves: list[Span]
    wording: Wording

    @property
    def truth(self) -> list[str]:
        return [found.label for move in self.moves if (found := span_at(self.lesson.behaviours, move.start_ms))]

    def coded(self, weights: dict[str, np.ndarray]) -> Timeline:
        codes = behaviours.code_moves(self.moves, self.wording, {}, weights).codes
        spans = [replace(move, label=behaviours.CODES[code]) for move, code in zip(self.moves, codes, strict=True)]
        heard = self.lesson.heard
        return replace(
            heard, tracks={BEHAVIOUR.key: spans}, link_cues=link_cues(self.moves, self.wording, heard.duration_ms)
        )


def held_back() -> list[Read]:
    with np.load(HELD_BACK) as arrays:
        found = []
        for lesson in (lesson for lesson in read_lessons("fit") if f"{lesson.name} teacher" in arrays):
            moves = find_moves(lesson.heard)
            wording = Wording(*(arrays[f"{lesson.name} {name}"] for name in READINGS))
            found.append(Read(lesson, moves, wording.spread(np.array([bool(move.text) for move in moves]))))
        return found


def as_recorded(read: Read, chance: random.Random) -> Iterator[Read]:
    """A lesson as good captions give it, as automatic ones do, and as a recogniser hears it from far away."""
    yield read
    yield replace(read, moves=[replace(move, text=move.text and bare(move.text)) for move in read.moves])
    moves = []
    for move in read.moves:
        if move.text and chance.random() < 0.06:
            move = replace(move, text=move.text[:-1] + ("." if move.text[-1] in "?？" else chance.choice("?....")))
        moves.append(
            replace(move, text=None) if chance.random() < (0.6 if move.label == BY_STUDENT.key else 0.02) else move
        )
    has_words = np.array([[bool(move.text)] for move in moves])
    yield Read(read.lesson, moves, Wording(*(rows * has_words for rows in vars(read.wording).values())))


def unanswered(read: Read, chance: random.Random) -> Read:
    """The teacher alone. Written questions nearly always get an answer or a pause, and real ones mostly do not."""
    kept = [i for i, code in enumerate(read.truth) if read.moves[i].label == BY_TEACHER.key and code in MONOLOGUE]
    kept.sort(key=lambda index: index + 12 * chance.random())
    return Read(
        read.lesson, [read.moves[i] for i in kept], Wording(*(rows[kept] for rows in vars(read.wording).values()))
    )


def fit_context(reads: Sequence[Read]) -> dict[str, np.ndarray]:
    chance = random.Random(0)
    copies = [copy for read in reads for copy in as_recorded(read, chance)]
    copies += [unanswered(copy, chance) for copy in copies]
    features = np.vstack([context_features(copy.moves, copy.wording) for copy in copies])
    who = np.array([move.label for copy in copies for move in copy.moves])
    truth = np.array([code for copy in copies for code in copy.truth])
    as_teacher = np.where(np.isin(truth, [label.key for label in RESPONSES]), REPLY, truth)
    is_student = (who == BY_STUDENT.key) & np.isin(truth, STUDENT_ACTS)
    is_teacher = (who == BY_TEACHER.key) & np.isin(as_teacher, TEACHER_ACTS)
    return {
        "teacher": _fit(features[is_teacher], as_teacher[is_teacher], TEACHER_ACTS, CONTEXT_C),
        "student": _fit(features[is_student], truth[is_student], STUDENT_ACTS, CONTEXT_C),
    }


def fit_links(reads: Sequence[Read], weights: dict[str, np.ndarray]) -> np.ndarray:
    features = [links.link_features(read.coded(weights))[:, :-1] for read in reads]
    truth = [link_by_step(read.lesson.links, len(own)) for read, own in zip(reads, features, strict=True)]
    return _fit(np.vstack(features), np.concatenate(truth), links.KEYS, LINK_C)


def link_by_step(spans: list[Span], count: int) -> np.ndarray:
    return np.array(
        [(span_at(spans, step * links.STEP_MS + links.STEP_MS // 2) or spans[-1]).label for step in range(count)]
    )


def _fit(features: np.ndarray, truth: np.ndarray, keys: list[str], c: float) -> np.ndarray:
    classes = np.array([keys.index(key) for key in truth])
    importance = (np.bincount(classes) ** -BALANCE)[classes]
    model = LogisticRegression(C=c, max_iter=500).fit(features, classes, importance / importance.mean())
    return np.vstack([model.coef_.T, model.intercept_]).astype(np.float32)


def main() -> None:
    reads = held_back()
    weights = fit_context(reads)
    np.savez_compressed(behaviours.WEIGHTS, allow_pickle=False, **weights)
    np.savez_compressed(links.WEIGHTS, weights=fit_links(reads, weights))


if __name__ == "__main__":
    main()
