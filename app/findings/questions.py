"""What students asked, and what came of the questions to the class. Every count is the exchange track's."""

from collections.abc import Sequence

from app.findings.examples import evidence_of, examples_of, inferred_note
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
from app.translation import N_, _, ngettext
from app.wording import seconds, sentences

SHOWN_STUDENT_QUESTIONS, SHOWN_ANSWERED, SHOWN_UNANSWERED = 3, 2, 2  # quoted on the page
MIN_WAITS = 3  # fewer have no typical length
# By whether any question was answered, any was not, and any has an unknown outcome.
OUTCOMES = {
    (True, False, False): N_("Each drew an answer."),
    (False, True, False): N_("Each drew no answer."),
    (False, False, True): N_("The recording does not show whether anyone answered."),
    (True, True, False): N_("{answered} drew an answer and {unanswered} drew none."),
    (True, False, True): N_(
        "{answered} drew an answer and for {unknown} the recording does not show whether anyone answered."
    ),
    (False, True, True): N_(
        "{unanswered} drew no answer and for {unknown} the recording does not show whether anyone answered."
    ),
    (True, True, True): N_(
        "{answered} drew an answer, {unanswered} drew none and for {unknown} the recording does not show whether "
        "anyone answered."
    ),
}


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
    found = _student_count(len(questions), sum(question.is_inferred for question in questions))
    if are_students_heard(timeline):
        return found
    if questions:
        caveat = _("The recording carries little or none of their speech, so there may have been more.")
    else:
        caveat = _("The recording carries little or none of their speech, so there may have been some.")
    return sentences([found, caveat])


def _student_count(count: int, inferred: int) -> str:
    if not count:
        return _("Lectern found no question from students.")
    if not inferred:
        return ngettext(
            "Lectern found {count} question from students.", "Lectern found {count} questions from students.", count
        )
    if inferred == count:
        return ngettext(
            "Lectern found {count} question from students, inferred from your reply.",
            "Lectern found {count} questions from students, all inferred from your reply.",
            count,
        )
    return _(
        "Lectern found {count} questions from students, {inferred} of them inferred from your reply.",
        count=count,
        inferred=inferred,
    )


def question_note(timeline: Timeline, questions: list[Question]) -> str:
    answered = [question for question in questions if question.is_answered]
    unanswered = sum(question.is_answered is False for question in questions)
    inferred = sum(question.is_inferred for question in answered)
    note = [
        _question_count(len(questions), misses_words(timeline)),
        _outcomes(len(answered), unanswered, len(questions) - len(answered) - unanswered),
        inferred_note(inferred, len(answered)),
    ]
    if inferred and not are_students_heard(timeline):
        note.append(_("A question that drew nothing can pass for rhetorical here, so there may have been more."))
    return sentences(note)


def _question_count(count: int, are_words_missed: bool) -> str:
    if are_words_missed and count:
        return ngettext(
            "Where the words could be made out, Lectern found {count} question to the class, "
            "not counting rhetorical ones and checks.",
            "Where the words could be made out, Lectern found {count} questions to the class, "
            "not counting rhetorical ones and checks.",
            count,
        )
    if are_words_missed:
        return _(
            "Where the words could be made out, Lectern found no question to the class, "
            "not counting rhetorical ones and checks."
        )
    if count:
        return ngettext(
            "Lectern found {count} question to the class, not counting rhetorical ones and checks.",
            "Lectern found {count} questions to the class, not counting rhetorical ones and checks.",
            count,
        )
    return _("Lectern found no question to the class, not counting rhetorical ones and checks.")


def _outcomes(answered: int, unanswered: int, unknown: int) -> str:
    if answered + unanswered + unknown == 1 and not unknown:
        return _("It drew an answer.") if answered else _("It drew no answer.")
    sentence = OUTCOMES.get((bool(answered), bool(unanswered), bool(unknown)), "")
    return _(sentence, answered=answered, unanswered=unanswered, unknown=unknown)


def _wait_findings(timeline: Timeline, questions: list[Question]) -> list[Finding]:
    """Captions time a pause too loosely for the page."""
    if len(questions) < MIN_WAITS or (wait_ms := usual_wait_ms(questions)) is None:
        return []
    text = _("After a question, the typical wait until someone spoke was {wait}.", wait=seconds(wait_ms))
    return [Finding(Heading.QUESTIONS, "wait", text, evidence_of(questions), is_spare=is_from_captions(timeline))]
