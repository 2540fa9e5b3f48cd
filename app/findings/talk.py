"""Who talked, the questions with their waits, and the long runs."""

from dataclasses import dataclass
from statistics import median

from app.timeline.labels import (
    BEHAVIOUR,
    BY_GROUP,
    BY_STUDENT,
    BY_TEACHER,
    QUESTIONS,
    SILENCE,
    SPEAKER,
    TRANSCRIPT,
    Label,
)
from app.timeline.model import Span, Timeline
from app.timeline.spans import clipped, span_at, touching

REPHRASED_MS = 1000  # a question that follows another this soon is the same question
ANSWERED_MS = 30_000
REAL_WAIT_MS = 2000  # a shorter pause is a breath
BREAKS_MONOLOGUE_MS = 15_000
INTERRUPTION_MS = 10_000  # a run goes on across anything shorter
LONG_RUN_MS, LONG_SILENCE_MS = 180_000, 20_000
QUESTION_KEYS = {label.key for label in QUESTIONS}
CLASS_VOICES = (BY_STUDENT.key, BY_GROUP.key)


@dataclass(frozen=True)
class Question:
    start_ms: int
    end_ms: int
    label: Label
    text: str
    wait_ms: int | None  # until anyone speaks; None if nobody does, or speech is not known
    is_answered: bool | None  # None where it is not known who speaks

    @property
    def is_left_open(self) -> bool:
        """Whether the class had room to answer."""
        return bool(self.is_answered) or (self.wait_ms or 0) >= REAL_WAIT_MS


def knows_voices(timeline: Timeline) -> bool:
    return any(span.label != SILENCE.key for span in timeline.tracks.get(SPEAKER.key, []))


def find_questions(timeline: Timeline) -> list[Question]:
    sentences, speakers = timeline.tracks.get(TRANSCRIPT.key, []), timeline.tracks.get(SPEAKER.key, [])
    series: list[list[Span]] = []
    for span in (span for span in timeline.tracks.get(BEHAVIOUR.key, []) if span.label in QUESTION_KEYS):
        near = sentences[touching(sentences, span.start_ms, span.end_ms)]
        for said in [s for s in near if span.start_ms <= s.middle_ms < span.end_ms] or [span]:
            asked = Span(said.start_ms, said.end_ms, span.label, text=said.text)
            if series and asked.start_ms - series[-1][-1].end_ms < REPHRASED_MS:
                series[-1].append(asked)
            else:
                series.append([asked])
    knows = knows_voices(timeline)
    return [_question(asked, sentences, speakers, knows) for asked in series]


def _question(asked: list[Span], sentences: list[Span], speakers: list[Span], knows_voices: bool) -> Question:
    end_ms = asked[-1].end_ms
    turns = [s for s in clipped(speakers, end_ms, end_ms + ANSWERED_MS) if s.label in CLASS_VOICES]
    next_sentence = touching(sentences, end_ms, end_ms).start
    said = sentences[next_sentence : next_sentence + 1]
    following = min(turns[:1] + said, key=lambda span: span.start_ms, default=None)
    wait_ms = None
    if following:
        # A caption stays up through the pause after it, so a silence that was heard outranks the gap between the two.
        pause = span_at(speakers, following.start_ms - 1)
        wait_ms = max(following.start_ms - end_ms, pause.length_ms if pause and pause.label == SILENCE.key else 0)
    is_answered = following is not None and following.label in CLASS_VOICES and (wait_ms or 0) < ANSWERED_MS
    text = " ".join(span.text or "" for span in asked).strip()
    return Question(
        asked[0].start_ms, end_ms, BEHAVIOUR[asked[-1].label], text, wait_ms, is_answered if knows_voices else None
    )


def usual_wait_ms(questions: list[Question]) -> int | None:
    waits = [question.wait_ms for question in questions if question.wait_ms is not None]
    return round(median(waits)) if waits else None


def longest_monologue(timeline: Timeline) -> Span | None:
    """The teacher's longest stretch with no other voice and no long pause."""
    speakers = timeline.tracks.get(SPEAKER.key, [])
    stretches: list[Span] = []
    for index, span in enumerate(speakers):
        if span.label == BY_TEACHER.key:
            goes_on = stretches and span.start_ms - stretches[-1].end_ms < BREAKS_MONOLOGUE_MS
            others = goes_on and clipped(speakers[max(0, index - 20) : index], stretches[-1].end_ms, span.start_ms)
            goes_on = goes_on and all(other.label == SILENCE.key for other in others or [])
            stretches.append(Span(stretches.pop().start_ms if goes_on else span.start_ms, span.end_ms, span.label))
    return max(stretches, key=lambda span: span.length_ms, default=None)


def long_runs(timeline: Timeline) -> list[Span]:
    """Of one behaviour, with only brief interruptions, or of unbroken silence. The longest first."""
    runs: dict[str, list[Span]] = {}
    for span in timeline.tracks.get(BEHAVIOUR.key, []):
        own = runs.setdefault(span.label, [])
        goes_on = own and span.start_ms - own[-1].end_ms <= (0 if span.label == SILENCE.key else INTERRUPTION_MS)
        own.append(Span(own.pop().start_ms if goes_on else span.start_ms, span.end_ms, span.label))
    found = [
        run
        for key, own in runs.items()
        for run in own
        if run.length_ms >= (LONG_SILENCE_MS if key == SILENCE.key else LONG_RUN_MS)
    ]
    return sorted(found, key=lambda run: -run.length_ms)
