"""The few figures by which an instructor's lectures are set side by side, and how each was measured."""

from dataclasses import dataclass

from pydantic import TypeAdapter

from app.findings.charts import miniature
from app.findings.questions import are_students_heard
from app.findings.quotations import is_from_captions
from app.findings.statistics import counted_spans
from app.findings.talk import (
    count_answered,
    find_questions,
    find_student_questions,
    knows_questions,
    knows_voices,
    usual_wait_ms,
)
from app.timeline.label_types import Track
from app.timeline.labels import EPISODE, LINK, NOT_VISIBLE, SITUATION, SLIDES, SPEAKER, TEACHER
from app.timeline.lecture_time import counted_ms
from app.timeline.model import Timeline
from app.timeline.sound_quality import misses_students, misses_words
from app.timeline.spans import time_by_label

COMPARED = (EPISODE, LINK, SPEAKER, SITUATION)
DRAWN = (SITUATION, LINK, TEACHER, SLIDES)  # the first of these that has spans is the miniature


@dataclass(frozen=True)
class Conditions:
    """What a lecture's figures rest on. A change in any of these moves figures without any change in teaching."""

    has_captions: bool
    is_sound_poor: bool
    are_students_heard: bool
    is_coded_as_now: bool  # and not by version 0.2, whose codes of real lectures differ
    language: str | None


@dataclass(frozen=True)
class Digest:
    """None, and a missing track, mean not assessed. Digests are stored, so a new field needs a default."""

    duration_ms: int  # that counts
    shares: dict[str, dict[str, float]]  # by track and label
    questions: int | None
    answered: int | None
    wait_ms: int | None
    miniature: str
    student_questions: int | None = None
    conditions: Conditions | None = None  # None in one that version 0.2 stored

    @classmethod
    def of(cls, timeline: Timeline) -> "Digest":
        questions = find_questions(timeline)
        are_counted = knows_questions(timeline) and not misses_words(timeline)
        return cls(
            duration_ms=counted_ms(timeline),
            shares={track.key: _shares(timeline, track) for track in COMPARED if _is_known(timeline, track)},
            questions=len(questions) if are_counted else None,
            answered=count_answered(questions) if are_counted else None,
            wait_ms=usual_wait_ms(questions) if are_counted else None,
            miniature=_miniature(timeline),
            student_questions=len(find_student_questions(timeline)) if are_counted else None,
            conditions=_conditions(timeline),
        )


def _conditions(timeline: Timeline) -> Conditions:
    return Conditions(
        has_captions=is_from_captions(timeline),
        is_sound_poor=misses_students(timeline),
        are_students_heard=are_students_heard(timeline),
        is_coded_as_now=knows_questions(timeline) or not timeline.tracks.get(LINK.key),
        language=timeline.language,
    )


def _is_known(timeline: Timeline, track: Track) -> bool:
    if track is SPEAKER:
        return knows_voices(timeline) and not misses_students(timeline)
    if track is EPISODE:
        return EPISODE.key in timeline.tracks and not misses_words(timeline)
    return bool(timeline.tracks.get(track.key))


def _shares(timeline: Timeline, track: Track) -> dict[str, float]:
    """The class's are of the time in which it is visible, which is the camera's doing."""
    totals_ms = time_by_label([span for span in counted_spans(timeline, track) if span.label != NOT_VISIBLE.key])
    whole_ms = totals_ms.total() if track is SITUATION else counted_ms(timeline)
    return {key: label_ms / whole_ms for key, label_ms in totals_ms.items()}


def _miniature(timeline: Timeline) -> str:
    for track in DRAWN:
        if spans := timeline.tracks.get(track.key):
            return miniature(track, spans, timeline.duration_ms)
    return ""


DIGEST = TypeAdapter(Digest)
