"""Each move among its neighbours: who spoke before, what kind of turn that was, the pauses, and what came next.

behaviours.npz is fitted on exactly these columns, so any change here needs a new fit. The plain factors (2, 3, 1/2)
only scale a group of columns, which sets how hard the fit's penalty bears on it.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import convolve1d

from app.timeline.labels import BY_GROUP, BY_STUDENT, BY_TEACHER, COACHING, CORRECTING, INITIATIVE, PRAISE, SILENCE
from app.timeline.model import Span
from app.timeline.segmentation import runs
from app.timeline.sentences import QUESTION, STATEMENT, ending, tokens
from worker.stages.coding.sentence_acts import QUESTIONS, REPLY, STUDENT_ACTS, SentenceActs, columns

SPEAKERS = [BY_TEACHER.key, BY_STUDENT.key, SILENCE.key, BY_GROUP.key]
NEIGHBOUR_WEIGHTS = np.array([0.4, 0.7, 1, 0, 1, 0.7, 0.4])  # of the three moves on either side
PROBABILITY_FLOOR = 0.005  # keeps a logarithm finite
FRAGMENT_AS_STATEMENT = 0.7  # how far a sentence with no mark, amid punctuated ones, counts as a statement
LONG_SILENCE_MS = 15_000  # as when the class works
WORK_DECAY_MOVES = 8  # over which the nearness of class work falls to 1/e
NEVER = 10**6  # moves

POSITION_BINS = np.array([0, 1, 2, 4, 8])  # moves after a student's turn, at which each bin begins
FOLLOWING_MOVES = 2 * POSITION_BINS[-1]  # after a turn, that are described by it
FOLLOWING_DECAY = 0.75  # of a turn's features, kept with each move after it
LEAD_IN_MOVES, LEAD_IN_SENTENCES = 3, 2  # the teacher's last 2 sentences among the 3 moves before a turn led to it
TURN_UNIT_MS = 4000  # in which a turn's length is counted
RARE_SHARE, RARE_COUNT = 0.1, 4  # a word in a larger share of the moves, and in more than so many, is no echo
MAX_ECHO_WORDS = 4
SCALAR_FEATURES = 7  # of a move in or after a turn


@dataclass(frozen=True)
class _StudentTurn:
    start: int  # the index of its first move
    end: int
    acts: np.ndarray  # its own student acts, those of the teacher's moves beside it, and the teacher acts before it
    log_length: float
    asks: float  # 0 to 1: that it is worded or punctuated as a question
    takes_initiative: float  # 0 to 1: that, or that it or the moves beside it read as a student's initiative
    rare_words: set[str]


def context_features(moves: Sequence[Span], acts: SentenceActs) -> np.ndarray:
    """(moves, features). `acts` has a row for each move, of zeros where it has no words."""
    speakers = np.array([[move.label == key for key in SPEAKERS] for move in moves], float)  # one-hot
    is_teacher, is_student, is_silence, is_group = speakers.T > 0
    teacher_mask, student_mask = speakers[:, :1], speakers[:, 1:2]
    has_words = acts.has_words[:, None]

    speaker_acts = np.hstack([acts.teacher * teacher_mask, acts.student * student_mask])
    log_teacher, log_student = np.log(acts.teacher + PROBABILITY_FLOOR), np.log(acts.student + PROBABILITY_FLOOR)
    log_acts = np.hstack([log_teacher * teacher_mask, log_student * student_mask]) * has_words
    nearby_acts = convolve1d(speaker_acts, NEIGHBOUR_WEIGHTS / NEIGHBOUR_WEIGHTS.sum(), 0, mode="reflect")

    endings = _endings(moves, acts.has_words)
    is_teacher_question = endings[:, :1] * is_teacher[:, None]
    lengths_ms = np.array([move.length_ms for move in moves])
    is_class_work = is_group | (is_silence & (lengths_ms > LONG_SILENCE_MS))
    after_work = np.exp(-moves_since(is_class_work) / WORK_DECAY_MOVES)
    before_work = np.exp(-moves_since(is_class_work[::-1])[::-1] / WORK_DECAY_MOVES)
    return np.column_stack(
        [
            log_acts / 2,
            speaker_acts,
            ~has_words,
            2 * endings,
            np.log1p(lengths_ms / 1000),
            _of_previous(speaker_acts),
            _of_next(speaker_acts),
            3 * nearby_acts,
            _of_previous(speakers),
            _of_next(speakers[:, 1:]),
            _of_previous(is_teacher_question),
            2 * after_work,
            before_work,
            _turn_features(moves, acts, is_student),
        ]
    )


def moves_since(happens: np.ndarray) -> np.ndarray:
    """For each move, how many moves ago `happens` (moves,) last held: 0 where it does, NEVER or more before it has."""
    indices = np.arange(len(happens))
    return indices - np.maximum.accumulate(np.where(happens, indices, -NEVER))


def _of_previous(rows: np.ndarray) -> np.ndarray:
    return np.vstack([rows[:1], rows[:-1]])


def _of_next(rows: np.ndarray) -> np.ndarray:
    return np.vstack([rows[1:], rows[-1:]])


def _endings(moves: Sequence[Span], has_words: np.ndarray) -> np.ndarray:
    """(moves, 2): whether each is punctuated as a question, and as a statement."""
    endings = np.array([[ending(move.text or "") == kind for kind in (QUESTION, STATEMENT)] for move in moves], float)
    is_mostly_punctuated = endings.sum() > has_words.sum() / 2
    if is_mostly_punctuated:
        is_fragment = has_words & ~endings.any(1)
        endings[is_fragment, 1] = FRAGMENT_AS_STATEMENT
    return endings


def _turn_features(moves: Sequence[Span], acts: SentenceActs, is_student: np.ndarray) -> np.ndarray:
    """Of the student's turn that a move is in or follows: its length and kind, what led to it, and what echoes it."""
    rare_words = _rare_words(moves)
    asks = acts.teacher[:, columns(QUESTIONS)].sum(1)
    responds = acts.teacher[:, columns([REPLY, COACHING.key, PRAISE.key, CORRECTING.key])].sum(1)
    turns = [
        _describe_turn(moves, start, end, acts, asks, rare_words)
        for start, end in runs(is_student)
        if is_student[start]
    ]
    act_columns = 2 * acts.student.shape[1] + acts.teacher.shape[1]
    features = np.zeros((len(moves), act_columns + SCALAR_FEATURES + 2 * len(POSITION_BINS)))
    next_starts = [*(turn.start for turn in turns[1:]), len(moves)]
    for turn, next_start in zip(turns, next_starts, strict=False):
        for index in range(turn.start, min(next_start, turn.end + FOLLOWING_MOVES)):
            features[index] = _relation_to_turn(index, turn, rare_words[index], responds)
    return features


