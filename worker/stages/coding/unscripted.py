"""Adjusts the log odds of the teacher's acts from written lessons to real ones.

The sizes were set, not fitted, by the captions of real lectures. docs/accuracy.md says which.
"""

import numpy as np
from scipy.ndimage import convolve1d, maximum_filter1d
from scipy.special import log_softmax, logsumexp

from app.timeline import labels
from worker.stages.coding.sentence_acts import TEACHER_ACTS, add_log_odds, columns
from worker.stages.coding.setting import Setting
from worker.stages.coding.statements import STATEMENTS

STATEMENT_COLUMNS = columns(STATEMENTS)
UNSCRIPTED_WEIGHT = 0.8  # of the second reading, against the first, in telling one kind of statement from another
FLOOR = 1e-4  # keeps a logarithm finite
NEIGHBOUR_WEIGHTS = np.array([1, 2, 3, 4, 0, 4, 3, 2, 1]) / 20  # of the four moves on either side
# These acts come in passages. What each gains where all the neighbours read as it.
PASSAGE_LOG_ODDS = {labels.DEMONSTRATION.key: 24.0, labels.INSTRUCTION.key: 8.0, labels.CHATTING.key: 20.0}
# Real lecturers do these less often than written ones, so they take stronger evidence.
RARITY_LOG_ODDS = {
    labels.DEMONSTRATION.key: -5.0,
    labels.INSTRUCTION.key: -1.0,
    labels.CHATTING.key: -1.5,
    labels.CORRECTING.key: -2.5,
    labels.PEER_REVIEW.key: -3.0,
    labels.PLAYING_VIDEO.key: -4.0,
    labels.THINKING.key: -0.5,
    labels.COACHING.key: -1.0,
    labels.EMPHASIS.key: -0.5,
}
# What speaks of the subject is no small talk, and if it praises, it is more likely a result than a student.
ON_SUBJECT_LOG_ODDS = {labels.CHATTING.key: -3.0, labels.PRAISE.key: -1.0}
# Work at the board is told in the same words as a demonstration. Near one that was found, the apparatus is out.
NEAR_SHOWING_MOVES, NEAR_SHOWING_LOG_ODDS = 40, {labels.DEMONSTRATION.key: 4.0}
EPISODE_LOG_ODDS = {
    labels.SHOWING.key: {labels.DEMONSTRATION.key: 5.0},
    labels.ARRANGEMENTS.key: {labels.INSTRUCTION.key: 6.0},
    labels.POLL.key: {labels.INSTRUCTION.key: 6.0},
    labels.EXERCISE.key: {labels.INSTRUCTION.key: 3.0},
}


def weigh_statements(odds: np.ndarray, statements: np.ndarray, setting: Setting) -> None:
    """Changes `odds` (moves, TEACHER_ACTS) in place. `statements` (moves, STATEMENTS) is zero without words."""
    is_read = statements.any(1) & setting.is_teacher
    cells = np.ix_(is_read, STATEMENT_COLUMNS)
    first, second = odds[cells], np.log(statements[is_read] + FLOOR)
    blend = (1 - UNSCRIPTED_WEIGHT) * first + UNSCRIPTED_WEIGHT * second
    odds[cells] = log_softmax(blend, 1) + logsumexp(first, 1, keepdims=True)

    is_telling = is_read & ~setting.is_marked_question
    readings = statements * is_telling[:, None]
    readings[setting.is_on_subject, STATEMENTS.index(labels.CHATTING.key)] = 0
    nearby = convolve1d(readings, NEIGHBOUR_WEIGHTS, 0, mode="constant")
    for act, gain in PASSAGE_LOG_ODDS.items():
        odds[:, TEACHER_ACTS.index(act)] += gain * nearby[:, STATEMENTS.index(act)]
    add_log_odds(odds, setting.is_teacher, RARITY_LOG_ODDS)
    add_log_odds(odds, setting.is_on_subject, ON_SUBJECT_LOG_ODDS)
    is_near_showing = maximum_filter1d(setting.episode == labels.SHOWING.key, 2 * NEAR_SHOWING_MOVES + 1)
    add_log_odds(odds, is_near_showing, NEAR_SHOWING_LOG_ODDS)
    for episode, gains in EPISODE_LOG_ODDS.items():
        add_log_odds(odds, setting.episode == episode, gains)
