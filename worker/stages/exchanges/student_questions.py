"""Students' questions: those that were heard, and those that the teacher's words show."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from app.timeline.labels import STUDENT_QUESTION
from app.timeline.messages import Message
from app.timeline.model import Span
from app.timeline.sentences import joined
from app.timeline.spans import span_at, touching, with_label
from worker.stages.exchanges import phrases
from worker.stages.exchanges.questions import REPEATED_SHARE, is_call, is_question
from worker.stages.exchanges.uptake import quoting
from worker.stages.exchanges.utterances import Utterance

MIN_WORDS = 3  # a student's "This one?" is a guess, or part of a talk that is under way
MIN_WORDS_ASKING_BACK = 4  # of an open question in reply to the teacher's
ASKING_MS = 2000  # the shortest pause that holds a student's question
UNCALLED_MS = 3000  # and the shortest that suggests one, where the teacher has called on nobody
REPEATED_WITHIN_MS = 15_000  # a student who is asked to say it again does so sooner
FOLLOWED_UP_MS = 10_000  # a pause this soon after an inferred question holds more of the same one
PRAISED_WITHIN_MS = 15_000  # of a student's turn: the teacher may begin with the answer
THINKING_MS = 5000  # after a heard question: a pause that begins so soon holds no new one
MAX_TURN_WORDS = 150  # a longer turn is a presentation, whose questions are the speaker's own
SETUP_SENTENCES = 2  # before a question, that count as part of it
REPLY_SENTENCES = 2  # of the teacher's, in which a question is restated or praised
HEARD, RESTATED, SHOWN = 0.9, 0.85, 0.7  # confidences; of a question that is only shown, the words are unknown


def asks_back(reply: Utterance) -> bool:
    """Whether a student meets the teacher's question with their own. "Is it seven?" is an answer."""
    is_open = reply.is_interrogative and reply.has(phrases.OPEN_QUESTION) and reply.words >= MIN_WORDS_ASKING_BACK
    return is_open or reply.has(phrases.WONDERING)


def heard_questions(utterances: Sequence[Utterance], answered: Sequence[Span]) -> Iterator[Span]:
    """One for each turn of a student's that asks something. `answered` are the teacher's questions that were."""
    is_answer = is_repeat = False
    asked_at_ms = -REPEATED_WITHIN_MS
    turns = [list(turn) for _, turn in groupby(utterances, lambda utterance: utterance.is_students)]
    for turn, reply in pairwise([*turns, []]):
        if not turn[0].is_students:
            is_answer = span_at(answered, turn[-1].end_ms - 1) is not None
            is_repeat = turn[-1].has(phrases.PARDON) and turn[-1].start_ms - asked_at_ms < REPEATED_WITHIN_MS
        elif not is_repeat:
            question = _question_in(turn, is_answer) or (None if is_answer else _taken_as_question(turn, reply))
            if question:
                asked_at_ms = question.end_ms
                yield question


def _question_in(turn: Sequence[Utterance], is_answer: bool) -> Span | None:
    asks = asks_back if is_answer else _asks
    asking = [index for index, utterance in enumerate(turn) if asks(utterance)]
    if not asking or sum(utterance.words for utterance in turn) > MAX_TURN_WORDS:
        return None
    # The sentences before the question set it up, unless they answer the teacher's.
    first = asking[0] if is_answer else max(0, asking[0] - SETUP_SENTENCES)
    return _heard(turn[first : asking[-1] + 1])


def _taken_as_question(turn: Sequence[Utterance], reply: Sequence[Utterance]) -> Span | None:
    """A distant question is often recognised as a statement, and the teacher's reply then shows what it was."""
    worded = [utterance for utterance in turn if utterance.text]
    soon = (each for each in reply if each.start_ms - turn[-1].end_ms < PRAISED_WITHIN_MS)
    is_praised = any(each.has(phrases.GOOD_QUESTION) for each in soon)
    is_restated = any(each.has(phrases.RESTATING, phrases.ATTRIBUTING) for each in reply[:REPLY_SENTENCES])
    may_ask = MIN_WORDS <= sum(utterance.words for utterance in turn) <= MAX_TURN_WORDS
    return _heard(worded[-1 - SETUP_SENTENCES :]) if may_ask and (is_praised or is_restated) else None


