"""When hands went up, and which questions they followed. It says what came first, and not what caused what."""

from bisect import bisect_right
from dataclasses import dataclass

from app.findings.finding import Finding, Heading
from app.findings.quotations import words_of
from app.findings.talk import Question, find_exchanges, knows_questions
from app.timeline.labels import CHECK, HANDS, RAISED, RHETORICAL, TO_THE_CLASS
from app.timeline.lecture_time import counted_parts
from app.timeline.model import Span, Timeline
from app.translation import _, ngettext
from app.wording import sentences

FOLLOWS_WITHIN_MS = 15_000  # of a question's end: a hand that rises later may be for something else
LEAD_IN_MS = 5000  # played before hands that followed no question
SHOWN_QUESTIONS, OFFERED_QUESTIONS = 2, 12  # quoted on the first page, and there for the instructor to pin


@dataclass(frozen=True)
class Raising:
    """A span of the hands track."""

    hands: Span
    question: Question | None  # the teacher's, if the hands rose during one or soon after

    @property
    def played(self) -> Span:
        start_ms = self.question.start_ms if self.question else max(0, self.hands.start_ms - LEAD_IN_MS)
        return Span(start_ms, self.hands.end_ms, RAISED.key)


def find_raisings(timeline: Timeline) -> list[Raising]:
    """In order, without those in a break or outside the lecture."""
    questions = find_exchanges(timeline, *TO_THE_CLASS, CHECK, RHETORICAL)
    starts_ms = [question.start_ms for question in questions]
    raisings = []
    for hands in counted_parts(timeline, timeline.tracks.get(HANDS.key, [])):
        asked_before = bisect_right(starts_ms, hands.start_ms)
        latest = questions[asked_before - 1] if asked_before else None
        follows = latest is not None and hands.start_ms - latest.end_ms <= FOLLOWS_WITHIN_MS
        raisings.append(Raising(hands, latest if follows else None))
    return raisings


def hands_by_question(timeline: Timeline) -> dict[int, Raising]:
    """The raising with the most hands after each question that any followed, by the question's start."""
    fewest_first = sorted(find_raisings(timeline), key=lambda raising: raising.hands.count or 0)
    return {raising.question.start_ms: raising for raising in fewest_first if raising.question}


def hands_findings(timeline: Timeline) -> list[Finding]:
    """Nothing where none were seen: small and distant hands are missed too often to say that there were none."""
    if not (raisings := find_raisings(timeline)):
        return []
    heading = Heading.QUESTIONS if knows_questions(timeline) else Heading.ROOM
    summary = Finding(heading, "hands", _summary(timeline, raisings), [raising.played for raising in raisings])
    return [summary, *_examples(timeline)]


def _summary(timeline: Timeline, raisings: list[Raising]) -> str:
    seen = ngettext("Hands were seen to go up once.", "Hands were seen to go up {count} times.", len(raisings))
    if not knows_questions(timeline):
        return seen
    if followed := len(hands_by_question(timeline)):
        after = ngettext(
            "{count} of your questions was followed by a raised hand.",
            "{count} of your questions were followed by a raised hand.",
            followed,
        )
    else:
        after = _("Lectern found no question of yours just before.")
    return sentences([seen, after])


def _examples(timeline: Timeline) -> list[Finding]:
    """The questions that the most hands followed, of those that can be quoted."""
    examples: list[Finding] = []
    for raising in sorted(hands_by_question(timeline).values(), key=lambda raising: -(raising.hands.count or 0)):
        if raising.question and (words := words_of(timeline, raising.question)):
            example = Finding(
                Heading.QUESTIONS,
                "hands_example",
                _what_followed(raising.hands),
                [raising.played],
                raising.question.start_ms,
                quotation=words,
                label=RAISED,
                is_spare=len(examples) >= SHOWN_QUESTIONS,
            )
            examples.append(example)
    return examples[:OFFERED_QUESTIONS]


def _what_followed(hands: Span) -> str:
    if hands.count is None:
        return _("At least one hand went up after this question.")
    return ngettext(
        "{count} hand was seen to go up after this question.",
        "{count} hands were seen to go up after this question.",
        hands.count,
    )
