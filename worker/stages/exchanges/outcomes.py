"""Decides what became of each of the teacher's questions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from app.timeline.label_types import Label
from app.timeline.labels import ANSWER_UNKNOWN, ANSWERED, CHECK, RHETORICAL, UNANSWERED
from app.timeline.messages import Message
from app.timeline.model import Span
from app.timeline.spans import touching
from worker.stages.exchanges import phrases
from worker.stages.exchanges.questions import Asking
from worker.stages.exchanges.student_questions import asks_back
from worker.stages.exchanges.uptake import ANSWER_MS, LONG_MS, ONE_WORD_MS, quoting, signs_of_answer
from worker.stages.exchanges.utterances import MAX_WAIT_MS, Utterance

ROUND_MS = 60_000  # a question this near to a plainly answered one belongs to a round of questions, which adds a point
ANSWER_POINTS, PLAIN_POINTS = 4, 5  # from which an answer is inferred, and from which it is plain
MIN_HEARD_ANSWERS, MIN_HEARD_SHARE = 3, 0.75  # of a lecture's answers, to trust that one more would have been heard
LEFT_OPEN_MS = 3000  # after this pause, a question that does not address the class is taken to be for it
USUAL_PAUSE_SHARE, MIN_PAUSES = 0.9, 30  # and only if this share of the pauses after statements, of so many, is shorter
SURE, LIKELY, FAIR, DOUBTFUL = 0.9, 0.7, 0.6, 0.5  # confidences: about the share that captions bear out


@dataclass(frozen=True)
class Habits:
    """What one lecture shows of its microphone and its teacher."""

    hears_class: bool  # an answer would have been heard, where the sound is clear
    left_open_ms: float  # a pause so long is no usual one of this teacher's


def judge_askings(askings: Sequence[Asking], utterances: Sequence[Utterance]) -> list[Span]:
    """A span of the exchange track for each question. `utterances` are all the lecture's."""
    plain = [answer for asking in askings if (answer := find_answer(asking, PLAIN_POINTS))]
    habits = Habits(_hears_class(plain), _left_open_ms(utterances))
    spans = []
    for asking in askings:
        start_ms, end_ms = asking.utterances[0].start_ms, asking.utterances[-1].end_ms
        near = plain[touching(plain, start_ms - ROUND_MS, end_ms + ROUND_MS)]
        is_in_round = any(answer.start_ms != start_ms for answer in near)
        span = find_answer(asking, ANSWER_POINTS, is_in_round) or _without_answer(asking, habits)
        if span.label == ANSWERED.key and habits.hears_class and asking.pause.is_clear:
            span = _doubted(span)
        spans.append(span)
    return spans


def _doubted(answer: Span) -> Span:
    """Where students are heard, it takes the plainest signs to believe that this one was not."""
    if answer.evidence == "heard" or answer.confidence == SURE:
        return answer
    label = ANSWER_UNKNOWN if answer.confidence == LIKELY else RHETORICAL
    return replace(answer, label=label.key, confidence=DOUBTFUL, why=Message("signs_against_silence"), evidence=None)


def find_answer(asking: Asking, needed_points: int, is_in_round: bool = False) -> Span | None:
    """The question as answered, if an answer was heard, or the signs of one have enough points."""
    if asking.is_check or not asking.following or _draws_question(asking):
        return None
    if asking.following[0].is_students:
        return _heard_answer(asking)
    signs = signs_of_answer(asking)
    points = sum(sign.points for sign in signs) + is_in_round
    reasons = [sign.reason for sign in signs if sign.reason]
    is_plain = points >= PLAIN_POINTS
    is_sure = is_plain and any(sign.is_to_student for sign in signs)
    if points < needed_points or not reasons or asking.is_show_of_hands or (asking.saying_nobody and not is_sure):
        return None
    confidence = SURE if is_sure else LIKELY if is_plain else FAIR
    return replace(_span(asking, ANSWERED, confidence, Message("answer_inferred", signs=reasons)), evidence="inferred")


def _draws_question(asking: Asking) -> bool:
    """Whether a student replies with a question: by their words, or if those are unknown, by the teacher's."""
    worded = next((utterance for utterance in asking.following if utterance.text), None)
    if worded is None:
        return False
    if worded.is_students:
        return asks_back(worded)
    return worded.has(phrases.RESTATING, phrases.ATTRIBUTING, phrases.GOOD_QUESTION)


def _heard_answer(asking: Asking) -> Span | None:
    reply, pause = asking.following[0], asking.longest_pause
    delay_ms = reply.start_ms - asking.utterances[-1].end_ms
    if delay_ms > MAX_WAIT_MS:
        return None
    why = quoting("answer_heard", reply) if reply.text else Message("answer_heard_wordless")
    answer = _span(asking, ANSWERED, SURE if delay_ms <= LONG_MS else LIKELY, why)
    return replace(answer, evidence="heard", wait_ms=pause.wait_ms if pause.is_clear else None)


