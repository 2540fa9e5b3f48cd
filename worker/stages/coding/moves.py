"""A lesson as a sequence of moves: its sentences, and the stretches in which no words were made out."""

from dataclasses import replace
from itertools import pairwise

from app.timeline.labels import BY_TEACHER, SPEAKER, TRANSCRIPT, UNKNOWN_VOICE
from app.timeline.messages import NAMED_IN_CAPTIONS
from app.timeline.model import Span, Timeline
from app.timeline.spans import clipped, span_at

MIN_WORDLESS_MS = 1200  # of a move without words
MAX_BREATH_MS = 4000  # a shorter gap between two moves is a breath, and belongs to the first


def find_moves(timeline: Timeline) -> list[Span]:
    """The moves in order of time, each labelled by who speaks. Those without words have no text."""
    sentences = [
        replace(span, label=BY_TEACHER.key if span.label == UNKNOWN_VOICE.key else span.label)
        for span in timeline.tracks.get(TRANSCRIPT.key, [])
    ]
    moves = sorted(sentences + _wordless_moves(sentences, timeline), key=lambda span: span.start_ms)
    return _close_short_gaps(moves)


def _wordless_moves(sentences: list[Span], timeline: Timeline) -> list[Span]:
    """The spans of the speaker track that lie between the sentences."""
    speakers = timeline.tracks.get(SPEAKER.key, [])
    gap_starts = [0, *(sentence.end_ms for sentence in sentences)]
    gap_ends = [*(sentence.start_ms for sentence in sentences), timeline.duration_ms]
    return [
        replace(span, text=None)
        for start_ms, end_ms in zip(gap_starts, gap_ends, strict=True)
        for span in clipped(speakers, start_ms, end_ms)
        if _is_move(span, speakers)
    ]


def _close_short_gaps(moves: list[Span]) -> list[Span]:
    extended = [
        replace(move, end_ms=following.start_ms) if following.start_ms - move.end_ms < MAX_BREATH_MS else move
        for move, following in pairwise(moves)
    ]
    return extended + moves[-1:]


def _is_move(wordless: Span, speakers: list[Span]) -> bool:
    if wordless.label == BY_TEACHER.key:  # what the teacher did then is unknown
        return False
    is_captioned_turn = wordless.why == NAMED_IN_CAPTIONS and span_at(speakers, wordless.start_ms) == wordless
    return is_captioned_turn or wordless.length_ms >= MIN_WORDLESS_MS
