"""Where captions meet their recording: its clock, and the turns that they name."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from app.captions import Cue
from app.timeline.labels import SILENCE
from app.timeline.messages import NAMED_IN_CAPTIONS, Message
from app.timeline.model import Span
from app.timeline.spans import paint, stretches_by_label, touching
from worker.stages.speech.diarization import SILENCE_MS

LEAD_MS = 500  # a caption may appear this long before its speech


def within_recording(cues: Sequence[Cue], duration_ms: int) -> list[Cue]:
    kept = [cue for cue in cues if cue.start_ms < duration_ms]
    return kept[:-1] + [replace(last, end_ms=min(last.end_ms, duration_ms)) for last in kept[-1:]]


def utterances_of(sentences: Sequence[Span], cues: Sequence[Cue]) -> list[Span]:
    """The sentences, and among them the turns that have no words."""
    utterances = list(sentences)
    for cue in cues:
        if cue.speaker and not cue.text:
            paint(utterances, cue.start_ms, cue.end_ms, Span(cue.start_ms, cue.end_ms, cue.speaker))
    return utterances


def silences_between(utterances: Sequence[Span], duration_ms: int) -> list[Span]:
    edges = [0, *(time for span in utterances for time in (span.start_ms, span.end_ms)), duration_ms]
    return [
        Span(start_ms, end_ms, SILENCE.key, confidence=0.6, why=Message("no_captions_here"))
        for start_ms, end_ms in zip(edges[::2], edges[1::2], strict=True)
        if end_ms - start_ms >= SILENCE_MS
    ]


def with_named_turns(speakers: Sequence[Span], utterances: list[Span]) -> list[Span]:
    """The speaker track with the captions' turns over it. Its silences stay."""
    turns = [replace(turn, confidence=0.95, why=NAMED_IN_CAPTIONS) for turn in _turns(utterances)]
    pauses = [span for span in speakers if span.label == SILENCE.key and not _begins_caption(span, utterances)]
    painted = list(speakers)
    for span in turns + pauses:
        paint(painted, span.start_ms, span.end_ms, span)
    return painted


def _turns(utterances: list[Span]) -> list[Span]:
    lasting = [
        replace(span, end_ms=after.start_ms) if after.start_ms - span.end_ms < SILENCE_MS else span
        for span, after in pairwise(utterances)
    ]
    return stretches_by_label(lasting + utterances[-1:])


def _begins_caption(pause: Span, utterances: list[Span]) -> bool:
    """A caption stays up through a pause. But where it begins, someone spoke, however faintly."""
    during = utterances[touching(utterances, pause.start_ms, pause.end_ms)]
    return any(pause.start_ms <= said.start_ms <= pause.end_ms - LEAD_MS for said in during)
