"""A lecture as what was said in order, with the pause after each utterance and what that pause can show."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, zip_longest
from statistics import median

from app.timeline import labels
from app.timeline.labels import BY_GROUP, BY_STUDENT, BY_VIDEO, EPISODE, SILENCE, SLIDES, SPEAKER, TEACHER, TRANSCRIPT
from app.timeline.lecture_time import UNCOUNTED
from app.timeline.messages import NAMED_IN_CAPTIONS, Message
from app.timeline.model import Span, Timeline
from app.timeline.sentences import QUESTION, STATEMENT, ending, joined, tokens
from app.timeline.sound_quality import WORDS_LOST, hears_students
from app.timeline.spans import clipped, span_at, touching, with_label
from worker.stages.exchanges import phrases

MIN_WORDLESS_MS = 500  # a shorter voice without words is a cough, or the edge of a sentence
MAX_WAIT_MS = 30_000  # in a longer pause something else is going on
CAPTION_GAP_MS = 200  # captions that follow one another sooner are back to back
MIN_GAP_SHARE = 0.3  # of captions' sentences: with fewer gaps after them, captions stay up through pauses
SLOW_PACE = 1.3  # times the usual time for a letter: what a caption lasts beyond that is taken for a pause
MAX_LETTERS = 600  # of a sentence, searched for phrases
CLAUSE_GAP_MS = 1000  # at most, between two clauses of one sentence
FAINT_ANSWER = Message("faint_answer")
COMMAS = (",", "，", "、")
NO_WAIT = (*UNCOUNTED, labels.EXERCISE.key, labels.POLL.key)


@dataclass(frozen=True)
class Pause:
    length_ms: int  # until anyone is heard
    is_timed: bool  # well enough to be given as a wait
    is_estimated: bool  # from how long a caption stays up
    is_clear: bool  # nothing is known in the sound that would have hidden a voice
    is_occupied: bool  # by a break, an exercise, a poll, many voices or lost words, or it is too long for a wait
    is_writing: bool  # the teacher spends most of it writing
    ends_with_student: bool

    @property
    def room_ms(self) -> int:
        """The time that it leaves for one student to speak."""
        return 0 if self.is_occupied and self.length_ms > MAX_WAIT_MS else self.length_ms

    @property
    def wait_ms(self) -> int | None:
        return self.length_ms if self.is_timed and not self.is_occupied else None


@dataclass(frozen=True)
class Utterance:
    """A sentence, or a student's turn in which no words were made out."""

    start_ms: int
    end_ms: int
    text: str
    is_students: bool
    pause: Pause  # after it

    @cached_property
    def plain(self) -> str:
        half = MAX_LETTERS // 2
        return phrases.plain(self.text if len(self.text) <= MAX_LETTERS else f"{self.text[:half]} {self.text[-half:]}")

    @cached_property
    def words(self) -> int:
        """Two characters of Japanese or Chinese count as one."""
        found = tokens(self.plain)
        characters = sum(1 for token in found if len(token) == 1 and not token.isascii())
        return len(found) - characters // 2

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(tokens(self.plain)) - phrases.FUNCTION_WORDS

    @cached_property
    def is_interrogative(self) -> bool:
        """By its question mark, or by its form if it has no punctuation. Japanese questions often end in a stop."""
        mark = ending(self.text)
        if mark == QUESTION:
            return True
        may_be_one = (mark != STATEMENT or self.text.endswith("。")) and not self.plain.endswith(("-", ","))
        return may_be_one and self.has(phrases.INTERROGATIVE) and not self.has(phrases.CLEFT)

    def has(self, *kinds: re.Pattern[str]) -> bool:
        return any(kind.search(self.plain) for kind in kinds)

    def share_repeated_from(self, other: "Utterance") -> float:
        return len(self.terms & other.terms) / max(1, len(self.terms))


def find_utterances(timeline: Timeline) -> list[Utterance]:
    """In order, without those in a break or outside the lecture, and without the voices of videos."""
    sentences = [span for span in timeline.tracks.get(TRANSCRIPT.key, []) if span.text]
    spoken = sorted(sentences + _wordless_turns(timeline, sentences), key=lambda span: span.start_ms)
    spoken = _with_whole_questions(spoken)
    letter_ms = None if _shows_pauses(sentences) else median(s.length_ms / len(s.text or "") for s in sentences)
    return [
        Utterance(
            span.start_ms,
            span.end_ms,
            span.text or "",
            is_students=span.label == BY_STUDENT.key,
            pause=_pause(timeline, span, following, letter_ms),
        )
        for span, following in zip_longest(spoken, spoken[1:])
        if _is_of_the_class(timeline, span)
    ]


