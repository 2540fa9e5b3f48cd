"""Gives each move one of the twenty behaviours, from its words, its neighbours and the picture."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import softmax

from app.timeline.labels import (
    BEHAVIOUR,
    BY_GROUP,
    BY_STUDENT,
    BY_TEACHER,
    COACHING,
    CONFUSION,
    CORRECTING,
    DEMONSTRATION,
    EXPLANATION,
    INITIATIVE,
    PLAYING_VIDEO,
    SILENCE,
)
from app.timeline.model import Span
from app.timeline.segmentation import runs
from app.timeline.sentences import STATEMENT, ending, tokens
from app.weights import WeightsFile
from worker.stages.coding.context import context_features, moves_since
from worker.stages.coding.sentence_acts import QUESTIONS, REPLY, STUDENT_ACTS, TEACHER_ACTS, Wording, columns, with_bias

CODES = [label.key for label in BEHAVIOUR.labels]
WEIGHTS = WeightsFile(
    Path(__file__).with_name("behaviours.npz"), 1, f"a move's context, to {TEACHER_ACTS} and {STUDENT_ACTS}"
)
ANSWERING_ODDS = 1.5
WITHOUT_WORDS = (EXPLANATION.key, COACHING.key, REPLY)  # what context alone can show a teacher to be doing
LONGEST_REPLY = 10  # moves
BRIEF = 2  # words: so few before a full stop, as in "Yes, exactly.", ask nothing
# What each sight adds to the log odds of an act, for the teacher and for another voice.
SIGHT_ODDS = {
    "video": ({DEMONSTRATION.key: 1.0}, {PLAYING_VIDEO.key: 6.0}),
    "among": ({COACHING.key: 2.5}, {COACHING.key: 1.5}),
    "groups": ({COACHING.key: 2.0}, {COACHING.key: 1.5}),
    "handling": ({DEMONSTRATION.key: 1.5}, {}),
    "board": ({EXPLANATION.key: 0.5, COACHING.key: -2.0, DEMONSTRATION.key: -1.0}, {}),
}


@dataclass(frozen=True)
class Verdicts:
    probabilities: np.ndarray  # (moves, CODES)
    codes: np.ndarray  # (moves,) indices of CODES


def code_moves(
    moves: Sequence[Span], wording: Wording, seen: Mapping[str, np.ndarray], weights: Mapping[str, np.ndarray]
) -> Verdicts:
    who = np.array([move.label for move in moves])
    features = with_bias(context_features(moves, wording))
    teacher, student = features @ weights["teacher"], features @ weights["student"]
    for sight, shares in seen.items():
        for odds, acts, table in zip((teacher, student), (TEACHER_ACTS, STUDENT_ACTS), SIGHT_ODDS[sight], strict=True):
            odds[:, columns(list(table), acts)] += np.outer(shares, list(table.values()))
    since = moves_since(who == BY_STUDENT.key)
    teacher[since > LONGEST_REPLY, TEACHER_ACTS.index(REPLY)] = -np.inf
    teacher[since > LONGEST_REPLY, TEACHER_ACTS.index(CORRECTING.key)] -= 1.5
    _rule_out_guesses(moves, wording, seen, teacher, student)
    student = softmax(student, 1)
    for start, end in runs(who):  # one turn is usually of one kind
        student[start:end] = 0.6 * student[start:end] + 0.4 * student[start:end].mean(0)
    # The answer to a student's question sounds like any explanation, and a distant question gives it few words to echo.
    was_asked = student[np.maximum(np.arange(len(moves)) - since, 0), STUDENT_ACTS.index(INITIATIVE.key)]
    teacher[:, TEACHER_ACTS.index(REPLY)] += ANSWERING_ODDS * was_asked * 0.8 ** since.clip(0, 50)
    teacher = softmax(teacher, 1)

    probabilities = np.zeros((len(moves), len(CODES)))
    probabilities[:, columns(TEACHER_ACTS[:-1], CODES)] = teacher[:, :-1] * (who == BY_TEACHER.key)[:, None]
    probabilities[:, columns(STUDENT_ACTS, CODES)] += student * (who == BY_STUDENT.key)[:, None]
    probabilities[who == SILENCE.key, CODES.index(SILENCE.key)] = 1
    probabilities[who == BY_GROUP.key, CODES.index(CONFUSION.key)] = 1
    for index in np.flatnonzero((who == BY_TEACHER.key) & (since <= LONGEST_REPLY)):
        answered = probabilities[index - since[index]].argmax()
        is_video = CODES[answered] == PLAYING_VIDEO.key
        probabilities[index, CODES.index(EXPLANATION.key) if is_video else answered] += teacher[index, -1]

    asking = columns(QUESTIONS, CODES)
    is_question = probabilities[:, asking].sum(1) > 0.5
    codes = np.where(is_question, np.array(asking)[probabilities[:, asking].argmax(1)], probabilities.argmax(1))
    _extend_videos(codes, who, seen.get("video", np.zeros(len(moves))))
    return Verdicts(probabilities, codes)


def _rule_out_guesses(
    moves: Sequence[Span], wording: Wording, seen: Mapping[str, np.ndarray], teacher: np.ndarray, student: np.ndarray
) -> None:
    """Takes from both tables of log odds the acts that only a move's neighbours would suggest."""
    is_unread = wording.teacher.sum(1) == 0
    teacher[np.outer(is_unread, ~np.isin(TEACHER_ACTS, WITHOUT_WORDS))] = -np.inf
    is_brief = [ending(move.text or "") == STATEMENT and len(tokens(move.text or "")) <= BRIEF for move in moves]
    teacher[np.outer(is_brief, np.isin(TEACHER_ACTS, QUESTIONS))] = -np.inf
    # A voice whose words are lost is a video's only if the screen or the last words say so.
    last_read = np.maximum(np.arange(len(moves)) - moves_since(~is_unread), 0)
    video = STUDENT_ACTS.index(PLAYING_VIDEO.key)
    told = np.maximum(wording.teacher[:, TEACHER_ACTS.index(PLAYING_VIDEO.key)], wording.student[:, video])[last_read]
    student[is_unread & (np.maximum(told, seen.get("video", 0)) < 0.5), video] = -np.inf


def _extend_videos(codes: np.ndarray, who: np.ndarray, on_screen: np.ndarray) -> None:
    """Silence or hubbub is part of a video that is on the screen, or whose voice or announcement comes before it."""
    video = CODES.index(PLAYING_VIDEO.key)
    for index in np.flatnonzero(np.isin(who, [SILENCE.key, BY_GROUP.key])):
        if on_screen[index] > 0.5 or (index and codes[index - 1] == video):
            codes[index] = video
