"""Moments of talk that are worth watching again. Each finder gives those of one kind, the best first.

A finder's `questions` are those that `best_first` gives, of the teacher's or of the students'.
"""

from app.findings.examples import (
    AFTERMATH_MS,
    inferred_note,
    is_put_to_a_few,
    outcome_of,
    played_until_ms,
    reply_to,
    students_words,
)
from app.findings.moments import MAX_PLAYED_MS, Moment
from app.findings.quotations import (
    is_quotable,
    is_sure,
    may_name_someone,
    quoted,
    sentences_within,
    substance,
    words_from,
    words_of,
)
from app.findings.statistics import counted_spans
from app.findings.talk import Question, find_checks, find_questions
from app.timeline.labels import (
    BEHAVIOUR,
    BY_STUDENT,
    BY_TEACHER,
    CHECK,
    EMPHASIS,
    EXCHANGE,
    LINK,
    RHETORICAL,
    SPEAKER,
    SUMMARY,
)
from app.timeline.model import Span, Timeline
from app.timeline.sentences import tokens
from app.timeline.spans import append_or_extend, clipped, stretches_by_label, with_label
from app.translation import _
from app.wording import length, seconds, sentences

LONG_WAIT_MS = 3000  # the wait from which studies of wait time find longer answers
CALLING_ON_MS = 1500  # between the end of a wait and its answer, for a "Yes?"
TURN_GAP_MS = 25_000  # a student who speaks later than this has moved on
MIN_TRIES = 3  # students' turns after one question
LONG_ANSWER_MS = 6000  # more than a word or a number
RUN_GAP_MS = 60_000  # answered questions this close together are one run
MIN_QUESTION_WORDS = 4  # a shorter one asks for an answer to be repeated
MIN_RUN = 3  # questions
INVITED_WITHIN_MS = 15_000  # a student's question this soon after a check follows from it
ANSWER_PLAYED_MS = 45_000  # of the teacher's answer to a student
MIN_POINT_SUBSTANCE = 5  # "This is important." names no point
POINT_PLAYED_MS = 30_000


def waits_that_drew_answers(timeline: Timeline, questions: list[Question]) -> list[Moment]:
    """Only answers that were heard: where one is inferred, it took up some of the pause."""
    moments = []
    for question in sorted(_heard_answers(questions), key=lambda question: -(question.wait_ms or 0)):
        wait_ms, turns = question.wait_ms or 0, _student_turns_after(timeline, question)
        if wait_ms >= LONG_WAIT_MS and turns and abs(turns[0].start_ms - question.end_ms - wait_ms) <= CALLING_ON_MS:
            answer = students_words(timeline, question)
            if substance(answer):
                reason = _("You left {wait}, and a student answered: “{quote}”", wait=seconds(wait_ms), quote=answer)
            else:
                reason = _("You left {wait}, and a student answered.", wait=seconds(wait_ms))
            moments.append(_at(timeline, question, _("A wait that ended in an answer"), reason))
    return moments


def questions_worked_at(timeline: Timeline, questions: list[Question]) -> list[Moment]:
    turns_by_question = [(question, _student_turns_after(timeline, question)) for question in _heard_answers(questions)]
    moments = []
    for question, turns in sorted(turns_by_question, key=lambda pair: -len(pair[1])):
        if len(turns) >= MIN_TRIES:
            reason = _(
                "Students spoke {count} times in the next {length}. Hear what you did with each answer.",
                count=len(turns),
                length=length(turns[-1].end_ms - question.end_ms),
            )
            end_ms = turns[-1].end_ms + AFTERMATH_MS
            moments.append(_at(timeline, question, _("A question that students worked at"), reason, end_ms))
    return moments


def long_answers(timeline: Timeline, questions: list[Question]) -> list[Moment]:
    moments = []
    for question in _heard_answers(questions):
        turns, answer = _student_turns_after(timeline, question), students_words(timeline, question)
        if answer and turns and turns[0].length_ms >= LONG_ANSWER_MS:
            reason = _(
                "The answer ran for {length}, and began: “{quote}”", length=length(turns[0].length_ms), quote=answer
            )
            moments.append(_at(timeline, question, _("A student explains"), reason, turns[0].end_ms + AFTERMATH_MS))
    return moments


def _heard_answers(questions: list[Question]) -> list[Question]:
    return [question for question in questions if question.is_answered and not question.is_inferred]


def _student_turns_after(timeline: Timeline, question: Question) -> list[Span]:
    """Those that follow one another closely, up to the next question from either side."""
    until_ms = question.end_ms + MAX_PLAYED_MS
    later = clipped(timeline.tracks[EXCHANGE.key], question.end_ms, until_ms)
    until_ms = next((span.start_ms for span in later if span.label not in (CHECK.key, RHETORICAL.key)), until_ms)
    turns: list[Span] = []
    has_teacher_spoken = True
    for voice in clipped(timeline.tracks.get(SPEAKER.key, []), question.end_ms, until_ms):
        if voice.start_ms - (turns[-1].end_ms if turns else question.end_ms) > TURN_GAP_MS:
            break
        if voice.label == BY_STUDENT.key:
            append_or_extend(turns, voice, continues=not has_teacher_spoken)
            has_teacher_spoken = False
        has_teacher_spoken |= voice.label == BY_TEACHER.key
    return turns


