"""What students asked, and what came of the questions to the class. Every count is the exchange track's."""

from collections.abc import Iterable, Sequence

from app.findings.finding import Finding, Heading
from app.findings.moments import Moment
from app.findings.quotations import is_made_out, substance, words_of
from app.findings.talk import (
    REAL_WAIT_MS,
    Question,
    find_questions,
    find_student_questions,
    knows_questions,
    usual_wait_ms,
)
from app.timeline.labels import BY_STUDENT, SPEAKER
from app.timeline.model import Span, Timeline
from app.timeline.sound_quality import misses_students, misses_words
from app.timeline.spans import with_label
from app.wording import counted, listed, seconds, shortened

SHOWN_STUDENT_QUESTIONS, SHOWN_ANSWERED, SHOWN_UNANSWERED = 3, 2, 2  # quoted on the page
MAX_OFFERED = 12  # of each, for the instructor to pin
REPLY_LETTERS = 90
AFTERMATH_MS = 8000  # played after a question that has no reply to play
MIN_WAITS = 3  # fewer have no typical length


def question_findings(timeline: Timeline, moments: Sequence[Moment]) -> list[Finding]:
    """Questions that one of the page's `moments` quotes are not quoted again."""
    if not knows_questions(timeline):
        return []
    asked, put = find_student_questions(timeline), find_questions(timeline)
    answered = [question for question in put if question.is_answered]
    unanswered = [question for question in put if question.is_answered is False]
    return [
        Finding(Heading.STUDENTS, "student_questions", _student_note(timeline, asked), _evidence(asked)),
        *_examples(timeline, Heading.STUDENTS, asked, SHOWN_STUDENT_QUESTIONS, moments),
        Finding(Heading.QUESTIONS, "questions", question_note(timeline, put), _evidence(put)),
        *_examples(timeline, Heading.QUESTIONS, answered, SHOWN_ANSWERED, moments),
        *_examples(timeline, Heading.QUESTIONS, unanswered, SHOWN_UNANSWERED, moments),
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
        return f"{note}. The recording carries little or none of their speech, so there may have been more."
    return f"{note}."


def question_note(timeline: Timeline, questions: list[Question]) -> str:
    found = counted(len(questions), "question") if questions else "no question"
    where = "Where the words could be made out, " if misses_words(timeline) else ""
    note = f"{where}Lectern found {found} to the class, not counting rhetorical ones and checks."
    if outcomes := _outcomes(questions):
        note += f" {outcomes[0].upper()}{outcomes[1:]}."
    if len(questions) >= MIN_WAITS and (wait_ms := usual_wait_ms(questions)) is not None:
        note += f" The typical wait until someone spoke was {seconds(wait_ms)}."
    return note


def _outcomes(questions: list[Question]) -> str:
    answered = [question for question in questions if question.is_answered]
    unanswered = sum(question.is_answered is False for question in questions)
    unknown = sum(question.is_answered is None for question in questions)

    def subject(count: int) -> str:
        return "it" if len(questions) == 1 else str(count)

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


def _examples(
    timeline: Timeline, heading: Heading, questions: list[Question], shown: int, moments: Sequence[Moment]
) -> list[Finding]:
    examples = []
    for question in best_first(timeline, questions)[:MAX_OFFERED]:
        is_in_moment = any(moment.time_ms <= question.start_ms < moment.end_ms for moment in moments)
        is_spare = is_in_moment or sum(not example.is_spare for example in examples) >= shown
        examples.append(
            Finding(
                heading,
                f"{heading.value}_example",
                outcome_of(timeline, question),
                _evidence([question]),
                question.start_ms,
                quotation=words_of(timeline, question),
                label=question.label,
                is_spare=is_spare,
            )
        )
    return examples


def best_first(timeline: Timeline, questions: Iterable[Question]) -> list[Question]:
    """Those that are sure and can be quoted: heard before inferred, and then those that say the most."""
    quotable = [question for question in questions if question.is_sure and words_of(timeline, question)]
    return sorted(quotable, key=lambda question: (question.is_inferred, -substance(words_of(timeline, question))))


def outcome_of(timeline: Timeline, question: Question) -> str:
    """What followed one question, in a sentence or two."""
    wait_ms = question.wait_ms or 0
    wait = f" after {seconds(wait_ms)}" if wait_ms >= REAL_WAIT_MS else ""
    reply = reply_to(timeline, question)
    if question.is_answered is False:
        return f"No answer came; you went on{wait}." if wait else "No answer came."
    if question.is_answered and question.is_inferred:
        return "An answer is inferred from your next words" + (f": {reply}" if reply else ".")
    if question.is_answered:
        is_students = question.reply is not None and question.reply.is_students
        return f"Answered{wait}" + (f": {reply}" if reply and is_students else ".")
    if question.is_inferred:
        return "These are your words. The student was not heard, so the question is inferred."
    return f"You replied: {reply}" if reply else ""


def reply_to(timeline: Timeline, question: Question) -> str:
    """In quotation marks, or nothing."""
    reply = question.reply
    if reply is None or not is_made_out(timeline, reply.start_ms, reply.end_ms):
        return ""
    return f"“{shortened(reply.text, REPLY_LETTERS)}”"


def played_until_ms(question: Question) -> int:
    """To the end of the reply, or a little past the wait."""
    after_wait_ms = question.end_ms + (question.wait_ms or 0) + AFTERMATH_MS
    return max(after_wait_ms, question.reply.end_ms if question.reply else 0)


def _evidence(questions: Iterable[Question]) -> list[Span]:
    return [Span(question.start_ms, played_until_ms(question), question.label.key) for question in questions]
