"""Makes the codes agree with the exchange track, and with who has the floor.

Each function changes log odds (moves, acts) in place. The sizes were set, not fitted.
"""

import numpy as np

from app.timeline import labels
from app.timeline.segmentation import runs
from worker.stages.coding.sentence_acts import QUESTIONS, REPLY, STUDENT_ACTS, TEACHER_ACTS, columns
from worker.stages.coding.setting import Setting

CERTAIN = 60.0  # log odds that outweigh any reading of the words
QUESTION_COLUMNS = columns(QUESTIONS)
PUT_TO_THE_CLASS = [label.key for label in labels.TO_THE_CLASS]
RESPONDING = (labels.PRAISE.key, labels.CORRECTING.key, REPLY)
STATEMENT_LOG_ODDS = -2.0  # that a sentence with a full stop is a question
PROMPT_MOVES = 3  # a student who speaks so soon after a question may be answering it
FOLLOW_UP_MOVES = 5  # and one who speaks so soon after a student, with no question between, goes on with that exchange
# That a student speaks of their own accord: in a question, after the teacher's, after a "Yes?", and otherwise.
ASKING_LOG_ODDS, PROMPTED_LOG_ODDS, CALLED_ON_LOG_ODDS, UNPROMPTED_LOG_ODDS = 10.0, -3.0, 3.0, 1.5
LONG_TURN_MOVES = 4  # a shorter turn is seldom of these rarer kinds:
RARE_TURN_LOG_ODDS = {
    labels.PRESENTATION.key: -3.0,
    labels.RECAP.key: -3.0,
    labels.VERDICT.key: -2.0,
    labels.SPEECH.key: -1.0,
    labels.PLAYING_VIDEO.key: -3.0,
}
ACKNOWLEDGING_MOVES = 2  # after a student's turn: the teacher may repeat it first
ACKNOWLEDGING_LOG_ODDS = 3.0  # that the teacher's first few words after a student's turn are praise or a reply
IDLE_PRAISE_LOG_ODDS = -4.0  # for praise with no student and no work of the class before it, as of "a nice proof"
COACHING_LOG_ODDS = 12.0  # once the teacher and students talk during an exercise


def calls_on_student(setting: Setting) -> np.ndarray:
    """(moves,) a "Yes?" that gives a student the floor."""
    return setting.is_teacher & setting.is_brief & setting.has_question_mark & _of_next(setting.is_student)


def weigh_questions(odds: np.ndarray, setting: Setting) -> None:
    """A rhetorical question is no question, and one put to the class is nothing else."""
    asking = TEACHER_ACTS.index(labels.ASKING.key)
    is_put = np.isin(setting.exchange, PUT_TO_THE_CLASS)
    odds[np.ix_(setting.is_marked_statement & (setting.exchange == ""), QUESTION_COLUMNS)] += STATEMENT_LOG_ODDS
    odds[np.ix_(is_put & ~setting.is_marked_statement, QUESTION_COLUMNS)] += CERTAIN
    odds[(setting.exchange == labels.CHECK.key) | calls_on_student(setting), asking] += CERTAIN

    is_rhetorical = setting.exchange == labels.RHETORICAL.key
    explanation = TEACHER_ACTS.index(labels.EXPLANATION.key)
    as_question = np.logaddexp.reduce(odds[np.ix_(is_rhetorical, QUESTION_COLUMNS)], 1)
    odds[is_rhetorical, explanation] = np.logaddexp(odds[is_rhetorical, explanation], as_question)
    odds[np.ix_(is_rhetorical, QUESTION_COLUMNS)] = -np.inf