def runs_of_answers(timeline: Timeline, questions: list[Question]) -> list[Moment]:
    quotable = set(questions)
    runs: list[list[Question]] = []
    for question in find_questions(timeline):
        is_whole = len(tokens(question.text)) >= MIN_QUESTION_WORDS
        if not (question.is_answered and question.is_sure and is_whole) or is_put_to_a_few(timeline, question):
            continue
        if not runs or question.start_ms - runs[-1][-1].end_ms > RUN_GAP_MS:
            runs.append([])
        if runs[-1] or question in quotable:  # a run opens with a question that can be quoted
            runs[-1].append(question)
        else:
            runs.pop()
    return [_run(timeline, run) for run in sorted(runs, key=len, reverse=True) if len(run) >= MIN_RUN]


def _run(timeline: Timeline, run: list[Question]) -> Moment:
    end_ms = played_until_ms(run[-1])
    count = _(
        "From this one on, at least {count} questions drew answers within {length}.",
        count=len(run),
        length=length(end_ms - run[0].start_ms),
    )
    reason = sentences([count, inferred_note(sum(question.is_inferred for question in run), len(run))])
    return _at(timeline, run[0], _("Back and forth with the class"), reason, end_ms)


def invitations_taken_up(timeline: Timeline, questions: list[Question]) -> list[Moment]:
    checks = [check for check in find_checks(timeline) if check.is_sure]
    moments = []
    for question in questions:
        before = [check for check in checks if 0 <= question.start_ms - check.end_ms <= INVITED_WITHIN_MS]
        if before and not question.is_inferred and not may_name_someone(before[-1].text):
            check = before[-1]
            reason = _("A student asked this just after your “{quote}”", quote=quoted(check.text))
            title, end_ms = _("An invitation taken up"), question.end_ms + ANSWER_PLAYED_MS
            moments.append(Moment(check.start_ms, end_ms, question.label, title, reason, words_of(timeline, question)))
    return moments


def student_questions(timeline: Timeline, questions: list[Question]) -> list[Moment]:
    moments = []
    for question in questions:
        reason = sentences([outcome_of(timeline, question), _("Hear what the student needed, and how you took it up.")])
        moments.append(_at(timeline, question, _("A student’s question"), reason, question.end_ms + ANSWER_PLAYED_MS))
    return moments


def questions_left_unanswered(timeline: Timeline, questions: list[Question]) -> list[Moment]:
    return [
        _at(
            timeline,
            question,
            _("A question that drew no answer"),
            sentences([outcome_of(timeline, question), _("Hear what you did next.")]),
        )
        for question in questions
        if question.is_answered is False
    ]


def questions_answered(timeline: Timeline, questions: list[Question]) -> list[Moment]:
    """Those whose answer, or the teacher's uptake of it, can be quoted."""
    return [
        _at(timeline, question, _("A question that drew an answer"), outcome_of(timeline, question))
        for question in questions
        if question.is_answered and reply_to(timeline, question)
    ]


def summaries(timeline: Timeline) -> list[Moment]:
    links = stretches_by_label([link for link in counted_spans(timeline, LINK) if is_sure(link)])
    moments = []
    for link in sorted(with_label(links, SUMMARY.key), key=lambda link: -link.length_ms):
        if words := words_from(timeline, link.start_ms):
            reason = _("You go over what has been covered. Is this what you want students to take away?")
            end_ms = min(link.end_ms, link.start_ms + MAX_PLAYED_MS)
            moments.append(Moment(link.start_ms, end_ms, SUMMARY, _("Drawing it together"), reason, words))
    return moments


def stressed_points(timeline: Timeline) -> list[Moment]:
    stressed = [span for span in with_label(counted_spans(timeline, BEHAVIOUR), EMPHASIS.key) if is_sure(span)]
    moments = []
    for span in sorted(stressed, key=lambda span: -(span.confidence or 1)):
        for sentence in sentences_within(timeline, span.start_ms, span.end_ms)[:1]:
            words = quoted(sentence.text or "")
            if substance(words) >= MIN_POINT_SUBSTANCE and is_quotable(timeline, sentence):
                reason = _("You mark this as something to remember or to watch out for. Hear how you back it up.")
                end_ms = sentence.end_ms + POINT_PLAYED_MS
                moments.append(
                    Moment(sentence.start_ms, end_ms, EMPHASIS, _("A point that you stressed"), reason, words)
                )
    return moments


def _at(timeline: Timeline, question: Question, title: str, reason: str, end_ms: int | None = None) -> Moment:
    until_ms = end_ms or played_until_ms(question)
    return Moment(question.start_ms, until_ms, question.label, title, reason, words_of(timeline, question))
