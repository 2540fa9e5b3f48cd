"""Chooses the questions that a first page quotes, and says what followed each."""

from collections.abc import Iterable, Sequence

from app.findings.finding import Finding, Heading
from app.findings.moments import Moment
from app.findings.quotations import (
    breaks_off,
    is_fluent,
    is_from_captions,
    is_made_out,
    may_name_someone,
    sentences_within,
    substance,
    words_of,
)
from app.findings.talk import REAL_WAIT_MS, Question
from app.timeline.labels import (
    BEHAVIOUR,
    BY_STUDENT,
    CHECK,
    COACHING,
    EPISODE,
    EXCHANGE,
    EXERCISE,
    STUDENT_QUESTION,
    TOPIC,
    TRANSCRIPT,
)
from app.timeline.model import Span, Timeline
from app.timeline.spans import clipped, span_at, with_label
from app.translation import _, ngettext
from app.wording import seconds, sentences, shortened

MAX_OFFERED = 12  # of each kind, for the instructor to pin
EXAMPLES_APART_MS = 60_000  # closer ones are one exchange
REPLY_LETTERS = 90
AFTERMATH_MS = 8000  # played after a question that has no reply to play
GUESS_WITHIN_MS = 20_000  # of the teacher's question, a student's "Is it …?" may be an answer
ASKING_BACK_MS = 2000  # a question this soon after a student's words is put to that student
COACHING_NEAR_MS = 15_000  # coaching this close to a question may hold it
MAX_STUDENT_SENTENCES = 4  # a longer turn is a report or a demonstration with a question in it
MIN_RESTATED_SUBSTANCE = 3  # "That is a good question" does not say what was asked
ENOUGH_SUBSTANCE = 6  # a question with more is only longer


def examples_of(
    timeline: Timeline, heading: Heading, questions: list[Question], shown: int, moments: Sequence[Moment]
) -> list[Finding]:
    """Up to `shown` are for the page. They lie apart from one another, and from the page's `moments`."""
    examples: list[Finding] = []
    shown_ms: list[int] = []
    for question in best_first(timeline, questions)[:MAX_OFFERED]:
        is_in_moment = any(moment.time_ms <= question.start_ms < moment.end_ms for moment in moments)
        is_near_another = any(abs(question.start_ms - time_ms) < EXAMPLES_APART_MS for time_ms in shown_ms)
        is_spare = is_in_moment or is_near_another or len(shown_ms) >= shown
        if not is_spare:
            shown_ms.append(question.start_ms)
        examples.append(
            Finding(
                heading,
                f"{heading.value}_example",
                outcome_of(timeline, question),
                evidence_of([question]),
                question.start_ms,
                quotation=words_of(timeline, question),
                label=question.label,
                is_spare=is_spare,
            )
        )
    return examples


def best_first(timeline: Timeline, questions: Iterable[Question]) -> list[Question]:
    """Those that can be singled out: heard before inferred, then the fluent, then those that say the most."""
    merits = {}
    for question in questions:
        words = words_of(timeline, question) if question.is_sure else ""
        if words and _stands_alone(timeline, question, words):
            answer = students_words(timeline, question)
            said = min(substance(words), ENOUGH_SUBSTANCE) + min(substance(answer), ENOUGH_SUBSTANCE)
            merits[question] = (not question.is_inferred, is_fluent(words), said)
    return sorted(merits, key=merits.__getitem__, reverse=True)