def weigh_turns(odds: np.ndarray, setting: Setting) -> None:
    """Whether a student answers or asks follows from what led to the turn, more than from its words."""
    initiative = STUDENT_ACTS.index(labels.INITIATIVE.key)
    is_prompt, is_calling = _prompts(setting), calls_on_student(setting)
    last_end, leaning = -FOLLOW_UP_MOVES - 1, 0.0
    for start, end in runs(setting.is_student):
        if not setting.is_student[start]:
            continue
        if end - start < LONG_TURN_MOVES:
            odds[start:end, columns(list(RARE_TURN_LOG_ODDS), STUDENT_ACTS)] += list(RARE_TURN_LOG_ODDS.values())
        if (setting.exchange[start:end] == labels.STUDENT_QUESTION.key).any():
            leaning = ASKING_LOG_ODDS
        elif is_prompt[max(0, start - PROMPT_MOVES, last_end) : start].any():
            leaning = PROMPTED_LOG_ODDS
        elif start - last_end > FOLLOW_UP_MOVES:
            leaning = CALLED_ON_LOG_ODDS if is_calling[max(0, start - 1)] else UNPROMPTED_LOG_ODDS
        odds[start:end, initiative] += leaning
        last_end = end


def _prompts(setting: Setting) -> np.ndarray:
    """(moves,) the teacher's questions that call for an answer."""
    if setting.has_exchanges:
        return setting.is_teacher & np.isin(setting.exchange, PUT_TO_THE_CLASS)
    return setting.is_teacher & setting.is_marked_question & ~setting.is_brief


def unheard_turns(setting: Setting) -> np.ndarray:
    """(moves,) the code of the unheard turn that each move replies to, or "".

    The sentence after an inferred answer takes it up. So does a question that the teacher repeats, and the next one.
    """
    codes = np.full(len(setting.exchange), "", object)
    sentences = np.flatnonzero(setting.is_teacher & setting.has_words)
    exchange, is_inferred = setting.exchange[sentences], setting.is_inferred[sentences]
    for label, code in ((labels.ANSWERED, labels.ANSWER), (labels.STUDENT_QUESTION, labels.INITIATIVE)):
        is_part = is_inferred & (exchange == label.key)
        codes[sentences[_of_previous(is_part) & (exchange == "")]] = code.key
    codes[sentences[is_inferred & (exchange == labels.STUDENT_QUESTION.key)]] = labels.INITIATIVE.key
    return codes


def weigh_unheard_turns(odds: np.ndarray, setting: Setting, unheard: np.ndarray) -> None:
    """What follows an unheard student is a reply, unless it is praise or a correction."""
    is_reply = unheard != ""
    others = [column for column, act in enumerate(TEACHER_ACTS) if act not in RESPONDING]
    odds[is_reply, TEACHER_ACTS.index(REPLY)] = np.logaddexp.reduce(odds[np.ix_(is_reply, others)], 1)
    odds[np.ix_(is_reply, others)] = -np.inf
    odds[is_reply & (setting.exchange != ""), TEACHER_ACTS.index(REPLY)] += CERTAIN


def weigh_acknowledgements(odds: np.ndarray, setting: Setting, follows_student: np.ndarray) -> None:
    """A "Yeah, exactly" takes up what a student said. `follows_student` (moves,) includes unheard students."""
    odds[np.ix_(follows_student & setting.is_brief, columns([labels.PRAISE.key, REPLY]))] += ACKNOWLEDGING_LOG_ODDS


def weigh_praise(odds: np.ndarray, setting: Setting, since_student: np.ndarray) -> None:
    """A "Great!" that follows no student and no work of the class only closes a step."""
    is_to_nobody = (since_student > FOLLOW_UP_MOVES) & (setting.episode == "")
    odds[is_to_nobody, TEACHER_ACTS.index(labels.PRAISE.key)] += IDLE_PRAISE_LOG_ODDS


def weigh_coaching(teacher_odds: np.ndarray, student_odds: np.ndarray, setting: Setting) -> None:
    """In an exercise, the talk from the first student's turn on is with one student or group."""
    in_exercise = setting.episode == labels.EXERCISE.key
    for start, end in runs(in_exercise):
        if in_exercise[start] and setting.is_student[start:end].any():
            talk = slice(start + setting.is_student[start:end].argmax(), end)
            teacher_odds[talk, TEACHER_ACTS.index(labels.COACHING.key)] += COACHING_LOG_ODDS
            student_odds[talk, STUDENT_ACTS.index(labels.COACHING.key)] += COACHING_LOG_ODDS


def _of_next(holds: np.ndarray) -> np.ndarray:
    return np.r_[holds[1:], False]


def _of_previous(holds: np.ndarray) -> np.ndarray:
    return np.r_[False, holds][:-1]
