"""Each move among its neighbours: who spoke before, what kind of turn that was, the pauses, and what came next."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.ndimage import convolve1d

from app.timeline.labels import BY_GROUP, BY_STUDENT, BY_TEACHER, COACHING, CORRECTING, INITIATIVE, PRAISE, SILENCE
from app.timeline.model import Span
from app.timeline.segmentation import runs
from app.timeline.sentences import QUESTION, STATEMENT, ending, tokens
from worker.stages.coding.sentence_acts import QUESTIONS, REPLY, STUDENT_ACTS, Wording, columns

SPEAKERS = [BY_TEACHER.key, BY_STUDENT.key, SILENCE.key, BY_GROUP.key]
NEARBY = np.array([0.4, 0.7, 1, 0, 1, 0.7, 0.4])  # how much the moves on either side count
LONG_SILENCE_MS = 15_000  # as when the class works
PLACES = np.array([0, 1, 2, 4, 8])  # groups of the sentences that follow a student's turn
RARE = 0.1  # a word in a larger share of the sentences is no echo


def context_features(moves: Sequence[Span], wording: Wording) -> np.ndarray:
    """(moves, features). `wording` has a row for each move, of zeros where it has no words."""
    who = np.array([[move.label == key for key in SPEAKERS] for move in moves], float)
    is_teacher, is_student = who[:, :1], who[:, 1:2]
    own = np.hstack([wording.teacher * is_teacher, wording.student * is_student])
    has_words = wording.teacher.sum(1, keepdims=True) > 0
    odds = np.hstack([np.log(wording.teacher + 0.005) * is_teacher, np.log(wording.student + 0.005) * is_student])
    endings = np.array([[ending(move.text or "") == kind for kind in (QUESTION, STATEMENT)] for move in moves], float)
    if endings.sum() > has_words.sum() / 2:  # amid punctuation, a sentence without any is a fragment
        endings[:, 1] += 0.7 * has_words[:, 0] * (1 - endings.sum(1))
    lengths = np.array([move.length_ms for move in moves])
    is_work = (who[:, 3] > 0) | ((who[:, 2] > 0) & (lengths > LONG_SILENCE_MS))
    turn = _turn_features(moves, wording, is_student[:, 0] > 0)
    return np.column_stack(
        [
            odds * has_words / 2,
            own,
            ~has_words,
            2 * endings,
            np.log1p(lengths / 1000),
            _from(own, -1),
            _from(own, 1),
            3 * convolve1d(own, NEARBY / NEARBY.sum(), 0, mode="reflect"),
            _from(who, -1),
            _from(who[:, 1:], 1),
            _from(endings[:, :1] * is_teacher, -1),
            2 * np.exp(-moves_since(is_work) / 8),
            np.exp(-moves_since(is_work[::-1])[::-1] / 8),
            turn,
        ]
    )


def moves_since(happens: np.ndarray) -> np.ndarray:
    """0 where it happens, and very many before it first does."""
    places = np.arange(len(happens))
    return places - np.maximum.accumulate(np.where(happens, places, -(10**6)))


def _from(values: np.ndarray, step: int) -> np.ndarray:
    """The values of the move before (-1) or after (1)."""
    return np.pad(values, ((1, 1), (0, 0)), "edge")[1 + step :][: len(values)]


def _turn_features(moves: Sequence[Span], wording: Wording, is_student: np.ndarray) -> np.ndarray:
    """Of the student's turn that a move is in or follows: its length and kind, what led to it, and what echoes it."""
    words = [set(tokens(move.text or "")) for move in moves]
    counts = Counter(word for own in words for word in own)
    rare = [{word for word in own if counts[word] <= max(4, RARE * len(moves))} for own in words]
    asks = wording.teacher[:, columns(QUESTIONS)].sum(1)
    holds_on = wording.teacher[:, columns([REPLY, COACHING.key, PRAISE.key, CORRECTING.key])].sum(1)
    kinds, acts = wording.student.shape[1], wording.teacher.shape[1]
    features = np.zeros((len(moves), 2 * kinds + acts + 2 * len(PLACES) + 7))
    turns = [(start, end) for start, end in runs(is_student) if is_student[start]]
    for (start, end), (following, _) in zip(turns, [*turns[1:], (len(moves), 0)], strict=False):
        kind = wording.student[start:end].mean(0)
        lead = [i for i in range(max(0, start - 3), start) if moves[i].label == BY_TEACHER.key]
        led = wording.teacher[lead[-2:]].max(0) if lead else np.zeros(acts)
        beside = [i for i in (start - 1, end, end + 1) if 0 <= i < len(moves) and moves[i].label == BY_TEACHER.key]
        framed = wording.student[beside].sum(0) / max(1, len(beside))
        said = set().union(*rare[start:end])
        student_asks = max(asks[start:end].max(), *(ending(move.text or "") == QUESTION for move in moves[start:end]))
        size = np.log1p((moves[end - 1].end_ms - moves[start].start_ms) / 4000)
        for index in range(start, min(following, end + 2 * PLACES[-1])):
            place = np.eye(len(PLACES))[np.searchsorted(PLACES, index - end, "right") - 1] * (index >= end)
            nearness = 1 if index < end else 0.75 ** (index - end)
            echo = len(rare[index] & said) * (index >= end)
            unbroken = holds_on[end:index].min(initial=1) ** 0.5 * (index >= end)
            about = [size, student_asks, echo > 0, echo / (1 + len(rare[index])), min(echo, 4) / 2, index == start]
            asked = place * max(student_asks, *(each[STUDENT_ACTS.index(INITIATIVE.key)] for each in (kind, framed)))
            features[index] = np.r_[
                2 * nearness * np.r_[kind, framed, led], nearness * np.array(about), 2 * unbroken, 2 * place, asked
            ]
    return features