def _rare_words(moves: Sequence[Span]) -> list[set[str]]:
    """The words of each move that few other moves have."""
    vocabularies = [set(tokens(move.text or "")) for move in moves]
    counts = Counter(word for words in vocabularies for word in words)
    max_count = max(RARE_COUNT, RARE_SHARE * len(moves))
    return [{word for word in words if counts[word] <= max_count} for words in vocabularies]


def _describe_turn(
    moves: Sequence[Span], start: int, end: int, acts: SentenceActs, asks: np.ndarray, rare_words: list[set[str]]
) -> _StudentTurn:
    def by_teacher(indices: Sequence[int]) -> list[int]:
        return [index for index in indices if 0 <= index < len(moves) and moves[index].label == BY_TEACHER.key]

    turn_acts = acts.student[start:end].mean(0)
    beside = by_teacher([start - 1, end, end + 1])
    beside_acts = acts.student[beside].sum(0) / max(1, len(beside))
    lead_in = by_teacher(range(start - LEAD_IN_MOVES, start))[-LEAD_IN_SENTENCES:]
    lead_in_acts = acts.teacher[lead_in].max(0) if lead_in else np.zeros(acts.teacher.shape[1])

    has_question_mark = any(ending(move.text or "") == QUESTION for move in moves[start:end])
    student_asks = max(asks[start:end].max(), has_question_mark)
    initiative = STUDENT_ACTS.index(INITIATIVE.key)
    return _StudentTurn(
        start,
        end,
        acts=np.r_[turn_acts, beside_acts, lead_in_acts],
        log_length=np.log1p((moves[end - 1].end_ms - moves[start].start_ms) / TURN_UNIT_MS),
        asks=student_asks,
        takes_initiative=max(student_asks, turn_acts[initiative], beside_acts[initiative]),
        rare_words=set().union(*rare_words[start:end]),
    )


def _relation_to_turn(index: int, turn: _StudentTurn, rare_words: set[str], responds: np.ndarray) -> np.ndarray:
    """One move's features. `responds` (moves,) is the probability that a move is the teacher's response to someone."""
    position = np.zeros(len(POSITION_BINS))  # one-hot
    nearness, echoed, still_responding = 1.0, 0, 0.0
    if index >= turn.end:
        distance = index - turn.end
        position[np.searchsorted(POSITION_BINS, distance, "right") - 1] = 1
        nearness = FOLLOWING_DECAY**distance
        echoed = len(rare_words & turn.rare_words)
        still_responding = responds[turn.end : index].min(initial=1) ** 0.5
    echo = [echoed > 0, echoed / (1 + len(rare_words)), min(echoed, MAX_ECHO_WORDS) / 2]
    scalars = np.array([turn.log_length, turn.asks, *echo, index == turn.start])
    return np.r_[
        2 * nearness * turn.acts,
        nearness * scalars,
        2 * still_responding,
        2 * position,
        position * turn.takes_initiative,
    ]
