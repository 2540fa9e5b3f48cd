"""How good the sound was, by stretch, and so what its silences can be trusted to mean."""

from app.timeline.model import Timeline
from app.timeline.spans import clipped

CLEAR = "clear"
FAINT_VOICES_LOST = "faint_voices_lost"  # in noise, or behind a noise gate: students may have spoken unheard
WORDS_LOST = "words_lost"  # and faint voices too
NOTABLE_SHARE = 0.1  # of a lecture: with more of it lost, a count over the whole is unknown


def hears_students(timeline: Timeline, start_ms: int, end_ms: int) -> bool:
    """Whether nothing is known against it. Captions and older analyses do not judge the sound."""
    return all(span.label == CLEAR for span in clipped(timeline.sound, start_ms, end_ms))


def share_of(timeline: Timeline, *qualities: str) -> float:
    return sum(span.length_ms for span in timeline.sound if span.label in qualities) / max(timeline.duration_ms, 1)


def misses_students(timeline: Timeline) -> bool:
    return share_of(timeline, FAINT_VOICES_LOST, WORDS_LOST) > NOTABLE_SHARE


def misses_words(timeline: Timeline) -> bool:
    return share_of(timeline, WORDS_LOST) > NOTABLE_SHARE
