"""S-T analysis: the lesson sampled as the teacher's time (T) or the students' (S)."""

from dataclasses import dataclass
from itertools import chain, pairwise

from app.findings.talk import knows_voices
from app.timeline import labels
from app.timeline.label_types import Track
from app.timeline.lecture_time import counted_stretches
from app.timeline.model import Timeline
from app.timeline.spans import span_at
from app.translation import _

STEP_MS = 30_000
MIN_SAMPLES = 4  # fewer give no meaningful shares
PRACTICE_RT, LECTURE_RT, DIALOGUE_CH = 0.3, 0.7, 0.4  # the borders between the modes; see `rule`
BY_VOICE = {label.key for label in (*labels.RESPONSES, labels.COACHING)}  # shared between teacher and student
NOT_TEACHING = {label.key for label in (labels.SILENCE, labels.CONFUSION, labels.CHATTING)}


def rule() -> str:
    return _(
        "The lecture is sampled every {step} s, in the middle of each step, but not in breaks. A sample is T when you "
        "explain, write, demonstrate, ask, instruct or give feedback, and otherwise S. Rt is the share of T. Ch is the "
        "number of changes between T and S over the number of samples. In this order: Rt up to {practice} is practice, "
        "Rt from {lecture} is lecture, Ch from {dialogue} is dialogue, and the rest is mixed.",
        step=STEP_MS // 1000,
        practice=PRACTICE_RT,
        lecture=LECTURE_RT,
        dialogue=DIALOGUE_CH,
    )


@dataclass(frozen=True)
class STSamples:
    is_teachers: list[bool]

    @property
    def rt(self) -> float:
        """The teacher's share of the samples."""
        return sum(self.is_teachers) / len(self.is_teachers)

    @property
    def ch(self) -> float:
        """Changes between T and S, for each sample."""
        changes = sum(earlier != later for earlier, later in pairwise(self.is_teachers))
        return changes / len(self.is_teachers)

    @property
    def mode(self) -> str:
        if self.rt <= PRACTICE_RT:
            return "practice"
        if self.rt >= LECTURE_RT:
            return "lecture"
        return "dialogue" if self.ch >= DIALOGUE_CH else "mixed"


def sample(timeline: Timeline) -> STSamples | None:
    """None where it is not known who speaks, and for a very short recording."""
    steps = (range(start_ms + STEP_MS // 2, end_ms, STEP_MS) for start_ms, end_ms in counted_stretches(timeline))
    found = [_is_teachers(timeline, time_ms) for time_ms in chain(*steps)]
    known = [is_teachers for is_teachers in found if is_teachers is not None]
    return STSamples(known) if knows_voices(timeline) and len(known) >= MIN_SAMPLES else None


def _is_teachers(timeline: Timeline, time_ms: int) -> bool | None:
    """None where neither the behaviour nor the voice is known."""

    def label_in(track: Track) -> str | None:
        span = span_at(timeline.tracks.get(track.key, []), time_ms)
        return span.label if span else None

    behaviour, voice = label_in(labels.BEHAVIOUR), label_in(labels.SPEAKER)
    if behaviour is None and voice is None:
        return None
    if behaviour is None or behaviour in BY_VOICE:
        return voice == labels.BY_TEACHER.key
    if behaviour == labels.SILENCE.key:
        return label_in(labels.TEACHER) == labels.WRITING.key
    return behaviour not in NOT_TEACHING
