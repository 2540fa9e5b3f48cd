"""The few figures by which an instructor's lectures are set side by side."""

from dataclasses import dataclass

from pydantic import TypeAdapter

from app.findings.charts import miniature
from app.findings.talk import find_questions, knows_voices, usual_wait_ms
from app.timeline.labels import ASKING, BEHAVIOUR, LINK, SITUATION, SLIDES, SPEAKER, TEACHER
from app.timeline.model import Timeline
from app.timeline.spans import time_by_label

COMPARED = (LINK, SPEAKER, SITUATION)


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
        shares = {
            track.key: {key: ms / timeline.duration_ms for key, ms in time_by_label(timeline.tracks[track.key]).items()}
            for track in COMPARED
            if timeline.tracks.get(track.key) and (track is not SPEAKER or knows_voices(timeline))
        }
        questions = find_questions(timeline)
        asks = bool(questions) or (
            BEHAVIOUR.key in timeline.tracks and ASKING.key not in timeline.unassessed_behaviours
        )
        answered = (
            sum(bool(question.is_answered) for question in questions) if asks and knows_voices(timeline) else None
        )
        drawn = next((track for track in (SITUATION, LINK, TEACHER, SLIDES) if timeline.tracks.get(track.key)), None)
        strip = miniature(drawn, timeline.tracks[drawn.key], timeline.duration_ms) if drawn else ""
        return cls(
            timeline.duration_ms, shares, len(questions) if asks else None, answered, usual_wait_ms(questions), strip
        )


DIGEST = TypeAdapter(Digest)
