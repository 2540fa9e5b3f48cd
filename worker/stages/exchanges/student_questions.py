"""Students' questions: those that were heard, and those that the teacher's words show."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from app.timeline.labels import STUDENT_QUESTION
from app.timeline.messages import Message
from app.timeline.model import Span
from app.timeline.sentences import joined
from app.timeline.spans import span_at
from worker.stages.exchanges import phrases
from worker.stages.exchanges.questions import REPEATED_SHARE, is_call, is_question
from worker.stages.exchanges.uptake import quoting
from worker.stages.exchanges.utterances import Utterance

MIN_WORDS = 3  # a student's "This one?" is a guess, or part of a talk that is under way
MIN_WORDS_ASKING_BACK = 4  # of an open question in reply to the teacher's
ASKING_MS = 2000  # the shortest pause that holds a student's question
REPLY_SENTENCES = 2  # of the teacher's, in which a question is restated or praised
HEARD, RESTATED, SHOWN = 0.9, 0.85, 0.7  # confidences


def asks_back(reply: Utterance) -> bool:
    """Whether a student meets the teacher's question with their own. "Is it seven?" is an answer."""
    is_open = reply.is_interrogative and reply.has(phrases.OPEN_QUESTION) and reply.words >= MIN_WORDS_ASKING_BACK
    return is_open or reply.has(phrases.WONDERING)


def heard_questions(utterances: Sequence[Utterance], answered: Sequence[Span]) -> Iterator[Span]:
    """One for each turn of a student's that asks something. `answered` are the teacher's questions that were."""
    is_answer = False
    for is_students, group in groupby(utterances, lambda utterance: utterance.is_students):
        turn = list(group)
        if not is_students:
            is_answer = span_at(answered, turn[-1].end_ms - 1) is not None
        elif asking := [each for each in turn if (asks_back(each) if is_answer else _asks(each))]:
            # The sentences before the question set it up, unless they answer the teacher's.
            said = turn[turn.index(asking[0]) if is_answer else 0 : turn.index(asking[-1]) + 1]
            yield Span(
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
        reply = [each for each in utterances[index + 1 : index + 1 + REPLY_SENTENCES] if not each.is_students]
        if found := _shown_question(utterances[max(0, last_words - 1) : index + 1], reply):
            shown_until_ms = found.end_ms + 1
            yield found


def _teachers_last_words(utterances: Sequence[Utterance], index: int) -> int:
    while index > 0 and utterances[index].is_students:
        index -= 1
    return index


def _shown_question(before: Sequence[Utterance], reply: Sequence[Utterance]) -> Span | None:
    """`before` are the teacher's last two sentences, and any student's turn after them."""
    lead_in = [each for each in before if not each.is_students]
    is_called = any(is_call(each) for each in lead_in[-1:])
    is_for_question = any(each.has(phrases.CALL_FOR_QUESTION) for each in lead_in)
    is_after_check = any(each.has(phrases.CHECK) and each.is_interrogative for each in lead_in)
    has_floor = is_called or is_for_question or is_after_check or before[-1].is_students
    praise = next((each for each in reply if each.has(phrases.GOOD_QUESTION)), None)
    for sentence in reply:
        if sentence.has(phrases.RESTATING, phrases.ATTRIBUTING) and (has_floor or praise):
            return _inferred(sentence, RESTATED, Message("question_restated"))
    if reply[0].has(phrases.RESTATING, phrases.ATTRIBUTING) and not reply[0].plain.startswith(("now", "and", "but")):
        return _inferred(reply[0], SHOWN, Message("question_restated"))
    if (praise and not any(map(is_question, lead_in[-1:]))) or (praise and is_after_check):
        return _inferred(praise, RESTATED, quoting("question_praised", praise))
    if lead_in and (lead_in[-1].has(phrases.CALL_FOR_QUESTION) or (is_called and (is_for_question or is_after_check))):
        return _inferred(lead_in[-1], SHOWN, quoting("question_called", lead_in[-1]))
    return None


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
    """Whether a question of the teacher's only says the student's again, for the room."""
    is_restated = sentence.has(phrases.RESTATING, phrases.ATTRIBUTING)
    return is_restated or sentence.share_repeated_from(student) >= REPEATED_SHARE
