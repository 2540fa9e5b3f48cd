"""Who talked, the questions with their answers and waits, and the long runs.

Every count of questions, answers and waits comes from the exchange track, through this module. A lecture without that
track has no counts: see `knows_questions`.
"""

from dataclasses import dataclass
from itertools import takewhile
from statistics import median

from app.timeline.label_types import Label
from app.timeline.labels import (
    ANSWERED,
    BEHAVIOUR,
    BY_STUDENT,
    BY_TEACHER,
    BY_VIDEO,
    CHECK,
    EPISODE,
    EXCHANGE,
    RHETORICAL,
    SILENCE,
    SPEAKER,
    STUDENT_QUESTION,
    TO_THE_CLASS,
    TRANSCRIPT,
    UNANSWERED,
)
from app.timeline.lecture_time import UNCOUNTED
from app.timeline.messages import Message
from app.timeline.model import Span, Timeline
from app.timeline.sentences import QUESTION, ending, joined, tokens
from app.timeline.sound_quality import hears_students
from app.timeline.spans import append_or_extend, clipped, longest, span_at, touching

REAL_WAIT_MS = 2000  # a shorter pause is a breath
REPLY_WITHIN_MS = 30_000  # later words are no reply to a question
QUOTED_WORDS = 6  # a quotation takes in further sentences until it has as many, since "Yes." says little
QUOTED_GAP_MS = 3000  # but no question, and none that comes after such a pause
SURE_FROM = 0.8  # the confidence from which a label may be stated as a finding; see docs/accuracy.md
KNOWN_WAITS_SHARE = 0.7  # of the questions, for a usual wait
BREAKS_MONOLOGUE_MS = 15_000  # a pause this long ends a monologue
MAX_SPANS_IN_PAUSE = 20  # searched for another voice, which bounds the work for each of the teacher's turns
INTERRUPTION_MS = 10_000  # a run goes on across anything shorter
LONG_RUN_MS, LONG_SILENCE_MS = 180_000, 20_000  # from which the report lists a run


@dataclass(frozen=True)
class Quotation:
    start_ms: int
    end_ms: int
    text: str
    is_students: bool  # or else the teacher's


@dataclass(frozen=True)
class Question:
    """A span of the exchange track, with the words that followed it."""

    start_ms: int
    end_ms: int
    label: Label  # of the exchange track
    text: str  # of a student's question that is inferred, these are the teacher's words that show it
    wait_ms: int | None  # the longest pause after a phrasing, until anyone spoke; None where the timing cannot show it
    is_inferred: bool  # the student's part was not heard
    is_sure: bool  # a person gave the label, or its evidence is strong enough to single the question out
    why: Message | None
    # A student's answer if its words were heard, or else the teacher's uptake of it. For a student's question, the
    # beginning of the teacher's answer. None for other labels, and where there are no such words.
    reply: Quotation | None

    @property
    def is_to_the_class(self) -> bool:
        return self.label in TO_THE_CLASS

    @property
    def is_answered(self) -> bool | None:
        """Of a question to the class. None where it is not known."""
        return {ANSWERED: True, UNANSWERED: False}.get(self.label)

    @property
    def is_left_open(self) -> bool:
        """Whether the class is known to have had room to answer."""
        return bool(self.is_answered) or (self.wait_ms or 0) >= REAL_WAIT_MS


def knows_voices(timeline: Timeline) -> bool:
    return any(span.label != SILENCE.key for span in timeline.tracks.get(SPEAKER.key, []))


def knows_questions(timeline: Timeline) -> bool:
    """If not, the lists below are empty, and their lengths are no counts."""
    return EXCHANGE.key in timeline.tracks


def find_questions(timeline: Timeline) -> list[Question]:
    """The teacher's questions to the class, in order, each with its rephrasings."""
    return find_exchanges(timeline, *TO_THE_CLASS)


def find_checks(timeline: Timeline) -> list[Question]:
    return find_exchanges(timeline, CHECK)


def find_rhetorical_questions(timeline: Timeline) -> list[Question]:
    return find_exchanges(timeline, RHETORICAL)


def find_student_questions(timeline: Timeline) -> list[Question]:
    """Those that were heard or inferred. Where students are not heard, there may have been more."""
    return find_exchanges(timeline, STUDENT_QUESTION)


def find_exchanges(timeline: Timeline, *labels: Label) -> list[Question]:
    """Those with these labels, in order. Questions in a break, outside the lecture or in a video do not count."""
    keys = {label.key for label in labels}
    pauses = [span for span in timeline.tracks.get(EPISODE.key, []) if span.label in UNCOUNTED]
    spans = [span for span in timeline.tracks.get(EXCHANGE.key, []) if span.label in keys]
    sentences = timeline.tracks.get(TRANSCRIPT.key, [])
    counted = (span for span in spans if not span_at(pauses, span.middle_ms) and not _is_in_video(span, sentences))
    return [_question(span, sentences) for span in counted]