def _hears_class(answers: Sequence[Span]) -> bool:
    """Clear sound is not enough: a lapel microphone is clear, and so are captions that leave students out."""
    heard = sum(1 for answer in answers if answer.evidence == "heard")
    return heard >= max(MIN_HEARD_ANSWERS, MIN_HEARD_SHARE * len(answers))


def _left_open_ms(utterances: Sequence[Utterance]) -> float:
    """Some teachers pause after every other sentence, to write."""
    pauses_ms = sorted(each.pause.length_ms for each in utterances if not (each.is_students or each.is_interrogative))
    if len(pauses_ms) < MIN_PAUSES:
        return LEFT_OPEN_MS
    return max(LEFT_OPEN_MS, pauses_ms[int(USUAL_PAUSE_SHARE * len(pauses_ms))])


def _without_answer(asking: Asking, habits: Habits) -> Span:
    pause = asking.longest_pause
    is_audible = habits.hears_class and pause.is_clear
    is_followed_by_student = asking.pause.ends_with_student and pause.is_clear
    # Otherwise the pause may hold a student's words, and then it was no wait.
    is_silent = is_audible or is_followed_by_student or pause.length_ms < ONE_WORD_MS
    wait_ms = pause.wait_ms if is_silent else None
    if asking.is_check:
        return replace(_span(asking, CHECK, SURE, Message("check_phrase")), wait_ms=wait_ms)
    if asking.is_show_of_hands:
        return _span(asking, ANSWER_UNKNOWN, SURE, Message("show_of_hands"))
    if asking.pause.ends_with_student and not pause.is_occupied:
        return replace(_span(asking, ANSWER_UNKNOWN, LIKELY, Message("asked_back")), wait_ms=wait_ms)
    if (remark := asking.saying_nobody) and not _may_be_taken_up(asking):
        unanswered = _span(asking, UNANSWERED, SURE, quoting("nobody_answers", remark))
        return replace(unanswered, evidence="inferred", wait_ms=pause.wait_ms)
    if not _is_for_the_class(asking, habits):
        if pause.length_ms < ANSWER_MS:
            return _span(asking, RHETORICAL, SURE if pause.is_timed else LIKELY, Message("goes_straight_on"))
        return _span(asking, RHETORICAL, FAIR, Message("not_addressed"))
    if is_audible and _meets_silence(asking):
        return replace(_span(asking, UNANSWERED, LIKELY, Message("silence_heard")), evidence="heard", wait_ms=wait_ms)
    why = Message("pause_occupied" if pause.is_occupied else "answer_not_shown")
    return replace(_span(asking, ANSWER_UNKNOWN, LIKELY if asking.is_invitation else DOUBTFUL, why), wait_ms=wait_ms)


def _may_be_taken_up(asking: Asking) -> bool:
    """A "Nobody?" often shakes an answer loose."""
    has_uptake = any(each.has(phrases.VERDICT, phrases.ASSENT, phrases.PARDON) for each in asking.following)
    may_repeat_one = asking.pause.room_ms >= ANSWER_MS and any(sign.reason for sign in signs_of_answer(asking))
    has_student = any(each.is_students for each in asking.following)
    return has_uptake or may_repeat_one or has_student or asking.calls_on_student


def _is_for_the_class(asking: Asking, habits: Habits) -> bool:
    pause = asking.longest_pause
    if asking.is_invitation:
        return pause.length_ms >= ANSWER_MS or not pause.is_timed or asking.calls_on_student
    if pause.is_writing or asking.phrasings[-1].has(phrases.REPORTED):
        return False
    answers_it = bool(asking.following) and asking.following[0].has(phrases.OWN_ANSWER)
    return habits.left_open_ms <= pause.length_ms <= LONG_MS and not answers_it


def _meets_silence(asking: Asking) -> bool:
    """The class was invited and had time, and nothing that the teacher says next could be taking up an answer."""
    has_signs = any(sign.reason for sign in signs_of_answer(asking))
    has_time = (asking.longest_pause.wait_ms or 0) >= LEFT_OPEN_MS
    return asking.is_invitation and has_time and not has_signs and not asking.pause.is_occupied


def _span(asking: Asking, label: Label, confidence: float, why: Message) -> Span:
    start_ms, end_ms = asking.utterances[0].start_ms, asking.utterances[-1].end_ms
    return Span(start_ms, end_ms, label.key, text=asking.text, confidence=confidence, why=why)
