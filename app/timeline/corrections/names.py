"""An instructor's names for situations. They are kept by time, so they outlive the clusters they were given to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from app.timeline.clocks import LectureMs, RecordingMs
from app.timeline.labels import SITUATION
from app.timeline.model import Timeline

Stretch = tuple[RecordingMs, RecordingMs]


@dataclass(frozen=True)
class GivenName:
    name: str | None  # None puts Lectern's own name back
    stretches: Sequence[Stretch]


def stretches_of(timeline: Timeline, cluster: int) -> list[Stretch]:
    """On the clock of the recording that shows the class, which stays as it is when others are added or moved."""
    clock = timeline.source_of(SITUATION.key).clock
    return [
        (clock.from_lecture(LectureMs(scene.start_ms)), clock.from_lecture(LectureMs(scene.end_ms)))
        for scene in timeline.tracks[SITUATION.key]
        if scene.cluster == cluster
    ]


def with_names(timeline: Timeline, names: Iterable[GivenName]) -> Timeline:
    """A situation takes the latest name that was given to most of its time."""
    situations = list(timeline.situations)
    stretches_by_situation = [stretches_of(timeline, situation.cluster) for situation in situations]
    for given in names:
        for index, stretches in enumerate(stretches_by_situation):
            total_ms = sum(end_ms - start_ms for start_ms, end_ms in stretches)
            if 2 * _shared_ms(stretches, given.stretches) > total_ms:
                situations[index] = replace(situations[index], name=given.name)
    return replace(timeline, situations=situations)


def _shared_ms(some: Sequence[Stretch], others: Sequence[Stretch]) -> int:
    """Both are in order, and neither overlaps itself."""
    total_ms = mine = theirs = 0
    while mine < len(some) and theirs < len(others):
        (start_ms, end_ms), (other_start_ms, other_end_ms) = some[mine], others[theirs]
        total_ms += max(0, min(end_ms, other_end_ms) - max(start_ms, other_start_ms))
        if end_ms < other_end_ms:
            mine += 1
        else:
            theirs += 1
    return total_ms
