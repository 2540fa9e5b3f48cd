"""Gives each move one of the twenty behaviours, from its words, its neighbours and the picture.

Logistic regression gives the log odds of each act, once as if the teacher spoke and once as if someone else did. The
picture and a few rules adjust them. The sizes of those adjustments were set, not fitted.
"""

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
    CHATTING,
    COACHING,
    CONFUSION,
    CORRECTING,
    DEMONSTRATION,
    EMPHASIS,
    EXPLANATION,
    INITIATIVE,
    INSTRUCTION,
    PLAYING_VIDEO,
    PRAISE,
    SILENCE,
)
from app.timeline.model import Span
from app.timeline.segmentation import runs
from app.weights import WeightsFile
from worker.stages.coding import turns
from worker.stages.coding.context import context_features, moves_since
from worker.stages.coding.sentence_acts import (
    QUESTIONS,
    REPLY,
    STUDENT_ACTS,
    TEACHER_ACTS,
    SentenceActs,
    columns,
    with_bias,
)
from worker.stages.coding.setting import Setting
from worker.stages.coding.unscripted import weigh_statements

CODES = [label.key for label in BEHAVIOUR.labels]
WEIGHTS = WeightsFile(
    Path(__file__).with_name("behaviours.npz"), 1, f"a move's context, to {TEACHER_ACTS} and {STUDENT_ACTS}"
)
REPLY_COLUMN = TEACHER_ACTS.index(REPLY)  # the last
VIDEO_CODE = CODES.index(PLAYING_VIDEO.key)
LIKELY = 0.5  # a probability, or a share of a move: more likely than not
# With a lower probability these are wrong more often than right in real lectures, and explanation is stated instead.
NEEDING_EVIDENCE = [
    label.key for label in (PRAISE, COACHING, INSTRUCTION, DEMONSTRATION, PLAYING_VIDEO, EMPHASIS, CHATTING)
]
MIN_EVIDENCE = 0.5
LONGEST_REPLY = 10  # moves after a student's turn
LATE_CORRECTION_LOG_ODDS = -1.5  # later than that, there is seldom anything to correct
ANSWERING_LOG_ODDS = 4.0  # added to a reply after a student's question
ANSWERING_DECAY = 0.8  # of that, kept with each move
ANSWERING_HORIZON = 50  # moves, by which nothing is left of it
OWN_WEIGHT, TURN_WEIGHT = 0.6, 0.4  # of a student's sentence and of their whole turn, which is usually of one kind
ACTS_WITHOUT_WORDS = (EXPLANATION.key, COACHING.key, REPLY)  # what context alone can show a teacher to be doing
# What each visual cue adds to the log odds of an act, for the teacher and for another voice.
CUE_LOG_ODDS = {
    "video": ({DEMONSTRATION.key: 1.0}, {PLAYING_VIDEO.key: 6.0}),
    "among": ({COACHING.key: 2.5}, {COACHING.key: 1.5}),
    "groups": ({COACHING.key: 2.0}, {COACHING.key: 1.5}),
    "handling": ({DEMONSTRATION.key: 1.5}, {}),
    "board": ({EXPLANATION.key: 0.5, COACHING.key: -2.0, DEMONSTRATION.key: -1.0}, {}),
}


@dataclass(frozen=True)
class MoveCodes:
    probabilities: np.ndarray  # (moves, CODES)
    codes: np.ndarray  # (moves,) indices of CODES
    follows_unheard: np.ndarray  # (moves,) whether it takes up a turn that was only inferred


def code_moves(
    moves: Sequence[Span],
    acts: SentenceActs,
    statements: np.ndarray,
    setting: Setting,
    cue_shares: Mapping[str, np.ndarray],
) -> MoveCodes:
    """`acts` and `statements` have a row for each move, of zeros where it has no words.

    `cue_shares` gives, for keys of CUE_LOG_ODDS, the share of each move (moves,).
    """
    weights = WEIGHTS.load()
    speakers = np.array([move.label for move in moves])
    since_student = moves_since(speakers == BY_STUDENT.key)
    video_shares = cue_shares.get("video", np.zeros(len(moves)))

    features = with_bias(context_features(moves, acts))
    teacher_odds, student_odds = features @ weights["teacher"], features @ weights["student"]
    weigh_statements(teacher_odds, statements, setting)
    _add_visual_cues(teacher_odds, student_odds, cue_shares)
    turns.weigh_coaching(teacher_odds, student_odds, setting)

    turns.weigh_turns(student_odds, setting)
    _rule_out_unsupported_videos(student_odds, acts, video_shares)
    student = _smooth_within_turns(softmax(student_odds, 1), speakers)

    _rule_out_unsupported_acts(teacher_odds, setting, acts)
    _weigh_replies(teacher_odds, student, since_student)
    turns.weigh_questions(teacher_odds, setting)
    unheard = turns.unheard_turns(setting)
    turns.weigh_unheard_turns(teacher_odds, setting, unheard)
    since_any_student = np.minimum(since_student, moves_since(unheard != "") + 1)
    turns.weigh_acknowledgements(teacher_odds, setting, since_any_student <= turns.ACKNOWLEDGING_MOVES)
    turns.weigh_praise(teacher_odds, setting, since_any_student)
    teacher = softmax(teacher_odds, 1)

    probabilities = _code_probabilities(teacher, student, speakers, since_student, unheard)
    codes = _likeliest_codes(probabilities, setting.is_teacher)
    _extend_videos(codes, speakers, video_shares)
    return MoveCodes(probabilities, codes, unheard != "")


