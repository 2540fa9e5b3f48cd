"""Who talked, the questions with their waits, and the long runs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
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
from app.timeline.sound_quality import hears_students
from app.timeline.spans import append_or_extend, clipped, longest, span_at, touching

REPHRASED_MS = 1000  # a question that follows another this soon is the same question
ANSWERED_MS = 30_000  # a student who speaks later than this is not answering
REAL_WAIT_MS = 2000  # a shorter pause is a breath
SHORTEST_ANSWER_MS = 1000  # a shorter pause holds no answer, heard or unheard
BREAKS_MONOLOGUE_MS = 15_000  # a pause this long ends a monologue
MAX_SPANS_IN_PAUSE = 20  # searched for another voice, which bounds the work for each of the teacher's turns
INTERRUPTION_MS = 10_000  # a run goes on across anything shorter
LONG_RUN_MS, LONG_SILENCE_MS = 180_000, 20_000  # from which the report lists a run
QUESTION_KEYS = {label.key for label in QUESTIONS}
CLASS_VOICES = (BY_STUDENT.key, BY_GROUP.key)


@dataclass(frozen=True)
class Question:
    start_ms: int
    end_ms: int
    label: Label
    text: str
    wait_ms: int | None  # until anyone speaks; None if nobody does, or speech is not known
    is_answered: bool | None  # None where it is not known who speaks, or an answer would not have been heard

    @property
    def is_left_open(self) -> bool:
        """Whether the class had room to answer."""
        return bool(self.is_answered) or (self.wait_ms or 0) >= REAL_WAIT_MS


def knows_voices(timeline: Timeline) -> bool:
    return any(span.label != SILENCE.key for span in timeline.tracks.get(SPEAKER.key, []))


def find_questions(timeline: Timeline) -> list[Question]:
    """The teacher's questions in order, each with its rephrasings."""
    sentences, speakers = timeline.tracks.get(TRANSCRIPT.key, []), timeline.tracks.get(SPEAKER.key, [])
    groups: list[list[Span]] = []
    for phrasing in _phrasings(timeline.tracks.get(BEHAVIOUR.key, []), sentences):
        if groups and phrasing.start_ms - groups[-1][-1].end_ms < REPHRASED_MS:
            groups[-1].append(phrasing)
        else:
            groups.append([phrasing])
    are_voices_known = knows_voices(timeline)
    questions = (_question(phrasings, sentences, speakers, are_voices_known) for phrasings in groups)
    return [_as_far_as_audible(question, timeline) for question in questions]


def _as_far_as_audible(question: Question, timeline: Timeline) -> Question:
    """Where the sound hides students, what seems a wait may have been an answer."""
    wait_ms = question.wait_ms or 0
    if question.is_answered or wait_ms < SHORTEST_ANSWER_MS:
        return question
    is_audible = hears_students(timeline, question.end_ms, question.end_ms + wait_ms)
    return question if is_audible else replace(question, wait_ms=None, is_answered=None)


def _phrasings(behaviours: list[Span], sentences: list[Span]) -> Iterator[Span]:
    """Each sentence that is coded as a question, with that code. A question without a sentence stands for one."""
    for behaviour in behaviours:
        if behaviour.label in QUESTION_KEYS:
            overlapping = sentences[touching(sentences, behaviour.start_ms, behaviour.end_ms)]
            inside = [span for span in overlapping if behaviour.start_ms <= span.middle_ms < behaviour.end_ms]
            for sentence in inside or [behaviour]:
                yield Span(sentence.start_ms, sentence.end_ms, behaviour.label, text=sentence.text)


def _question(phrasings: list[Span], sentences: list[Span], speakers: list[Span], are_voices_known: bool) -> Question:
    last = phrasings[-1]
    wait_ms, is_answered = None, False
    if following := _next_speech(last.end_ms, sentences, speakers):
        wait_ms = _wait_ms(last.end_ms, following, speakers)
        is_answered = following.label in CLASS_VOICES and wait_ms < ANSWERED_MS
    return Question(
        start_ms=phrasings[0].start_ms,
        end_ms=last.end_ms,
        label=BEHAVIOUR[last.label],
        text=" ".join(phrasing.text or "" for phrasing in phrasings).strip(),
        wait_ms=wait_ms,
        is_answered=is_answered if are_voices_known else None,
    )


def _next_speech(time_ms: int, sentences: list[Span], speakers: list[Span]) -> Span | None:
    """The next sentence or the class's next turn, whichever starts first. A turn may have no words that were heard."""
    class_turns = [turn for turn in clipped(speakers, time_ms, time_ms + ANSWERED_MS) if turn.label in CLASS_VOICES]
    next_index = touching(sentences, time_ms, time_ms).start
    candidates = class_turns[:1] + sentences[next_index : next_index + 1]
    return min(candidates, key=lambda span: span.start_ms, default=None)


def _wait_ms(asked_until_ms: int, following: Span, speakers: list[Span]) -> int:
    """A caption stays up through the pause after it, so a silence that was heard outranks the gap between the two."""
    just_before = span_at(speakers, following.start_ms - 1)
    silence_ms = just_before.length_ms if just_before and just_before.label == SILENCE.key else 0
    return max(following.start_ms - asked_until_ms, silence_ms)


def count_answered(questions: list[Question]) -> int:
    return sum(1 for question in questions if question.is_answered)


def usual_wait_ms(questions: list[Question]) -> int | None:
    """The median of those that are known."""
    waits = [question.wait_ms for question in questions if question.wait_ms is not None]
    return round(median(waits)) if waits else None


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