def _stands_alone(timeline: Timeline, question: Question, words: str) -> bool:
    """Whether a reader could follow its words without the talk around it."""
    if question.label is not STUDENT_QUESTION:
        if is_put_to_a_few(timeline, question) or (question.is_inferred and _captions_show_students(timeline)):
            return False
        just_before = sentences_within(timeline, question.start_ms - GUESS_WITHIN_MS, question.start_ms)[-1:]
        return not any(s.label == BY_STUDENT.key and question.start_ms - s.end_ms < ASKING_BACK_MS for s in just_before)
    if question.is_inferred:
        return substance(words) >= MIN_RESTATED_SUBSTANCE
    said = sentences_within(timeline, question.start_ms, question.end_ms)
    before = clipped(timeline.tracks[EXCHANGE.key], question.start_ms - GUESS_WITHIN_MS, question.start_ms)
    may_be_guess = any(exchange.label not in (CHECK.key, STUDENT_QUESTION.key) for exchange in before)
    return len(said) <= MAX_STUDENT_SENTENCES and not may_be_guess


def _captions_show_students(timeline: Timeline) -> bool:
    """An answer that such captions lack was skipped, or never given."""
    return is_from_captions(timeline) and bool(with_label(timeline.tracks.get(TRANSCRIPT.key, []), BY_STUDENT.key))


def is_put_to_a_few(timeline: Timeline, question: Question) -> bool:
    """Whether the teacher may be going round the room, where "the class" is one table."""
    episode = span_at(timeline.tracks.get(EPISODE.key, []), question.start_ms)
    around_ms = (question.start_ms - COACHING_NEAR_MS, question.end_ms + COACHING_NEAR_MS)
    coaching = with_label(clipped(timeline.tracks.get(BEHAVIOUR.key, []), *around_ms), COACHING.key)
    return bool(coaching) or (episode is not None and episode.label == EXERCISE.key)


def outcome_of(timeline: Timeline, question: Question) -> str:
    """What followed a question to the class, or where a student's arose."""
    if question.label is STUDENT_QUESTION:
        part = span_at(timeline.tracks.get(TOPIC.key, []), question.start_ms)
        where = _("Asked in the part on “{topic}”.", topic=part.text) if part and part.text else ""
        inferred = _("These are your words, from which the question is inferred.") if question.is_inferred else ""
        return sentences([where, inferred])
    if not question.is_answered:
        wait_ms = question.wait_ms or 0
        if wait_ms >= REAL_WAIT_MS:
            return _("No answer came in the {wait} that followed.", wait=seconds(wait_ms))
        return _("No answer came.")
    if question.is_inferred:
        if reply := reply_to(timeline, question):
            return _("An answer is inferred from your next words: “{quote}”", quote=reply)
        return _("An answer is inferred from your next words.")
    if answer := students_words(timeline, question):
        return _("A student answered: “{quote}”", quote=answer)
    return _("A student answered, in words that were not made out.")


def inferred_note(inferred: int, answers: int) -> str:
    """How many of some answers were not heard. Empty if all were."""
    if not inferred:
        return ""
    if answers == 1:
        return _("The answer is inferred from your next words.")
    if inferred == answers:
        return _("All of the answers are inferred from your next words.")
    return ngettext(
        "{count} of the answers is inferred from your next words.",
        "{count} of the answers are inferred from your next words.",
        inferred,
    )


def students_words(timeline: Timeline, question: Question) -> str:
    """The answer as it can be quoted, or nothing."""
    is_students = question.reply is not None and question.reply.is_students and not question.is_inferred
    return reply_to(timeline, question) if is_students else ""


def reply_to(timeline: Timeline, question: Question) -> str:
    """The words that followed as they can be quoted, or nothing."""
    reply = question.reply
    if reply is None or not is_made_out(timeline, reply.start_ms, reply.end_ms) or breaks_off(reply.text):
        return ""
    if not reply.is_students and may_name_someone(reply.text):
        return ""
    return shortened(reply.text, REPLY_LETTERS)


def played_until_ms(question: Question) -> int:
    """To the end of the reply, or a little past the wait."""
    after_wait_ms = question.end_ms + (question.wait_ms or 0) + AFTERMATH_MS
    return max(after_wait_ms, question.reply.end_ms if question.reply else 0)


def evidence_of(questions: Iterable[Question]) -> list[Span]:
    return [Span(question.start_ms, played_until_ms(question), question.label.key) for question in questions]
