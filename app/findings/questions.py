"""What students asked, and what came of the questions to the class. Every count is the exchange track's."""

from collections.abc import Sequence

from app.findings.examples import evidence_of, examples_of
from app.findings.finding import Finding, Heading
from app.findings.moments import Moment
from app.findings.quotations import is_from_captions
from app.findings.talk import (
    Question,
    find_questions,
    find_student_questions,
    knows_questions,
    usual_wait_ms,
)
from app.timeline.labels import BY_STUDENT, SPEAKER
from app.timeline.model import Timeline
from app.timeline.sound_quality import misses_students, misses_words
from app.timeline.spans import with_label
from app.wording import counted, listed, seconds

SHOWN_STUDENT_QUESTIONS, SHOWN_ANSWERED, SHOWN_UNANSWERED = 3, 2, 2  # quoted on the page
MIN_WAITS = 3  # fewer have no typical length


def question_findings(timeline: Timeline, moments: Sequence[Moment]) -> list[Finding]:
    """Questions that one of the page's `moments` quotes are not quoted again."""
    if not knows_questions(timeline):
        return []
    asked, put = find_student_questions(timeline), find_questions(timeline)
    answered = [question for question in put if question.is_answered]
    unanswered = [question for question in put if question.is_answered is False]
    return [
        Finding(Heading.STUDENTS, "student_questions", _student_note(timeline, asked), evidence_of(asked)),
        *examples_of(timeline, Heading.STUDENTS, asked, SHOWN_STUDENT_QUESTIONS, moments),
        Finding(Heading.QUESTIONS, "questions", question_note(timeline, put), evidence_of(put)),
        *_wait_findings(timeline, put),
        *examples_of(timeline, Heading.QUESTIONS, answered, SHOWN_ANSWERED, moments),
        *examples_of(timeline, Heading.QUESTIONS, unanswered, SHOWN_UNANSWERED, moments),
    ]


def are_students_heard(timeline: Timeline) -> bool:
    """Whether the recording carries the students' side, so that answers are mostly heard and not inferred."""
    replies = [*filter(lambda question: question.is_answered, find_questions(timeline))]
    replies += find_student_questions(timeline)
    inferred = sum(question.is_inferred for question in replies)
    has_spoken = bool(with_label(timeline.tracks.get(SPEAKER.key, []), BY_STUDENT.key))
    return has_spoken and 2 * inferred <= len(replies) and not misses_students(timeline)


def _student_note(timeline: Timeline, questions: list[Question]) -> str:
    count, inferred = len(questions), sum(question.is_inferred for question in questions)
    note = f"Lectern found {counted(count, 'question') if count else 'no question'} from students"
    if inferred:
        note += f", {_how_many(inferred, count)}inferred from your reply"
    if not are_students_heard(timeline):
        missed = "more" if count else "some"
        return f"{note}. The recording carries little or none of their speech, so there may have been {missed}."
    return f"{note}."


def question_note(timeline: Timeline, questions: list[Question]) -> str:
    found = counted(len(questions), "question") if questions else "no question"
    where = "Where the words could be made out, " if misses_words(timeline) else ""
    note = f"{where}Lectern found {found} to the class, not counting rhetorical ones and checks."
    if outcomes := _outcomes(questions):
        note += f" {outcomes[0].upper()}{outcomes[1:]}."
    if any(question.is_inferred for question in questions) and not are_students_heard(timeline):
        note += " One that drew nothing can pass for rhetorical here, so there may have been more."
    return note


def _outcomes(questions: list[Question]) -> str:
    answered = [question for question in questions if question.is_answered]
    unanswered = sum(question.is_answered is False for question in questions)
    unknown = sum(question.is_answered is None for question in questions)

    def subject(count: int) -> str:
        if count < len(questions):
            return str(count)
        return "it" if count == 1 else "each"

    clauses = []
    if answered:
        inferred = sum(question.is_inferred for question in answered)
        how = f" ({_how_many(inferred, len(answered))}inferred from your next words, not heard)" if inferred else ""
        clauses.append(f"{subject(len(answered))} drew an answer{how}")
    if unanswered:
        clauses.append(f"{subject(unanswered)} drew {'none' if answered else 'no answer'}")
    if unknown:
        which = f"for {unknown} " if clauses else ""
        clauses.append(f"{which}the recording does not show whether anyone answered")
    return listed(clauses)


def _how_many(part: int, whole: int) -> str:
    """To stand before a participle: "all ", "3 of them ", or nothing for the only one."""
    if whole == 1:
        return ""
    return "all " if part == whole else f"{part} of them "


def _wait_findings(timeline: Timeline, questions: list[Question]) -> list[Finding]:
    """Captions time a pause too loosely for the page."""
    if len(questions) < MIN_WAITS or (wait_ms := usual_wait_ms(questions)) is None:
        return []
    text = f"After a question, the typical wait until someone spoke was {seconds(wait_ms)}."
    return [Finding(Heading.QUESTIONS, "wait", text, evidence_of(questions), is_spare=is_from_captions(timeline))]
