"""The few figures by which an instructor's lectures are set side by side."""

from dataclasses import dataclass

from pydantic import TypeAdapter

from app.findings.charts import miniature
from app.findings.talk import count_answered, find_questions, knows_voices, usual_wait_ms
from app.timeline.labels import ASKING, BEHAVIOUR, LINK, SITUATION, SLIDES, SPEAKER, TEACHER, Track
from app.timeline.model import Timeline
from app.timeline.sound_quality import misses_students, misses_words
from app.timeline.spans import time_by_label

COMPARED = (LINK, SPEAKER, SITUATION)
DRAWN = (SITUATION, LINK, TEACHER, SLIDES)  # the first of these that has spans is the miniature


@dataclass(frozen=True)
class Digest:
    """None, and a missing track, mean not assessed."""

    duration_ms: int
    shares: dict[str, dict[str, float]]  # by track and label
    questions: int | None
    answered: int | None
    wait_ms: int | None
    miniature: str

    @classmethod
    def of(cls, timeline: Timeline) -> "Digest":
        questions = find_questions(timeline)
        are_counted = (bool(questions) or _is_asking_assessed(timeline)) and not misses_words(timeline)
        return cls(
            duration_ms=timeline.duration_ms,
            shares={track.key: _shares(timeline, track) for track in COMPARED if _is_known(timeline, track)},
            questions=len(questions) if are_counted else None,
            answered=count_answered(questions) if are_counted and _is_known(timeline, SPEAKER) else None,
            wait_ms=None if misses_students(timeline) else usual_wait_ms(questions),
            miniature=_miniature(timeline),
        )


def _is_asking_assessed(timeline: Timeline) -> bool:
    return BEHAVIOUR.key in timeline.tracks and ASKING.key not in timeline.unassessed_behaviours


def _is_known(timeline: Timeline, track: Track) -> bool:
    if track is SPEAKER:
        return knows_voices(timeline) and not misses_students(timeline)
    return bool(timeline.tracks.get(track.key))


def _shares(timeline: Timeline, track: Track) -> dict[str, float]:
    totals_ms = time_by_label(timeline.tracks[track.key])
    return {key: total_ms / timeline.duration_ms for key, total_ms in totals_ms.items()}


def _miniature(timeline: Timeline) -> str:
    for track in DRAWN:
        if spans := timeline.tracks.get(track.key):
            return miniature(track, spans, timeline.duration_ms)
    return ""


DIGEST = TypeAdapter(Digest)
