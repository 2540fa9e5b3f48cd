"""Fits the weights that code a move from its words and its context: python -m training.fit_coder"""

import random
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from app.timeline.labels import (
    BY_STUDENT,
    BY_TEACHER,
    CHATTING,
    DEMONSTRATION,
    EMPHASIS,
    EXPLANATION,
    INSTRUCTION,
    RESPONSES,
)
from app.timeline.model import Span
from app.timeline.sentences import bare
from training.held_back import HeldBackLesson, load_held_back
from training.regression import fit_softmax
from training.written import LESSONS_DATA
from worker.stages.coding.behaviours import WEIGHTS
from worker.stages.coding.context import context_features
from worker.stages.coding.sentence_acts import QUESTIONS, REPLY, STUDENT_ACTS, TEACHER_ACTS, SentenceActs

INVERSE_PENALTY = 0.05  # scikit-learn's C

# Augmentation: a recogniser's errors, as shares of the sentences. They are assumed, not measured.
WRONG_ENDING_SHARE = 0.06
WRONG_STATEMENT_ENDINGS = "?...."  # one is drawn, so a statement turns into a question less often than the reverse
LOST_STUDENT_SHARE, LOST_OTHER_SHARE = 0.6, 0.02  # students are far from the microphone

MONOLOGUE = [*QUESTIONS, *(label.key for label in (EXPLANATION, EMPHASIS, INSTRUCTION, DEMONSTRATION, CHATTING))]
SHUFFLE_REACH = 12  # moves: how far one may stray from its place in a monologue


def without_punctuation(lesson: HeldBackLesson) -> HeldBackLesson:
    """As automatic captions give it."""
    return replace(lesson, moves=[replace(move, text=move.text and bare(move.text)) for move in lesson.moves])


def with_recognition_errors(lesson: HeldBackLesson, chance: random.Random) -> HeldBackLesson:
    """As a recogniser hears it from far away: some sentences end with the wrong mark, and some lose their words."""
    moves = [_misrecognised(move, chance) for move in lesson.moves]
    has_words = np.array([[bool(move.text)] for move in moves])
    wording = SentenceActs(*(np.where(has_words, rows, 0) for rows in vars(lesson.wording).values()))
    return replace(lesson, moves=moves, wording=wording)


def _misrecognised(move: Span, chance: random.Random) -> Span:
    if move.text and chance.random() < WRONG_ENDING_SHARE:
        ending = "." if move.text.endswith(("?", "？")) else chance.choice(WRONG_STATEMENT_ENDINGS)
        move = replace(move, text=move.text[:-1] + ending)
    lost_share = LOST_STUDENT_SHARE if move.label == BY_STUDENT.key else LOST_OTHER_SHARE
    return replace(move, text=None) if chance.random() < lost_share else move


def as_monologue(lesson: HeldBackLesson, chance: random.Random) -> HeldBackLesson:
    """The teacher alone. Written questions nearly always get an answer or a pause, and real ones mostly do not."""
    kept = [
        index
        for index, code in enumerate(lesson.true_codes)
        if lesson.moves[index].label == BY_TEACHER.key and code in MONOLOGUE
    ]
    kept.sort(key=lambda index: index + SHUFFLE_REACH * chance.random())
    wording = SentenceActs(*(rows[kept] for rows in vars(lesson.wording).values()))
    return replace(lesson, moves=[lesson.moves[index] for index in kept], wording=wording)


def augmented(lessons: Sequence[HeldBackLesson]) -> list[HeldBackLesson]:
    """Six copies of each lesson: transcribed in three ways, and each of those as a monologue too."""
    chance = random.Random(0)
    copies = []
    for lesson in lessons:
        copies += [lesson, without_punctuation(lesson), with_recognition_errors(lesson, chance)]
    return copies + [as_monologue(copy, chance) for copy in copies]


def fit_context(lessons: Sequence[HeldBackLesson]) -> dict[str, np.ndarray]:
    """One set of weights for the teacher's moves, and one for the students'."""
    features = np.vstack([context_features(lesson.moves, lesson.wording) for lesson in lessons])
    speakers = np.array([move.label for lesson in lessons for move in lesson.moves])
    codes = np.array([code for lesson in lessons for code in lesson.true_codes])
    teacher_acts = np.where(np.isin(codes, [label.key for label in RESPONSES]), REPLY, codes)
    is_student = (speakers == BY_STUDENT.key) & np.isin(codes, STUDENT_ACTS)
    is_teacher = (speakers == BY_TEACHER.key) & np.isin(teacher_acts, TEACHER_ACTS)
    return {
        "teacher": fit_softmax(features[is_teacher], teacher_acts[is_teacher], TEACHER_ACTS, INVERSE_PENALTY),
        "student": fit_softmax(features[is_student], codes[is_student], STUDENT_ACTS, INVERSE_PENALTY),
    }


def main() -> None:
    WEIGHTS.save(fit_context(augmented(load_held_back())), "training.fit_coder", [LESSONS_DATA])


if __name__ == "__main__":
    main()
