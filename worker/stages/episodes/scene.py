"""What words, sound and picture show of each second of a lecture."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from app.timeline import labels
from app.timeline.label_types import Label, Track
from app.timeline.model import Span, Timeline
from app.timeline.segmentation import runs
from app.timeline.sound_quality import WORDS_LOST
from app.timeline.spans import time_until, touching, with_label

SECOND_MS = 1000
LONGEST_REACH_S = 90 * 60  # a lunch break; it keeps the work linear in the lecture's length
MIN_VOTING_HANDS = 3  # fewer may want to speak
SHORTEST_LULL_S = 6  # lecturers stop for less to think, or to find their place


@dataclass(frozen=True)
class Scene:
    """Each array says whether something holds in each second: (seconds,)."""

    duration_ms: int
    sentences: list[Span]  # the teacher's
    others: list[Span]  # sentences of students and assistants
    lecturing: np.ndarray  # the teacher speaks, or stops for less than a lull
    student_speaks: np.ndarray
    lull: np.ndarray  # nobody has the floor, as far as the recording would have shown it
    many_voices: np.ndarray
    in_groups: np.ndarray
    heads_down: np.ndarray
    hands_up: np.ndarray
    writing: np.ndarray
    at_board: np.ndarray  # the teacher writes or points
    screen_moves: np.ndarray
    slide_starts_ms: list[int]

    @classmethod
    def of(cls, timeline: Timeline) -> Self:
        edges_ms = np.arange(0, timeline.duration_ms + SECOND_MS, SECOND_MS)

        def covered(spans: Sequence[Span], *keys: str) -> np.ndarray:
            return np.diff(time_until(spans, keys, edges_ms).sum(1)) > SECOND_MS / 2

        def holds(track: Track, *among: Label) -> np.ndarray:
            return covered(timeline.tracks.get(track.key, []), *(label.key for label in among))

        teachers = (labels.BY_TEACHER, labels.UNKNOWN_VOICE)
        many_voices = holds(labels.SPEAKER, labels.BY_GROUP)
        screen_moves = holds(labels.SLIDES, labels.VIDEO)
        teacher = holds(labels.TRANSCRIPT, *teachers) | holds(labels.SPEAKER, labels.BY_TEACHER)
        student = holds(labels.TRANSCRIPT, labels.BY_STUDENT) | holds(labels.SPEAKER, labels.BY_STUDENT)
        student &= ~many_voices & ~teacher
        is_unknown = (covered(timeline.sound, WORDS_LOST) & ~many_voices) | _is_unrecorded(timeline, edges_ms[:-1])
        lull = _long_runs(~(teacher | student | is_unknown | screen_moves), SHORTEST_LULL_S)
        keys = [label.key for label in teachers]
        raised = timeline.tracks.get(labels.HANDS.key, [])
        shows_of_hands = [span for span in raised if (span.count or 0) >= MIN_VOTING_HANDS]
        return cls(
            duration_ms=timeline.duration_ms,
            sentences=[span for span in timeline.tracks.get(labels.TRANSCRIPT.key, []) if span.label in keys],
            others=with_label(timeline.tracks.get(labels.TRANSCRIPT.key, []), labels.BY_STUDENT.key),
            lecturing=~(lull | student),
            student_speaks=student,
            lull=lull,
            many_voices=many_voices,
            in_groups=holds(labels.SITUATION, labels.GROUP_WORK),
            heads_down=holds(labels.SITUATION, labels.HEADS_DOWN),
            hands_up=holds(labels.SITUATION, labels.HANDS_RAISED) | covered(shows_of_hands, labels.RAISED.key),
            writing=holds(labels.TEACHER, labels.WRITING),
            at_board=holds(labels.TEACHER, labels.WRITING, labels.POINTING),
            screen_moves=screen_moves,
            slide_starts_ms=[span.start_ms for span in timeline.tracks.get(labels.SLIDES.key, [])],
        )

    @property
    def idle(self) -> np.ndarray:
        """A lull that the teacher does not spend writing."""
        return self.lull & ~self.writing

    def said(self, start_ms: int, end_ms: int) -> list[Span]:
        return self.sentences[touching(self.sentences, start_ms, end_ms)]


def seconds(start_ms: int, end_ms: int) -> slice:
    return slice(max(0, round(start_ms / SECOND_MS)), max(0, round(end_ms / SECOND_MS)))


def time_ms(holds: np.ndarray, start_ms: int, end_ms: int) -> int:
    """For how long something holds between two moments."""
    return SECOND_MS * int(holds[seconds(start_ms, end_ms)].sum())


def share(holds: np.ndarray, start_ms: int, end_ms: int) -> float:
    return time_ms(holds, start_ms, end_ms) / max(SECOND_MS, end_ms - start_ms)


def stretches(holds: np.ndarray) -> list[Span]:
    """The times in which something holds, as spans without a label."""
    return [Span(start * SECOND_MS, end * SECOND_MS, "") for start, end in runs(holds) if holds[start]]


def reach_ms(gains: np.ndarray, start_ms: int, patience: float) -> int:
    """Where the sum of each second's gain from a moment on is greatest, before it first falls by `patience`."""
    first = seconds(start_ms, start_ms).start
    total = best = 0.0
    end_ms = start_ms
    for second, gain in enumerate(gains[first : first + LONGEST_REACH_S].tolist(), first):
        total += gain
        if total > best:
            best, end_ms = total, (second + 1) * SECOND_MS
        elif best - total > patience:
            break
    return end_ms


def _long_runs(holds: np.ndarray, shortest: int) -> np.ndarray:
    kept = holds.copy()
    for start, end in runs(holds):
        if end - start < shortest:
            kept[start:end] = False
    return kept


def _is_unrecorded(timeline: Timeline, times_ms: np.ndarray) -> np.ndarray:
    """Outside the recording that gave the words."""
    source = timeline.source_of(labels.TRANSCRIPT.key)
    return (times_ms < source.start_ms) | (times_ms >= source.start_ms + source.duration_ms)