def _add_visual_cues(teacher_odds: np.ndarray, student_odds: np.ndarray, cue_shares: Mapping[str, np.ndarray]) -> None:
    for cue, shares in cue_shares.items():
        for_teacher, for_student = CUE_LOG_ODDS[cue]
        teacher_odds[:, columns(list(for_teacher), TEACHER_ACTS)] += np.outer(shares, list(for_teacher.values()))
        student_odds[:, columns(list(for_student), STUDENT_ACTS)] += np.outer(shares, list(for_student.values()))


def _rule_out_unsupported_videos(student_odds: np.ndarray, acts: SentenceActs, video_shares: np.ndarray) -> None:
    """A voice whose words are lost is a video's only if the screen or the last words say so."""
    video = STUDENT_ACTS.index(PLAYING_VIDEO.key)
    suggests_video = np.maximum(acts.teacher[:, TEACHER_ACTS.index(PLAYING_VIDEO.key)], acts.student[:, video])
    last_with_words = _latest(moves_since(acts.has_words))
    support = np.maximum(suggests_video[last_with_words], video_shares)
    student_odds[~acts.has_words & (support < LIKELY), video] = -np.inf


def _rule_out_unsupported_acts(teacher_odds: np.ndarray, setting: Setting, acts: SentenceActs) -> None:
    """Removes the acts that only a move's neighbours would suggest."""
    teacher_odds[np.outer(~acts.has_words, ~np.isin(TEACHER_ACTS, ACTS_WITHOUT_WORDS))] = -np.inf
    asks_nothing = (
        setting.is_brief & setting.is_marked_statement & ~setting.has_question_mark & (setting.exchange == "")
    )
    teacher_odds[np.outer(asks_nothing, np.isin(TEACHER_ACTS, QUESTIONS))] = -np.inf


def _smooth_within_turns(probabilities: np.ndarray, speakers: np.ndarray) -> np.ndarray:
    smoothed = np.empty_like(probabilities)
    for start, end in runs(speakers):
        turn = probabilities[start:end]
        smoothed[start:end] = OWN_WEIGHT * turn + TURN_WEIGHT * turn.mean(0)
    return smoothed


def _weigh_replies(teacher_odds: np.ndarray, student: np.ndarray, since_student: np.ndarray) -> None:
    """Makes a reply likelier soon after a student's question, and impossible long after any student spoke."""
    is_late = since_student > LONGEST_REPLY
    teacher_odds[is_late, REPLY_COLUMN] = -np.inf
    teacher_odds[is_late, TEACHER_ACTS.index(CORRECTING.key)] += LATE_CORRECTION_LOG_ODDS
    # The answer to a student's question sounds like any explanation, and a distant question gives it few words to echo.
    was_asked = student[_latest(since_student), STUDENT_ACTS.index(INITIATIVE.key)]
    recency = ANSWERING_DECAY ** since_student.clip(0, ANSWERING_HORIZON)
    teacher_odds[:, REPLY_COLUMN] += ANSWERING_LOG_ODDS * was_asked * recency


def _latest(since: np.ndarray) -> np.ndarray:
    """For each move, the index of the move that `moves_since` counted from, or 0 if there is none."""
    return np.maximum(np.arange(len(since)) - since, 0)


def _code_probabilities(
    teacher: np.ndarray, student: np.ndarray, speakers: np.ndarray, since_student: np.ndarray, unheard: np.ndarray
) -> np.ndarray:
    """(moves, CODES), from the probabilities of the acts of whoever speaks."""
    is_teacher, is_student = speakers == BY_TEACHER.key, speakers == BY_STUDENT.key
    probabilities = np.zeros((len(speakers), len(CODES)))
    probabilities[np.ix_(is_teacher, columns(TEACHER_ACTS[:REPLY_COLUMN], CODES))] = teacher[is_teacher, :REPLY_COLUMN]
    probabilities[np.ix_(is_student, columns(STUDENT_ACTS, CODES))] = student[is_student]
    probabilities[speakers == SILENCE.key, CODES.index(SILENCE.key)] = 1
    probabilities[speakers == BY_GROUP.key, CODES.index(CONFUSION.key)] = 1
    # A reply takes the code of the turn that it answers. To answer a video is to explain.
    for index in np.flatnonzero(is_teacher & (since_student <= LONGEST_REPLY) & (unheard == "")):
        answered = probabilities[index - since_student[index]].argmax()
        reply_code = CODES.index(EXPLANATION.key) if answered == VIDEO_CODE else answered
        probabilities[index, reply_code] += teacher[index, REPLY_COLUMN]
    for index in np.flatnonzero(unheard != ""):
        probabilities[index, CODES.index(unheard[index])] += teacher[index, REPLY_COLUMN]
    return probabilities


def _likeliest_codes(probabilities: np.ndarray, is_teacher: np.ndarray) -> np.ndarray:
    """The kinds of question are first counted together, so that they do not split their vote.

    A teacher's statement is explanation unless the evidence for something else is strong.
    """
    question_codes = np.array(columns(QUESTIONS, CODES))
    of_questions = probabilities[:, question_codes]
    is_question = of_questions.sum(1) > LIKELY
    codes = np.where(is_question, question_codes[of_questions.argmax(1)], probabilities.argmax(1))
    is_doubtful = is_teacher & np.isin(codes, columns(NEEDING_EVIDENCE, CODES)) & (probabilities.max(1) < MIN_EVIDENCE)
    return np.where(is_doubtful, CODES.index(EXPLANATION.key), codes)


def _extend_videos(codes: np.ndarray, speakers: np.ndarray, video_shares: np.ndarray) -> None:
    """Silence or hubbub is part of a video that is on the screen, or whose voice or announcement comes before it."""
    for index in np.flatnonzero(np.isin(speakers, [SILENCE.key, BY_GROUP.key])):
        follows_video = index > 0 and codes[index - 1] == VIDEO_CODE
        if video_shares[index] > LIKELY or follows_video:
            codes[index] = VIDEO_CODE
