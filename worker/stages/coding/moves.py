"""A lesson as a sequence of moves: its sentences, and the stretches in which no words were made out."""

from dataclasses import replace
from itertools import pairwise

from app.timeline.labels import BY_TEACHER, SPEAKER, TRANSCRIPT, UNKNOWN_VOICE
from app.timeline.messages import NAMED_IN_CAPTIONS
from app.timeline.model import Span, Timeline
from app.timeline.spans import clipped, span_at

SHORTEST_MS = 1200  # of a move without words
BRIDGED_MS = 4000


def find_moves(timeline: Timeline) -> list[Span]:
    """Labelled by who speaks. A move lasts until the next, so that a breath is no gap."""
    sentences = [
        replace(span, label=BY_TEACHER.key if span.label == UNKNOWN_VOICE.key else span.label)
        for span in timeline.tracks.get(TRANSCRIPT.key, [])
    ]
    speakers = timeline.tracks.get(SPEAKER.key, [])
    edges = [0, *(time for span in sentences for time in (span.start_ms, span.end_ms)), timeline.duration_ms]
    wordless = [
        replace(span, text=None)
        for start_ms, end_ms in zip(edges[::2], edges[1::2], strict=True)
        for span in clipped(speakers, start_ms, end_ms)
        if _is_move(span, speakers)
    ]
    moves = sorted(sentences + wordless, key=lambda span: span.start_ms)
    return [
        replace(move, end_ms=after.start_ms) if after.start_ms - move.end_ms < BRIDGED_MS else move
        for move, after in pairwise(moves)
    ] + moves[-1:]


def _is_move(wordless: Span, speakers: list[Span]) -> bool:
    if wordless.label == BY_TEACHER.key:  # what the teacher did then is unknown
        return False
    is_captioned_turn = wordless.why == NAMED_IN_CAPTIONS and span_at(speakers, wordless.start_ms) == wordless
    return is_captioned_turn or wordless.length_ms >= SHORTEST_MS