def _heard(said: Sequence[Utterance]) -> Span:
    return Span(
        said[0].start_ms,
        said[-1].end_ms,
        STUDENT_QUESTION.key,
        text=joined(each.text for each in said if each.text),
        confidence=HEARD,
        why=Message("student_asks"),
        evidence="heard",
    )


def _asks(utterance: Utterance) -> bool:
    """From a student, a tag such as "…, right?" does ask."""
    has_mark = utterance.is_interrogative or utterance.plain.endswith("?")
    is_open = utterance.has(phrases.INTERROGATIVE) and utterance.words >= MIN_WORDS_ASKING_BACK
    return (has_mark and utterance.words >= MIN_WORDS) or is_open or utterance.has(phrases.WONDERING)


def inferred_questions(utterances: Sequence[Utterance], taken: Sequence[Span]) -> Iterator[Span]:
    """Each lies on the teacher's sentence that shows it. `taken` are the answered and the heard questions, in order."""
    shown_until_ms = 0
    for index, before in enumerate(utterances[:-1]):
        has_room = before.is_students or before.pause.room_ms >= ASKING_MS
        if not has_room or utterances[index + 1].is_students or before.end_ms < shown_until_ms:
            continue
        last_words = _teachers_last_words(utterances, index)
        if any(span_at(taken, each.end_ms - 1) for each in utterances[last_words : index + 1]):
            continue
        if _is_replying(before, taken):
            continue
        reply = [each for each in utterances[index + 1 : index + 1 + REPLY_SENTENCES] if not each.is_students]
        if found := _shown_question(utterances[max(0, last_words - 1) : index + 1], reply):
            shown_until_ms = found.end_ms + FOLLOWED_UP_MS
            yield found


def _is_replying(utterance: Utterance, taken: Sequence[Span]) -> bool:
    """A teacher who has just heard a question may pause to think, and only then praise or restate it."""
    recent = taken[touching(taken, utterance.end_ms - THINKING_MS, utterance.end_ms)]
    return not (utterance.is_students or is_call(utterance)) and bool(with_label(recent, STUDENT_QUESTION.key))


def _teachers_last_words(utterances: Sequence[Utterance], index: int) -> int:
    while index > 0 and utterances[index].is_students:
        index -= 1
    return index


def _shown_question(before: Sequence[Utterance], reply: Sequence[Utterance]) -> Span | None:
    """`before` are the teacher's last two sentences, and any student's turn after them."""
    lead_in = [each for each in before if not each.is_students]
    if not lead_in:
        return None
    last = lead_in[-1]
    is_invited = any(_invites_questions(each) for each in lead_in)
    has_floor = is_call(last) or is_invited or before[-1].is_students
    praise = next((each for each in reply if each.has(phrases.GOOD_QUESTION)), None)
    restated = next((each for each in reply if each.has(phrases.RESTATING, phrases.ATTRIBUTING)), None)
    if restated and (has_floor or praise):
        return _inferred(restated, RESTATED, Message("question_restated"))
    # Lecturers also say "The question is" of their own questions, so without a call it takes a longer pause.
    if restated is reply[0] and last.pause.room_ms >= UNCALLED_MS and not last.pause.is_writing:
        return _inferred(reply[0], SHOWN, Message("question_restated"))
    if praise and (has_floor or not is_question(last)):
        return _inferred(praise, SHOWN, quoting("question_praised", praise))
    if last.has(phrases.CALL_FOR_QUESTION) or (is_call(last) and is_invited):
        return _inferred(last, SHOWN, quoting("question_called", last))
    return None


def _invites_questions(sentence: Utterance) -> bool:
    return sentence.has(phrases.CALL_FOR_QUESTION) or (sentence.is_interrogative and sentence.has(phrases.CHECK))


def _inferred(sentence: Utterance, confidence: float, why: Message) -> Span:
    return Span(
        sentence.start_ms,
        sentence.end_ms,
        STUDENT_QUESTION.key,
        text=sentence.text,
        confidence=confidence,
        why=why,
        evidence="inferred",
    )


def repeats_student(sentence: Utterance, student: Utterance) -> bool:
    """Whether a question of the teacher's only says the student's again: for the room, or to be sure of it."""
    is_restated = sentence.has(phrases.RESTATING, phrases.ATTRIBUTING, phrases.CLARIFYING)
    return is_restated or sentence.share_repeated_from(student) >= REPEATED_SHARE