def _wordless_turns(timeline: Timeline, sentences: list[Span]) -> list[Span]:
    turns = with_label(timeline.tracks.get(SPEAKER.key, []), BY_STUDENT.key)
    wordless = []
    for turn in turns:
        during = sentences[touching(sentences, turn.start_ms, turn.end_ms)]
        if with_label(during, BY_STUDENT.key):
            continue
        edges = [turn.start_ms, *(time for span in during for time in (span.start_ms, span.end_ms)), turn.end_ms]
        start_ms, end_ms = max(zip(edges[::2], edges[1::2], strict=True), key=lambda gap: gap[1] - gap[0])
        is_vouched_for = turn.corrected or turn.why == NAMED_IN_CAPTIONS
        if end_ms - start_ms >= (1 if is_vouched_for else MIN_WORDLESS_MS):
            wordless.append(Span(start_ms, end_ms, BY_STUDENT.key, why=turn.why, corrected=turn.corrected))
    return wordless


def _with_whole_questions(spoken: list[Span]) -> list[Span]:
    """The transcript may cut a long question at a comma, and its last clause alone says little."""
    whole: list[Span] = []
    for span in spoken:
        clause = whole[-1] if whole and whole[-1].label == span.label else None
        is_cut = clause and (clause.text or "").endswith(COMMAS) and span.start_ms - clause.end_ms < CLAUSE_GAP_MS
        if clause and is_cut and ending(span.text or "") == QUESTION:
            whole[-1] = replace(span, start_ms=clause.start_ms, text=joined([clause.text or "", span.text or ""]))
        else:
            whole.append(span)
    return whole


def _is_of_the_class(timeline: Timeline, span: Span) -> bool:
    episode = span_at(timeline.tracks.get(EPISODE.key, []), span.middle_ms)
    if span.label == BY_VIDEO.key or (episode and episode.label in UNCOUNTED):
        return False
    slide = span_at(timeline.tracks.get(SLIDES.key, []), span.middle_ms)
    is_during_video = slide is not None and slide.label == labels.VIDEO.key
    return not (span.label == BY_STUDENT.key and is_during_video and not span.corrected)


def _shows_pauses(sentences: list[Span]) -> bool:
    """Recognised words do, and captions that come down when the speech ends."""
    if len(sentences) < 2 or any(span.confidence is not None for span in sentences):
        return True
    gaps = sum(1 for span, after in pairwise(sentences) if after.start_ms - span.end_ms >= CAPTION_GAP_MS)
    return gaps >= MIN_GAP_SHARE * (len(sentences) - 1)


def _pause(timeline: Timeline, span: Span, following: Span | None, letter_ms: float | None) -> Pause:
    """`letter_ms` is the usual pace of captions that stay up through pauses, and None for other words."""
    until_ms = following.start_ms if following else timeline.duration_ms
    gap_ms = max(0, until_ms - span.end_ms)
    is_caption = span.confidence is None and not span.corrected
    if silence_ms := _heard_silence_ms(timeline, span, until_ms):
        length_ms, is_timed = max(gap_ms, silence_ms), True
    elif letter_ms is None:
        length_ms, is_timed = gap_ms, gap_ms >= CAPTION_GAP_MS or not is_caption
    else:
        overstay_ms = span.length_ms - SLOW_PACE * letter_ms * len(span.text or "")
        length_ms, is_timed = gap_ms + max(0, round(overstay_ms)), False

    def time_of(spans: list[Span], *keys: str) -> int:
        return sum(each.length_ms for each in clipped(spans, until_ms - length_ms, until_ms) if each.label in keys)

    tracks = timeline.tracks
    return Pause(
        length_ms,
        is_timed=is_timed and following is not None and not _is_faint(following),
        is_estimated=letter_ms is not None and not silence_ms,
        is_clear=hears_students(timeline, until_ms - length_ms, until_ms),
        is_occupied=length_ms > MAX_WAIT_MS
        or time_of(tracks.get(EPISODE.key, []), *NO_WAIT) > 0
        or time_of(tracks.get(SPEAKER.key, []), BY_GROUP.key) > 0
        or time_of(timeline.sound, WORDS_LOST) > 0,
        is_writing=2 * time_of(tracks.get(TEACHER.key, []), labels.WRITING.key) > length_ms,
        ends_with_student=following is not None and following.label == BY_STUDENT.key,
    )


def _is_faint(turn: Span) -> bool:
    """Such a voice is known only to be somewhere in its lull: the detector may mark the seconds before it too."""
    return turn.why == FAINT_ANSWER and not (turn.text or turn.corrected)


def _heard_silence_ms(timeline: Timeline, span: Span, until_ms: int) -> int:
    """Of a silence in the sound that lasts until the next words. A caption may have stayed up through it."""
    before = span_at(timeline.tracks.get(SPEAKER.key, []), until_ms - 1)
    if not (timeline.has_sound and before and before.label == SILENCE.key and before.start_ms > span.start_ms):
        return 0
    return until_ms - before.start_ms