def _is_in_video(question: Span, sentences: list[Span]) -> bool:
    """Which voices are a video's is known only after the behaviours are coded."""
    sentence = span_at(sentences, question.start_ms)
    return sentence is not None and sentence.label == BY_VIDEO.key and not question.corrected


def _question(span: Span, sentences: list[Span]) -> Question:
    overlapping = sentences[touching(sentences, span.start_ms, span.end_ms)]
    return Question(
        start_ms=span.start_ms,
        end_ms=span.end_ms,
        label=EXCHANGE[span.label],
        text=span.text or joined(sentence.text or "" for sentence in overlapping),
        wait_ms=span.wait_ms,
        is_inferred=span.evidence == "inferred",
        is_sure=bool(span.corrected) or (span.confidence or 0) >= SURE_FROM,
        why=span.why,
        reply=_reply(span, sentences),
    )


def _reply(question: Span, sentences: list[Span]) -> Quotation | None:
    if question.label not in (ANSWERED.key, STUDENT_QUESTION.key):
        return None
    near = sentences[touching(sentences, question.end_ms, question.end_ms + REPLY_WITHIN_MS)]
    following = [sentence for sentence in near if sentence.middle_ms >= question.end_ms and sentence.text]
    if question.label == STUDENT_QUESTION.key:
        return _quotation([sentence for sentence in following if sentence.label != BY_STUDENT.key])
    return _quotation(following)


def _quotation(sentences: list[Span]) -> Quotation | None:
    """The first sentence, and those of the same voice after it that it needs to say something."""
    if not sentences:
        return None
    first = sentences[0]
    text, end_ms = first.text or "", first.end_ms
    for sentence in takewhile(lambda sentence: sentence.label == first.label, sentences[1:]):
        moves_on = sentence.start_ms - end_ms > QUOTED_GAP_MS or ending(sentence.text or "") == QUESTION
        if moves_on or len(tokens(text)) >= QUOTED_WORDS:
            break
        text, end_ms = joined([text, sentence.text or ""]), sentence.end_ms
    return Quotation(first.start_ms, end_ms, text, first.label == BY_STUDENT.key)


def count_answered(questions: list[Question]) -> int:
    """Heard and inferred."""
    return sum(1 for question in questions if question.is_answered)


def usual_wait_ms(questions: list[Question]) -> int | None:
    """The median. None unless most waits are known, since the few that are would not be typical."""
    waits = [question.wait_ms for question in questions if question.wait_ms is not None]
    return round(median(waits)) if waits and len(waits) >= KNOWN_WAITS_SHARE * len(questions) else None


def longest_monologue(timeline: Timeline) -> Span | None:
    """The teacher's longest stretch with no other voice and no long pause. None if the sound may hide one."""
    speakers = timeline.tracks.get(SPEAKER.key, [])
    monologues: list[Span] = []
    for index, turn in enumerate(speakers):
        if turn.label == BY_TEACHER.key:
            recent = speakers[max(0, index - MAX_SPANS_IN_PAUSE) : index]
            continues = bool(monologues) and _is_brief_pause(monologues[-1].end_ms, turn.start_ms, recent)
            append_or_extend(monologues, turn, continues)
    found = longest(monologues) if monologues else None
    return found if found and hears_students(timeline, found.start_ms, found.end_ms) else None


def _is_brief_pause(start_ms: int, end_ms: int, speakers: list[Span]) -> bool:
    is_brief = end_ms - start_ms < BREAKS_MONOLOGUE_MS
    return is_brief and all(span.label == SILENCE.key for span in clipped(speakers, start_ms, end_ms))


def long_runs(timeline: Timeline) -> list[Span]:
    """Of one behaviour, with only brief interruptions, or of unbroken silence. The longest first."""
    runs_by_label: dict[str, list[Span]] = {}
    for span in timeline.tracks.get(BEHAVIOUR.key, []):
        runs = runs_by_label.setdefault(span.label, [])
        max_gap_ms = 0 if span.label == SILENCE.key else INTERRUPTION_MS
        continues = bool(runs) and span.start_ms - runs[-1].end_ms <= max_gap_ms
        append_or_extend(runs, span, continues)
    found = []
    for key, runs in runs_by_label.items():
        min_length_ms = LONG_SILENCE_MS if key == SILENCE.key else LONG_RUN_MS
        found += [run for run in runs if run.length_ms >= min_length_ms]
    found = [run for run in found if run.label != SILENCE.key or hears_students(timeline, run.start_ms, run.end_ms)]
    return sorted(found, key=lambda run: -run.length_ms)
