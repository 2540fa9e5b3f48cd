"""Decides what became of each of the teacher's questions."""

from collections.abc import Sequence
from dataclasses import replace

from app.timeline.labels import ANSWER_UNKNOWN, ANSWERED, CHECK, RHETORICAL, UNANSWERED, Label
from app.timeline.messages import Message
from app.timeline.model import Span
from app.timeline.spans import touching
from worker.stages.exchanges import phrases
from worker.stages.exchanges.questions import Asking
from worker.stages.exchanges.student_questions import asks_back
from worker.stages.exchanges.uptake import ANSWER_MS, LONG_MS, quoting, signs_of_answer
from worker.stages.exchanges.utterances import MAX_WAIT_MS

ROUND_MS = 60_000  # a question this near to a plainly answered one belongs to a round of questions, which adds a point
ANSWER_POINTS, PLAIN_POINTS = 4, 5  # from which an answer is inferred, and from which it is plain
MIN_HEARD_ANSWERS, MIN_HEARD_SHARE = 3, 0.75  # of a lecture's answers, to trust that one more would have been heard
LEFT_OPEN_MS = 3000  # after this pause, a question that does not address the class is taken to be for it
SURE, LIKELY, FAIR, DOUBTFUL = 0.9, 0.7, 0.6, 0.5  # confidences: about the share that captions bear out


def judge_askings(askings: Sequence[Asking]) -> list[Span]:
    """A span of the exchange track for each question."""
    plain = [answer for asking in askings if (answer := find_answer(asking, PLAIN_POINTS))]
    hears_class = _hears_class(plain)
    spans = []
    for asking in askings:
        start_ms, end_ms = asking.utterances[0].start_ms, asking.utterances[-1].end_ms
        near = plain[touching(plain, start_ms - ROUND_MS, end_ms + ROUND_MS)]
        is_in_round = any(answer.start_ms != start_ms for answer in near)
        # Where students are heard, it takes more to believe that this one was not.
        needed_points = PLAIN_POINTS if hears_class and asking.pause.is_clear else ANSWER_POINTS
        spans.append(find_answer(asking, needed_points, is_in_round) or _without_answer(asking, hears_class))
    return spans


def find_answer(asking: Asking, needed_points: int, is_in_round: bool = False) -> Span | None:
    """The question as answered, if an answer was heard, or the signs of one have enough points."""
    if asking.is_check or not asking.following:
        return None
    if (reply := asking.following[0]).is_students:
        if asks_back(reply) or reply.start_ms - asking.utterances[-1].end_ms > MAX_WAIT_MS:
            return None
        why = quoting("answer_heard", reply) if reply.text else Message("answer_heard_wordless")
        wait_ms = asking.longest_pause.wait_ms if asking.longest_pause.is_clear else None
        return replace(_span(asking, ANSWERED, SURE, why), evidence="heard", wait_ms=wait_ms)
    signs = signs_of_answer(asking)
    points = sum(sign.points for sign in signs) + is_in_round
    reasons = [sign.reason for sign in signs if sign.reason]
    if points < needed_points or not reasons or asking.is_show_of_hands or _says_nobody(asking):
        return None
    if points < PLAIN_POINTS:
        confidence = FAIR
    else:
        confidence = SURE if any(sign.is_to_student for sign in signs) else LIKELY
    return replace(_span(asking, ANSWERED, confidence, Message("answer_inferred", signs=reasons)), evidence="inferred")


def _hears_class(answers: Sequence[Span]) -> bool:
    """Clear sound is not enough: a lapel microphone is clear, and so are captions that leave students out."""
    heard = sum(1 for answer in answers if answer.evidence == "heard")
    return heard >= max(MIN_HEARD_ANSWERS, MIN_HEARD_SHARE * len(answers))


def _says_nobody(asking: Asking) -> bool:
    return len(asking.utterances) > 1 and asking.utterances[-1].has(phrases.NOBODY)


def _without_answer(asking: Asking, hears_class: bool) -> Span:
    pause = asking.longest_pause
    is_audible = hears_class and pause.is_clear
    wait_ms = pause.wait_ms if is_audible or pause.length_ms < ANSWER_MS else None
    if asking.is_check:
        return replace(_span(asking, CHECK, SURE, Message("check_phrase")), wait_ms=wait_ms)
    if asking.is_show_of_hands:
        return _span(asking, ANSWER_UNKNOWN, SURE, Message("show_of_hands"))
    if asking.following and asking.following[0].is_students and not pause.is_occupied:
        return replace(_span(asking, ANSWER_UNKNOWN, LIKELY, Message("asked_back")), wait_ms=pause.wait_ms)
    if _says_nobody(asking):
        why = quoting("nobody_answers", asking.utterances[-1])
        return replace(_span(asking, UNANSWERED, SURE, why), evidence="inferred", wait_ms=pause.wait_ms)
    if not _is_for_the_class(asking):
        is_prompt = pause.length_ms < ANSWER_MS
        why = Message("goes_straight_on" if is_prompt else "not_addressed")
        return _span(asking, RHETORICAL, SURE if is_prompt and pause.is_timed else LIKELY, why)
    if is_audible and _meets_silence(asking):
        return replace(_span(asking, UNANSWERED, LIKELY, Message("silence_heard")), evidence="heard", wait_ms=wait_ms)
    why = Message("pause_occupied" if pause.is_occupied else "answer_not_shown")
    return replace(_span(asking, ANSWER_UNKNOWN, LIKELY if asking.is_invitation else DOUBTFUL, why), wait_ms=wait_ms)


def _is_for_the_class(asking: Asking) -> bool:
    pause = asking.longest_pause
    if asking.is_invitation:
        return pause.length_ms >= ANSWER_MS or not pause.is_timed or asking.calls_on_student
    if pause.is_writing or asking.phrasings[-1].has(phrases.REPORTED):
        return False
    answers_it = bool(asking.following) and asking.following[0].has(phrases.OWN_ANSWER)
    return LEFT_OPEN_MS <= pause.length_ms <= LONG_MS and not answers_it


def _meets_silence(asking: Asking) -> bool:
    """The class was invited and had time, and nothing that the teacher says next could be taking up an answer."""
    has_signs = any(sign.reason for sign in signs_of_answer(asking))
    return asking.is_invitation and (asking.longest_pause.wait_ms or 0) >= LEFT_OPEN_MS and not has_signs


def _span(asking: Asking, label: Label, confidence: float, why: Message) -> Span:
    start_ms, end_ms = asking.utterances[0].start_ms, asking.utterances[-1].end_ms
    return Span(start_ms, end_ms, label.key, text=asking.text, confidence=confidence, why=why)
