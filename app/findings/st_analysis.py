"""S-T analysis: the lesson sampled as the teacher's time (T) or the students' (S)."""

from dataclasses import dataclass
from itertools import groupby

from app.findings.talk import knows_voices
from app.timeline import labels
from app.timeline.model import Timeline
from app.timeline.spans import span_at

STEP_MS = 30_000
MIN_SAMPLES = 4
PRACTICE_RT, LECTURE_RT, DIALOGUE_CH = 0.3, 0.7, 0.4
BY_VOICE = {label.key for label in (*labels.RESPONSES, labels.COACHING)}  # shared between teacher and student
NOT_TEACHING = {label.key for label in (labels.SILENCE, labels.CONFUSION, labels.CHATTING)}
RULE = (
    f"The lecture is sampled every {STEP_MS // 1000} s, in the middle of each step. A sample is T when you explain, "
    "write, demonstrate, ask, instruct or give feedback, and otherwise S. Rt is the share of T. Ch is the number of "
    f"changes between T and S over the number of samples. In this order: Rt up to {PRACTICE_RT} is practice, Rt from "
    f"{LECTURE_RT} is lecture, Ch from {DIALOGUE_CH} is dialogue, and the rest is mixed."
)


@dataclass(frozen=True)
class STSamples:
    is_teachers: list[bool]

    @property
    def rt(self) -> float:
        return sum(self.is_teachers) / len(self.is_teachers)

    @property
    def ch(self) -> float:
        return (len(list(groupby(self.is_teachers))) - 1) / len(self.is_teachers)

    @property
    def mode(self) -> str:
        if self.rt <= PRACTICE_RT:
            return "practice"
        if self.rt >= LECTURE_RT:
            return "lecture"
        return "dialogue" if self.ch >= DIALOGUE_CH else "mixed"


def sample(timeline: Timeline) -> STSamples | None:
    """None where it is not known who speaks, and for a very short recording."""
    found = [_is_teachers(timeline, time) for time in range(STEP_MS // 2, timeline.duration_ms, STEP_MS)]
    known = [each for each in found if each is not None]
    return STSamples(known) if knows_voices(timeline) and len(known) >= MIN_SAMPLES else None


def _is_teachers(timeline: Timeline, time_ms: int) -> bool | None:
    behaviour, voice, action = (
        span.label if (span := span_at(timeline.tracks.get(track.key, []), time_ms)) else None
        for track in (labels.BEHAVIOUR, labels.SPEAKER, labels.TEACHER)
    )
    if behaviour is None or behaviour in BY_VOICE:
        return None if behaviour is voice is None else voice == labels.BY_TEACHER.key
    return behaviour not in NOT_TEACHING or (behaviour == labels.SILENCE.key and action == labels.WRITING.key)
